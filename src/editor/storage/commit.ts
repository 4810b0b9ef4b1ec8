import { existsSync, linkSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { findWriter } from '../../process/writers.ts';
import { EditorError, raceDetected, writeFailed } from '../editor-error.ts';
import { sum } from '../model/collections.ts';
import { syncFolder, writeDraft } from './draft.ts';
import { drain, drainAgain } from './drain.ts';
import type { EditJournal, Revision } from './journal.ts';
import { type FileSnapshot, isUnchanged } from './snapshot.ts';

/** How long to wait for a writer that opened the old file just before it was replaced. */
const STRAGGLER_MS = 2000;

export interface FileReplacement {
  chunks: Buffer[];
  /** The revision that it undoes. */
  undoes?: number;
}

/**
 * Replaces a file, or fails and leaves it alone. The old file is never copied or restored: it gets a second name, so
 * whatever reaches it at any moment is kept. The caller holds the lock.
 */
export async function commit(
  journal: EditJournal,
  snapshot: FileSnapshot,
  { chunks, undoes }: FileReplacement,
): Promise<{ backup: string; late_lines: number }> {
  const { file, bytes } = snapshot;
  const number = journal.nextNumber();
  const draft = draftOf(file, number);
  const backup = journal.backupOf({ number });
  let revision: Revision;
  try {
    revision = {
      number,
      planned_length: bytes.length,
      drained_length: bytes.length,
      written_length: sum(chunks, ({ length }) => length),
      written_sha256: writeDraft(draft, chunks, snapshot.stats),
      undoes,
    };
    await journal.record(revision);
    linkSync(file, backup);
    assertUndisturbed(snapshot);
    renameSync(draft, file);
  } catch (error) {
    // If this fails as well, the next edit finishes it.
    await abandon(journal).catch(() => {});
    throw error instanceof EditorError ? error : writeFailed(file, error);
  }
  syncFolder(dirname(file));
  for (const deadline = Date.now() + STRAGGLER_MS; findWriter(backup) && Date.now() < deadline; ) await delay(20);
  return { backup, late_lines: await drain(journal, revision) };
}

/** Finishes what a killed editor left, and gives the number of lines that this brought back. */
export async function recover(journal: EditJournal): Promise<number> {
  await abandon(journal);
  let lateLines = 0;
  for (const revision of journal.revisions) lateLines += await drainAgain(journal, revision);
  return lateLines;
}

function assertUndisturbed(snapshot: FileSnapshot): void {
  const writer = findWriter(snapshot.file);
  if (!isUnchanged(snapshot)) throw raceDetected(snapshot.file, 'something wrote to it meanwhile');
  if (writer) throw new EditorError('in_use', `Process ${writer} has ${snapshot.file} open for writing.`);
}

/** Takes back a commit that never reached its rename. Its draft is the proof of that, so the draft goes last. */
async function abandon(journal: EditJournal): Promise<void> {
  const { file, revisions } = journal;
  const latest = revisions.at(-1);
  if (latest && existsSync(draftOf(file, latest.number))) {
    const backup = journal.backupOf(latest);
    if (statSync(backup, { throwIfNoEntry: false })?.ino === statSync(file).ino) rmSync(backup);
    await journal.forget(latest);
    rmSync(draftOf(file, latest.number));
  }
  rmSync(draftOf(file, journal.nextNumber()), { force: true });
}

function draftOf(file: string, number: number): string {
  return `${file}.panelog-draft-${number}`;
}
