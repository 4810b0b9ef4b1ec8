import { type BigIntStats, readFileSync, statSync } from 'node:fs';
import { EditorError } from '../editor-error.ts';

const MAX_BYTES = 1024 ** 3;

/** A file's bytes, and its state from just before they were read. */
export interface FileSnapshot {
  file: string;
  bytes: Buffer;
  stats: BigIntStats;
  takenAt: number;
}

export function takeSnapshot(file: string): FileSnapshot {
  const stats = statSync(file, { bigint: true });
  if (!stats.isFile()) {
    throw new EditorError('not_a_transcript', `${file} is not a Claude Code transcript: it is not a file.`);
  }
  if (stats.size > MAX_BYTES) throw new EditorError('too_large', `${file} is over the editor's limit of 1 GiB.`);
  return { file, stats, takenAt: Date.now(), bytes: readFileSync(file) };
}

export function isUnchanged({ file, bytes, stats }: FileSnapshot): boolean {
  const now = statSync(file, { bigint: true, throwIfNoEntry: false });
  return now?.ino === stats.ino && now.mtimeNs === stats.mtimeNs && Number(now.size) === bytes.length;
}
