import type { ArchiveStatus } from '../protocol/history.ts';
import type { Database } from './database.ts';
import { bytesOnDisk } from './files.ts';

export function archiveStatus(database: Database): ArchiveStatus {
  return {
    events: database.value('SELECT count(*) FROM events') ?? 0,
    bytes: database.path ? bytesOnDisk(database.path) : 0,
    oldest: database.value('SELECT min(at) FROM events') ?? null,
  };
}
