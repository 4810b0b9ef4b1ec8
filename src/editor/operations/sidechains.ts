import { type FileEntry, isConversational, offsetsOf } from '../model/entry.ts';
import { removeEntry } from '../plan/edits.ts';
import type { Operation } from './operation.ts';

export const sidechains: Operation = {
  unit: 'sidechain entries',
  cost: "Loses subagents' working steps; what they reported stays.",
  live: 'never',
  find({ entries, original }, protection) {
    const candidates = entries.filter((entry) => entry.sidechain && protection.mayRemove(entry));
    if (candidates.length === 0 || isAllSidechain(entries)) return [];

    // An entry stays if the other half of one of its calls or results does, and its own partners stay with it.
    const unwanted = offsetsOf(candidates);
    const partnersOf = (entry: FileEntry) => original.partnersOf(entry).map((partner) => partner.entry);
    const staying = candidates.filter((entry) => partnersOf(entry).some(({ offset }) => !unwanted.has(offset)));
    for (const entry of staying) if (unwanted.delete(entry.offset)) staying.push(...partnersOf(entry));
    return candidates.filter(({ offset }) => unwanted.has(offset)).map((entry) => ({ edits: [removeEntry(entry)] }));
  },
};

/** As in a subagent's own file. */
export function isAllSidechain(entries: readonly FileEntry[]): boolean {
  return entries.some(isConversational) && entries.every((entry) => entry.sidechain || !isConversational(entry));
}
