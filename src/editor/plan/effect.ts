import type { Effect } from '../../protocol/editor-reports.ts';
import { sum } from '../model/collections.ts';
import { type FileEntry, tokensOf } from '../model/entry.ts';
import type { ParsedTranscript } from '../model/transcript.ts';

export interface Change {
  old: FileEntry;
  /** Undefined when it was removed. */
  now: FileEntry | undefined;
}

export function changesBetween(before: readonly FileEntry[], after: readonly FileEntry[]): Change[] {
  const changes: Change[] = [];
  let position = 0;
  for (const old of before) {
    while ((after[position]?.offset ?? old.offset) < old.offset) position++;
    const now = after[position];
    if (now !== old) changes.push({ old, now: now?.offset === old.offset ? now : undefined });
  }
  return changes;
}

export function effectOf(original: ParsedTranscript, result: ParsedTranscript): Effect {
  return tally(original, changesBetween(original.entries, result.entries), original.size, result.size);
}

/** What some changes to the entries of `original` add up to. Only its context counts for tokens. */
export function tally(
  { context }: ParsedTranscript,
  changes: Change[],
  bytes_before: number,
  bytes_after: number,
): Effect {
  const removed = changes.filter(({ now }) => !now).length;
  const inContext = changes.filter(({ old }) => context.has(old.offset));
  return {
    entries_removed: removed,
    entries_changed: changes.length - removed,
    parents_repaired: changes.filter(({ old, now }) => now && !old.malformed && now.parent !== old.parent).length,
    bytes_before,
    bytes_after,
    saving: {
      bytes: bytes_before - bytes_after,
      tokens: sum(inContext, ({ old, now }) => tokensOf(old) - (now ? tokensOf(now) : 0)),
    },
  };
}
