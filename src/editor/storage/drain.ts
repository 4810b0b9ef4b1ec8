import { appendFileSync, createReadStream, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { NEWLINE, splitLines } from '../model/entry.ts';
import type { EditJournal, Revision } from './journal.ts';

/**
 * Agents take no lock, so a line can land in the old file between the last check and the rename. That file lives on
 * as the backup. This appends such lines to the new file, and gives their number.
 */
export async function drain(journal: EditJournal, revision: Revision): Promise<number> {
  const late = await lateLines(journal, revision);
  await carryOver(journal, revision, late, late);
  return late.length;
}

/** As `drain`, for a revision whose editor may have died between appending lines and recording that it had. */
export async function drainAgain(journal: EditJournal, revision: Revision): Promise<number> {
  const late = await lateLines(journal, revision);
  if (late.length === 0) return 0;
  const isLatest = revision === journal.revisions.at(-1);
  const appended = await readFrom(journal.file, isLatest ? revision.written_length : 0);
  const missing = late.filter((line) => !appended.includes(line));
  await carryOver(journal, revision, late, missing);
  return missing.length;
}

async function lateLines(journal: EditJournal, revision: Revision): Promise<Buffer[]> {
  const backup = journal.backupOf(revision);
  const size = statSync(backup, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= revision.drained_length) return [];
  return splitLines(await readFrom(backup, revision.drained_length)).filter((line) => line.at(-1) === NEWLINE);
}

async function carryOver(journal: EditJournal, revision: Revision, late: Buffer[], missing: Buffer[]): Promise<void> {
  if (late.length === 0) return;
  appendFileSync(journal.file, Buffer.concat(missing), { flush: true });
  await journal.record({ ...revision, drained_length: revision.drained_length + Buffer.concat(late).length });
}

function readFrom(file: string, start: number): Promise<Buffer> {
  return buffer(createReadStream(file, { start }));
}
