import type { ArchiveStatus } from '../protocol/history.ts';
import type { Database } from './database.ts';
import { ArchiveFault } from './faults.ts';
import { bytesOnDisk } from './files.ts';

export function archiveStatus(database: Database): ArchiveStatus {
  return {
    events: database.value('SELECT count(*) FROM events') ?? 0,
    bytes: database.path ? bytesOnDisk(database.path) : 0,
    oldest: database.value('SELECT min(at) FROM events') ?? null,
  };
}

/** Reads the whole file anew. A connection's cache can hide damage that every other reader meets. */
export function verifyArchive(database: Database): void {
  database.exec('PRAGMA shrink_memory');
  const verdict = database.value<string>('PRAGMA quick_check(1)');
  if (verdict !== 'ok') throw new ArchiveFault('corrupt', verdict);
}
