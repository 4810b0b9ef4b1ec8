import { readFileSync } from 'node:fs';
import type { UndoReport, WriteReport } from '../protocol/editor-reports.ts';
import { sha256 } from '../state/sha256.ts';
import { EditorError } from './editor-error.ts';
import { sum } from './model/collections.ts';
import { asLine, NEWLINE, splitLines } from './model/entry.ts';
import type { FileReplacement } from './storage/commit.ts';
import type { EditJournal } from './storage/journal.ts';
import type { FileSnapshot } from './storage/snapshot.ts';

type UndoDetails = Omit<UndoReport, keyof WriteReport>;

/** The file as it was before the latest edit, followed by whatever has been appended since. */
export function prepareUndo(
  { file, bytes }: FileSnapshot,
  journal: EditJournal,
): { replacement: FileReplacement; report: UndoDetails } {
  const revision = journal.undoable();
  if (!revision) throw new EditorError('no_backup', `${file} has no edit to undo.`);
  const backup = journal.backupOf(revision);

  const written = bytes.subarray(0, revision.written_length);
  if (sha256(written) !== revision.written_sha256) {
    const advice = `Undoing would lose those changes; the earlier version is ${backup}.`;
    throw new EditorError('changed_since_backup', `Something else has rewritten ${file} since. ${advice}`);
  }
  const original = readFileSync(backup).subarray(0, revision.planned_length);
  if (original.length < revision.planned_length) throw new EditorError('no_backup', `${backup} has been cut short.`);

  const appended = bytes.subarray(revision.written_length);
  // The edit may have supplied a final newline, on which the appended lines rely.
  const needsNewline = appended.length > 0 && written.at(-1) === NEWLINE;
  const chunks = [needsNewline ? asLine(original) : original, appended];
  return {
    replacement: { chunks, undoes: revision.number },
    report: {
      restored: backup,
      bytes_before: bytes.length,
      bytes_after: sum(chunks, ({ length }) => length),
      kept_lines: splitLines(appended).length,
    },
  };
}
