import { CONTENT, textsOf } from '../model/content.ts';
import { type FileEntry, parseLine, valueAt } from '../model/entry.ts';
import { type Medium, mediaOf } from '../model/media.ts';
import { labelOf, partsOf } from '../model/parts.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { removeEntry, setValue } from '../plan/edits.ts';
import { dropBlock } from './blocks.ts';
import { type Diagnosis, NOTE_START } from './check.ts';
import { drop } from './media.ts';
import { dropThinking, isThinking } from './text.ts';

interface Rejection {
  /** The entries of the request that failed. */
  sent: FileEntry[];
  /** What has come since the model last replied, errors included. */
  recent: FileEntry[];
  /** What the error names, if anything. */
  named: string | undefined;
}

const REMEDIES: [error: RegExp, remedy: (rejection: Rejection) => Diagnosis[]][] = [
  [
    /signature.{0,8} in .?thinking|thinking.{0,80}cannot be modified|must contain thinking|invalid .?data.? in .?redacted/i,
    allThinking,
  ],
  [/could not process image/i, ({ recent }) => newMedia(recent, 'image')],
  [
    /could not process pdf|pdf.{0,20} (?:not valid|password protected|too large)|pdf pages/i,
    ({ recent }) => newMedia(recent, 'PDF'),
  ],
  [/content\.\d+: Input tag '(\w+)' found/, ({ sent, named }) => blocksWith(sent, 'type', named)],
  [/Tool reference '([^']+)' not found/, ({ sent, named }) => blocksWith(sent, 'tool_name', named)],
  [/previous_message_id/, ownReplies],
  [/cache_control/, cacheMarks],
];

/**
 * Some faults cannot be seen, such as a wrong signature or bad pixels. But Claude Code records the API's errors, and
 * one that no reply has followed says where to look.
 */
export function recordedRejections({ history, sent }: ParsedTranscript): Diagnosis[] {
  const lastReply = history.findLastIndex(
    ({ type, isSynthetic, isBoundary }) => isBoundary || (type === 'assistant' && !isSynthetic),
  );
  const recent = history.slice(lastReply + 1);
  const error = recent.findLast(({ isApiError }) => isApiError);
  if (!error) return [];
  const said = textsOf(valueAt(parseLine(error.bytes), CONTENT), CONTENT)[0]?.text ?? '';
  for (const [pattern, remedy] of REMEDIES) {
    const found = pattern.exec(said);
    if (found) return remedy({ sent, recent: recent.filter(({ offset }) => offset <= error.offset), named: found[1] });
  }
  return [];
}

function allThinking({ sent }: Rejection): Diagnosis[] {
  const thoughts = sent.flatMap(partsOf).filter(({ block }) => isThinking(block));
  return thoughts.map((thought) => dropThinking(thought, 'may be what the API last refused'));
}

/** The API took all that came before the last reply. Where a note stands, the culprit has been found already. */
function newMedia(recent: FileEntry[], kind: Medium['kind']): Diagnosis[] {
  if (recent.some(({ bytes }) => bytes.includes(NOTE_START))) return [];
  const suspects = recent.flatMap(mediaOf).filter((medium) => medium.kind === kind);
  return suspects.map((medium) =>
    kind === 'image'
      ? drop(medium, 'unreadable_image', 'an image in the turn that the API could not process')
      : drop(medium, 'unreadable_pdf', 'a PDF in the turn that the API could not process'),
  );
}

function blocksWith(sent: FileEntry[], key: string, value: string | undefined): Diagnosis[] {
  const parts = sent.flatMap(partsOf).filter(({ block }) => block[key] === value);
  return parts.map((part) => dropBlock(part, `the ${value} that the API does not know`));
}

/** Claude Code may give the API the id of a reply that it wrote itself. */
function ownReplies({ recent }: Rejection): Diagnosis[] {
  return recent
    .filter(({ isSynthetic }) => isSynthetic)
    .map((entry) => ({
      kind: 'synthetic_reply',
      line: entry.line,
      message: "The API refuses the id of this reply, which is Claude Code's own.",
      fix: 'Remove it.',
      edits: [removeEntry(entry)],
    }));
}

/** A request may have four, and Claude Code adds its own to those that were stored. */
function cacheMarks({ sent }: Rejection): Diagnosis[] {
  const marked = sent.flatMap(partsOf).filter(({ block }) => block.cache_control != null);
  return marked.map((part) => ({
    kind: 'invalid_block',
    line: part.entry.line,
    message: `${labelOf(part)} has a cache_control of its own.`,
    fix: 'Unset that; the block stays.',
    edits: [setValue(part.entry, [...part.path, 'cache_control'], null)],
  }));
}
