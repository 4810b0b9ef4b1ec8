import { isConversational } from '../model/entry.ts';
import type { Transcript } from '../model/transcript.ts';
import { removeEntry } from '../plan/edits.ts';
import type { Operation } from './operation.ts';

export const sidechains: Operation = {
  unit: 'sidechain entries',
  cost: "Loses subagents' working steps; what they reported stays.",
  live: 'never',
  find(transcript, protection) {
    const unwanted = new Set(transcript.entries.filter((entry) => entry.sidechain && protection.mayRemove(entry)));
    if (unwanted.size === 0 || isAllSidechain(transcript)) return [];

    // A set's iterator visits what is added meanwhile, so the partners of partners stay too.
    const staying = new Set(transcript.entries.filter((entry) => entry.blocks.length > 0 && !unwanted.has(entry)));
    for (const entry of staying) {
      for (const partner of transcript.partnersOf(entry))
        if (unwanted.delete(partner.entry)) staying.add(partner.entry);
    }
    return [...unwanted].map((entry) => ({ edits: [removeEntry(entry)] }));
  },
};

/** As in a subagent's own file. */
export function isAllSidechain({ entries }: Transcript): boolean {
  const messages = entries.filter(isConversational);
  return messages.length > 0 && messages.every(({ sidechain }) => sidechain);
}
