import { type FileEntry, imagesOf } from '../model/entry.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { replaceImages } from '../operations/images.ts';
import { removeBlock, removeEntry, setValue } from '../plan/edits.ts';
import type { Diagnosis } from './check.ts';

/** The most base64 that the API accepts for one image. */
const MAX_IMAGE = 5 * 1024 * 1024;

const SIGNATURES = Object.entries({
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8/,
  'image/webp': /^RIFF.{4}WEBP/s,
});

export function oversizedImages({ entries }: ParsedTranscript): Diagnosis[] {
  return entries.flatMap((entry): Diagnosis | [] => {
    const oversized = imagesOf(entry).filter(({ base64Length }) => base64Length > MAX_IMAGE);
    if (oversized.length === 0) return [];
    return {
      kind: 'oversized_image',
      line: entry.line,
      message: 'An image is over 5 MiB, which the API rejects.',
      fix: 'Replace it with one transparent pixel.',
      edits: replaceImages(entry, oversized),
    };
  });
}

export function mislabelledImages({ entries }: ParsedTranscript): Diagnosis[] {
  return entries.flatMap((entry) =>
    imagesOf(entry).flatMap(({ magic, mediaType, path }): Diagnosis | [] => {
      const [actual] = SIGNATURES.find(([, signature]) => signature.test(magic)) ?? [];
      if (!actual || mediaType === undefined || mediaType === actual) return [];
      return {
        kind: 'media_type_mismatch',
        line: entry.line,
        message: `An image is ${actual} but is labelled otherwise.`,
        fix: 'Correct the label.',
        edits: [setValue(entry, [...path, 'media_type'], actual)],
      };
    }),
  );
}

export function emptyReplies({ entries }: ParsedTranscript): Diagnosis[] {
  return entries.filter(isEmptyReply).map((entry) => ({
    kind: 'filter_block',
    line: entry.line,
    message: 'The reply is empty, as when a content filter stops it.',
    fix: 'Remove it; the prompt before it stays.',
    edits: [removeEntry(entry)],
  }));
}

export function orphanedResults({ exchanges }: ParsedTranscript): Diagnosis[] {
  const orphans = [...exchanges.values()].flatMap(({ calls, results }) => (calls.length > 0 ? [] : results));
  return orphans.map((result) => ({
    kind: 'orphaned_result',
    line: result.entry.line,
    message: `The result for ${result.block.id} has no call.`,
    fix: 'Remove the result.',
    edits: [removeBlock(result)],
  }));
}

export function unansweredCalls({ exchanges }: ParsedTranscript): Diagnosis[] {
  const unanswered = [...exchanges.values()].flatMap(({ calls, results }) => (results.length > 0 ? [] : calls));
  return unanswered.map((call) => ({
    kind: 'unanswered_call',
    line: call.entry.line,
    message: `The ${call.block.name} call ${call.block.id} has no result.`,
    fix: 'Remove the call.',
    edits: [removeBlock(call)],
  }));
}

function isEmptyReply({ type, blocks }: FileEntry): boolean {
  return type === 'assistant' && blocks.length === 0;
}
