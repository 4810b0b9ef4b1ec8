import { existsSync, readdirSync, renameSync, rmSync, statSync, truncateSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../util/attempt.ts';

const SUFFIXES = ['', '-wal', '-shm'];
const DAMAGED = 'damaged-';

export function archivePath(stateFolder: string): string {
  return join(stateFolder, 'archive', 'archive.db');
}

/** With its WAL. */
export function bytesOnDisk(path: string): number {
  return SUFFIXES.reduce((sum, suffix) => sum + (statSync(path + suffix, { throwIfNoEntry: false })?.size ?? 0), 0);
}

/** It changes when the file is deleted, moved away or replaced. */
export function inodeOf(path: string): number | null {
  return attempt(() => statSync(path).ino);
}

/** Renames a damaged archive, with its WAL, so that SQLite's `.recover` can still be tried on it. */
export function setAside(path: string): string {
  const aside = join(dirname(path), `${DAMAGED}${new Date().toISOString().replace(/\D/g, '')}.db`);
  for (const suffix of SUFFIXES.toReversed()) if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  return aside;
}

export function damagedFiles(path: string): string[] {
  return filesBeside(path).filter((file) => basename(file).startsWith(DAMAGED) && file.endsWith('.db'));
}

/** The archive, and any that were set aside. */
export function removeFiles(path: string): void {
  // libsql closes a file only at the next collection, and until then its bytes would stay on the disk.
  for (const file of [path, `${path}-wal`]) attempt(() => truncateSync(file));
  for (const file of filesBeside(path)) rmSync(file, { force: true, recursive: true });
}

function filesBeside(path: string): string[] {
  const folder = dirname(path);
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder).map((name) => join(folder, name))
    : [];
}
