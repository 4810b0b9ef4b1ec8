import type { FileEntry } from '../model/entry.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { removeEntry } from '../plan/edits.ts';
import type { Diagnosis } from './check.ts';

export function emptyReplies({ entries }: ParsedTranscript): Diagnosis[] {
  return entries.filter(isEmptyReply).map((entry) => ({
    kind: 'filter_block',
    line: entry.line,
    message: 'The reply is empty, as when a content filter stops it.',
    fix: 'Remove it; the prompt before it stays.',
    edits: [removeEntry(entry)],
  }));
}

function isEmptyReply({ type, blocks }: FileEntry): boolean {
  return type === 'assistant' && blocks.length === 0;
}
