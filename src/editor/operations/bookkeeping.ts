import { removeEntry } from '../plan/edits.ts';
import type { Operation } from './operation.ts';

export const progress: Operation = {
  unit: 'progress records',
  cost: 'Loses the interim output of tools and hooks, which the model never sees.',
  live: 'always',
  find: entriesOfType('progress'),
};

export const snapshots: Operation = {
  unit: 'file snapshots',
  cost: 'Gives up file rewind: /rewind can no longer restore files to an earlier turn.',
  live: 'always',
  find: entriesOfType('file-history-snapshot'),
};

function entriesOfType(type: string): Operation['find'] {
  return ({ entries }, protection) =>
    entries
      .filter((entry) => entry.type === type && protection.mayRemove(entry))
      .map((entry) => ({ edits: [removeEntry(entry)] }));
}
