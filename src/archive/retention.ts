import type { Database } from './database.ts';
import { deleteAll, dropUnused, shrink } from './erase.ts';
import { bytesOnDisk } from './files.ts';
import { compactIndex } from './trigrams.ts';

const DAY_MS = 86_400_000;
/** An archive that has met its size goes down to this share of it, so that its index is seldom rewritten. */
const REFILL_FROM = 0.9;
/** SQLite rewrites the index bit by bit as more is written. After more than this share has gone, it is done at once. */
const COMPACT_FROM = 0.05;

export interface Limits {
  days: number;
  bytes: number;
}

/** Removes the oldest events until both limits are met. It writes nothing if they are. */
export function enforceLimits(database: Database, { days, bytes }: Limits, now: number): void {
  const oldest = now - days * DAY_MS;
  // What has been running for that long is not old news.
  const isExpired = 'at < ?1 AND (NOT running OR log IN (SELECT key FROM logs WHERE saved_at < ?1))';
  if (database.value(`SELECT 1 FROM events WHERE ${isExpired} LIMIT 1`, oldest)) {
    const count = deleteAll(database, isExpired, oldest);
    tidy(database, oldest, count > COMPACT_FROM * countEvents(database));
  }

  if (bytesOnDisk(database.path) > bytes) shrink(database);
  if (fileSize(database) <= bytes) return;
  for (let size = fileSize(database); size > REFILL_FROM * bytes; size = fileSize(database)) {
    const last = lastToGo(database, 1 - (REFILL_FROM * bytes) / size);
    if (last) deleteAll(database, '(at, key) <= (?, ?) AND NOT running', last.at, last.key);
    tidy(database, oldest, true);
    if (!last) return;
  }
}

/** The newest of the oldest events that together take a share of the space. */
function lastToGo(database: Database, share: number): { at: number; key: number } | undefined {
  const weighed = `SELECT at, key, length(text) + length(details) + coalesce(length(deflated), 0) AS weight
    FROM events INDEXED BY events_by_time LEFT JOIN bodies USING (key) WHERE NOT running`;
  const total = database.value<number>(`SELECT total(weight) FROM (${weighed})`) ?? 0;
  const sql = `SELECT at, key FROM (SELECT at, key, sum(weight) OVER (ORDER BY at, key ROWS UNBOUNDED PRECEDING) AS so_far
    FROM (${weighed})) WHERE so_far >= ? LIMIT 1`;
  return database.one(sql, total * Math.min(1, Math.max(share, 0.02)));
}

function tidy(database: Database, oldest: number, shouldCompact: boolean): void {
  database.run(
    'DELETE FROM logs WHERE saved_at < ? AND NOT EXISTS (SELECT 1 FROM events WHERE log = logs.key)',
    oldest,
  );
  dropUnused(database);
  if (shouldCompact) compactIndex(database);
  shrink(database);
}

function countEvents(database: Database): number {
  return database.value('SELECT count(*) FROM events') ?? 0;
}

function fileSize(database: Database): number {
  return (database.value<number>('PRAGMA page_count') ?? 0) * (database.value<number>('PRAGMA page_size') ?? 0);
}
