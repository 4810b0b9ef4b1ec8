import type { Effect } from '../../log/editor-reports.ts';
import { sum } from '../model/content.ts';
import { type Entry, tokensOf } from '../model/entry.ts';
import type { Transcript } from '../model/transcript.ts';

export interface Change {
  old: Entry;
  /** Undefined when it was removed. */
  now: Entry | undefined;
}

export function changesBetween(before: Transcript, after: Transcript): Change[] {
  const changes: Change[] = [];
  let position = 0;
  for (const old of before.entries) {
    while ((after.entries[position]?.offset ?? old.offset) < old.offset) position++;
    const now = after.entries[position];
    if (now !== old) changes.push({ old, now: now?.offset === old.offset ? now : undefined });
  }
  return changes;
}

/** Measures edits of `original` and of the transcripts made from it. Only its context counts for tokens. */
export function effectMeter(original: Transcript): (before: Transcript, after: Transcript) => Effect {
  const context = new Set(original.context.map(({ offset }) => offset));
  return (before, after) => {
    const changes = changesBetween(before, after);
    const removed = changes.filter(({ now }) => !now).length;
    const inContext = changes.filter(({ old }) => context.has(old.offset));
    return {
      entries_removed: removed,
      entries_changed: changes.length - removed,
      parents_repaired: changes.filter(({ old, now }) => now && !old.malformed && now.parent !== old.parent).length,
      bytes_before: before.size,
      bytes_after: after.size,
      saving: {
        bytes: before.size - after.size,
        tokens: sum(inContext, ({ old, now }) => tokensOf(old) - (now ? tokensOf(now) : 0)),
      },
    };
  };
}
