/** What the daemon asks about its own panes. */
import { byOrder } from '../log/order.ts';
import type { LogEvent } from '../protocol/types.ts';
import { clip, MAX_EVENT_TEXT } from '../text/text.ts';
import { readBody } from './bodies.ts';
import type { Database, SqlValue } from './database.ts';
import { isForgotten } from './erase.ts';
import { gapBeside } from './gaps.ts';
import { type EventRow, selectEvents, toLogEvent } from './rows.ts';
import { addToIndex } from './trigrams.ts';
import { finish, writeLogs } from './write.ts';

const MAX_UNREAD = 200;

export interface ArchivedLog {
  logId: string;
  paneId: string;
  savedAt: number;
  closedAt: number | null;
  state: string | null;
  /** The newest, and any older command that was still running. */
  events: LogEvent[];
}

const LOGS = `SELECT log_id AS logId, pane_id AS paneId, saved_at AS savedAt, closed_at AS closedAt, state FROM logs`;

/** The last log of one of a server's panes. */
export function loadLog(database: Database, server: string, paneId: string, count: number): ArchivedLog | null {
  const sql = `${LOGS} WHERE server = ? AND pane_id = ? ORDER BY saved_at DESC LIMIT 1`;
  const log = database.one<Omit<ArchivedLog, 'events'>>(sql, server, paneId);
  if (!log) return null;
  const newest = eventsBefore(database, log.logId, '~', count);
  const running = eventsOf(database, log.logId, 'running AND position < ?', newest[0]?.order ?? '~');
  return { ...log, events: [...running, ...newest] };
}

/** The panes of a server that closed after a time, oldest first. */
export function closedPanes(database: Database, server: string, since: number, count: number): string[] {
  const sql = 'SELECT pane_id AS value FROM logs WHERE server = ? AND closed_at > ? ORDER BY closed_at DESC LIMIT ?';
  return database.list<string>(sql, server, since, count).reverse();
}

/** The newest events that sort before an order, oldest first. */
export function eventsBefore(database: Database, logId: string, order: string, count: number): LogEvent[] {
  return eventsOf(database, logId, 'position < ? ORDER BY position DESC LIMIT ?', order, count);
}

/** The unread failures that sort before an order, without the errors of commands that passed. */
export function unreadFailures(database: Database, logId: string, order: string, seenSeq: number): LogEvent[] {
  const condition = `position < ? AND failed AND news_seq > ?
    AND (parent IS NULL OR (SELECT failed OR running FROM events AS run WHERE run.key = events.parent))
    ORDER BY position DESC LIMIT ?`;
  return eventsOf(database, logId, condition, order, seenSeq, MAX_UNREAD);
}

/** The refs, among those of some events, that were forgotten. */
export function forgottenAmong(database: Database, events: { ref: string; ts: number | null }[]): string[] {
  return events.filter((event) => isForgotten(database, event)).map(({ ref }) => ref);
}

/** At a daemon's start: closes the logs of the panes that ended while none ran, and indexes what can no longer grow. */
export function settleLogs(database: Database, server: string, openPanes: string[], now: number): void {
  const sql = `SELECT log_id AS logId, server, pane_id AS paneId, saved_at AS savedAt FROM logs
    WHERE closed_at IS NULL AND NOT (server = ? AND pane_id IN (SELECT value FROM json_each(?)))`;
  type Ended = Pick<ArchivedLog, 'logId' | 'paneId' | 'savedAt'> & { server: string };
  const ended = database.all<Ended>(sql, server, JSON.stringify(openPanes)).map((log) => {
    const [last] = selectEvents(database, 'WHERE log_id = ? ORDER BY position DESC LIMIT 1', log.logId);
    return { ...log, closedAt: now, removed: [], events: last ? [lastGap(last, log.savedAt)] : [] };
  });
  if (ended.length > 0) writeLogs(database, ended);

  const stopped = database.all<Pick<EventRow, 'key' | 'text'>>(
    `SELECT events.key, text FROM events INDEXED BY events_running JOIN logs ON logs.key = log
    WHERE running AND (closed_at IS NOT NULL OR kind != 'command')`,
  );
  for (const event of stopped)
    database.transaction(() => addToIndex(database, finish(database, event, readBody(database, event.key, false))));
}

function lastGap(last: EventRow, savedAt: number) {
  const where = { origin: JSON.parse(last.origin_json), cwd: last.cwd ?? '', at: Math.max(last.at, savedAt) };
  return { ...gapBeside(last.log_id, { event: toLogEvent(last), ...where }, 'restarted'), isWhole: true, isCut: false };
}

function eventsOf(database: Database, logId: string, rest: string, ...values: SqlValue[]): LogEvent[] {
  const rows = selectEvents(
    database,
    `WHERE events.log = (SELECT key FROM logs WHERE log_id = ?) AND ${rest}`,
    logId,
    ...values,
  );
  const asLogged = ({ body_format, text, ...event }: ReturnType<typeof toLogEvent>) => ({
    ...event,
    text: clip(text, MAX_EVENT_TEXT),
  });
  return rows.map(toLogEvent).map(asLogged).sort(byOrder);
}
