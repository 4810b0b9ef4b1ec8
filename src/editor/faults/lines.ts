import { createHash } from 'node:crypto';
import { asLine, type FileEntry, parseLine } from '../model/entry.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { type Edit, removeEntry, setValue } from '../plan/edits.ts';
import type { Diagnosis } from './check.ts';

/** How every linked entry begins. Inside a string its quotes would be escaped. */
const ENTRY_START = '{"parentUuid":';

export function malformedLines({ entries }: ParsedTranscript): Diagnosis[] {
  return entries
    .filter(({ malformed }) => malformed)
    .map((entry) => {
      const lines = salvage(entry.bytes);
      return {
        kind: 'malformed',
        line: entry.line,
        message: 'The line is not a JSON object.',
        fix: lines.length > 0 ? 'Keep only the whole entries in it.' : 'Remove it.',
        edits: [lines.length > 0 ? { kind: 'replace', entry, lines } : removeEntry(entry)],
      };
    });
}

/** An entry appended after a torn line, or after one with no newline, is fused to it but still whole. */
function salvage(bytes: Buffer): Buffer[] {
  const pieces: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const next = bytes.indexOf(ENTRY_START, start + 1);
    const end = next < 0 ? bytes.length : next;
    pieces.push(bytes.subarray(start, end));
    start = end;
  }
  return pieces.filter((piece) => parseLine(piece)?.type !== undefined).map(asLine);
}

export function duplicateUuids({ entries }: ParsedTranscript): Diagnosis[] {
  const latest = new Map<string, { entry: FileEntry; children: FileEntry[] }>();
  const diagnoses: Diagnosis[] = [];
  for (const entry of entries) {
    if (entry.parent) latest.get(entry.parent)?.children.push(entry);
    if (!entry.uuid) continue;
    const earlier = latest.get(entry.uuid);
    if (!earlier) {
      latest.set(entry.uuid, { entry, children: [] });
      continue;
    }
    const isRepeat = substanceOf(earlier.entry) === substanceOf(entry);
    if (!isRepeat) latest.set(entry.uuid, { entry, children: [] });
    diagnoses.push({
      kind: 'duplicate_uuid',
      line: entry.line,
      message: `It has the same uuid as line ${earlier.entry.line}.`,
      fix: isRepeat ? 'Remove this copy.' : `Give line ${earlier.entry.line} a uuid of its own.`,
      edits: isRepeat ? [removeEntry(entry)] : rename(earlier.entry, earlier.children),
    });
  }
  return diagnoses;
}

/** Copies written after a resume can differ in their envelope alone. */
function substanceOf({ bytes, parent, type }: FileEntry): string {
  const json = parseLine(bytes);
  return JSON.stringify([parent, type, json?.message ?? json?.attachment ?? json]);
}

/** The new uuid is derived rather than random, so that the preview is the edit. */
function rename(entry: FileEntry, children: FileEntry[]): Edit[] {
  const hex = createHash('sha256').update(`${entry.offset}`).update(entry.bytes).digest('hex');
  const uuid = hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  return [setValue(entry, ['uuid'], uuid), ...children.map((child) => setValue(child, ['parentUuid'], uuid))];
}
