import type { Database, SqlValue } from './database.ts';
import { ArchiveFault, asRefusal } from './faults.ts';
import { refNumber, unknownRef } from './refs.ts';
import { logsOf } from './selection.ts';
import { compactIndex } from './trigrams.ts';

/** So that no one transaction makes the WAL large, which matters most on a disk that is full. */
const BATCH = 1000;
/** Only these can still have their text in a scrollback. */
const LAST_SERVERS_LOGS =
  'SELECT key FROM logs WHERE server = (SELECT server FROM logs ORDER BY saved_at DESC LIMIT 1)';
const UNFINISHED = 'the events are gone, but not yet their bytes: forget again';

export type PartScope = { type: 'event'; ref: string } | { type: 'before'; time: number };
type RowScope = PartScope | { type: 'pane'; server?: string; paneId: string };
export type ForgetScope = RowScope | { type: 'all' };

/** Leaves no byte of some events in the file, its WAL or its index. Gives how many there were. */
export function forget(database: Database, scope: RowScope): number {
  const count = erase(database, scope);
  if (count === null) return 0;
  try {
    dropUnused(database);
    compactIndex(database);
    if (shrink(database)) return count;
  } catch (error) {
    const fault = asRefusal(error);
    throw fault instanceof ArchiveFault ? new ArchiveFault(fault.kind, UNFINISHED) : fault;
  }
  throw new ArchiveFault('locked', UNFINISHED);
}

/** Whether an event was forgotten, by its ref or by its age. */
export function isForgotten(database: Database, { ref, ts }: { ref: string; ts: number | null }): boolean {
  const sql = `SELECT EXISTS (SELECT 1 FROM forgotten WHERE ref = ?)
    OR coalesce(? < (SELECT value FROM facts WHERE name = 'forgotten_before'), 0)`;
  return database.value(sql, refNumber(ref), ts) === 1;
}

/** Deletes up to a batch of the events that meet a condition, with the parts of their output. Gives how many met it. */
export function deleteEvents(database: Database, condition: string, ...values: SqlValue[]): number {
  const keys = database.list<number>(`SELECT key AS value FROM events WHERE ${condition} LIMIT ${BATCH}`, ...values);
  const doomed = `SELECT value FROM json_each(?1)
    UNION SELECT key FROM events WHERE parent IN (SELECT value FROM json_each(?1))`;
  for (const place of ['trigrams WHERE rowid', 'bodies WHERE key', 'pieces WHERE event', 'events WHERE key']) {
    database.run(`DELETE FROM ${place} IN (${doomed})`, JSON.stringify(keys));
  }
  return keys.length;
}

export function deleteAll(database: Database, condition: string, ...values: SqlValue[]): number {
  let total = 0;
  for (let count = BATCH; count === BATCH; total += count) {
    count = database.transaction(() => deleteEvents(database, condition, ...values));
  }
  return total;
}

/** The names of folders, sessions and windows that no event is left for. */
export function dropUnused(database: Database): void {
  database.exec(`DELETE FROM folders WHERE NOT EXISTS (SELECT 1 FROM events WHERE folder = folders.key);
    DELETE FROM origins WHERE key NOT IN (SELECT DISTINCT origin FROM events)`);
}

/** Gives free pages back to the file system and empties the WAL. False if a reader still needs the WAL. */
export function shrink(database: Database): boolean {
  // Each step frees one page, and `exec` would take only the first.
  database.all('PRAGMA incremental_vacuum');
  return database.value('PRAGMA wal_checkpoint(TRUNCATE)') === 0;
}

/** Null if there was nothing that could have left a trace. */
function erase(database: Database, scope: RowScope): number | null {
  switch (scope.type) {
    case 'event':
      return eraseEvent(database, scope.ref);
    case 'before':
      return eraseBefore(database, scope.time);
    case 'pane':
      return erasePane(database, scope.server, scope.paneId);
  }
}

/** The text of a part is in its command's output as well, so the whole command goes. */
function eraseEvent(database: Database, ref: string): number {
  const key = database.value<number>('SELECT coalesce(parent, key) FROM events WHERE ref = ?', refNumber(ref));
  if (key === undefined && !isForgotten(database, { ref, ts: null })) throw unknownRef(ref);
  return database.transaction(() => {
    database.run('INSERT OR IGNORE INTO forgotten SELECT ref FROM events WHERE key = ?1 OR parent = ?1', key);
    return deleteEvents(database, 'key = ?', key);
  });
}

function eraseBefore(database: Database, time: number): number {
  // An event without a time may be as old as any.
  const isOld = 'coalesce(ts, earliest, 0) < ?1';
  database.transaction(() => {
    const sql = "INSERT INTO facts VALUES ('forgotten_before', ?) ON CONFLICT DO UPDATE SET value = max(value, ?1)";
    // What has yet to happen is not forgotten.
    database.run(sql, Math.min(time, Date.now()));
    database.run(
      `INSERT OR IGNORE INTO forgotten SELECT ref FROM events WHERE (${isOld}
        OR parent IN (SELECT key FROM events WHERE ${isOld})) AND log IN (${LAST_SERVERS_LOGS})`,
      time,
    );
  });
  return deleteAll(database, isOld, time);
}

function erasePane(database: Database, server: string | undefined, paneId: string): number | null {
  const logs = logsOf(database, { id: paneId, server });
  let count = 0;
  for (const log of logs) {
    count += deleteAll(database, 'log = ?', log);
    database.run('DELETE FROM logs WHERE key = ?', log);
  }
  return logs.length > 0 ? count : null;
}
