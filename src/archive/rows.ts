import type { EventOrigin, HistoryEvent } from '../protocol/history.ts';
import type { EventKind, EventWithBody } from '../protocol/types.ts';
import { deflate, inflate } from './bodies.ts';
import type { Database, SqlValue } from './database.ts';
import { refText } from './refs.ts';

/** What most events' details have in common. It is part of the format: they cannot be inflated without it. */
const DETAILS_DICTIONARY = Buffer.from(
  '{"id":"","source":"transcript","scrollback","historical":true,"body_format":"markdown","file":{"path":"","added":' +
    ',"removed":"tool":"running":true,"reason":"options":["{"seq":,"source":"screen","historical":false,' +
    '"has_cwd":true,"meta":{"lines":,"preview":"","exit_code":0,"duration_ms":',
);

export interface EventRow {
  key: number;
  ref: number;
  at: number;
  ts: number | null;
  kind: EventKind;
  failed: number;
  running: number;
  news_seq: number | null;
  position: string;
  text: string;
  details: ArrayBuffer;
  log_id: string;
  pane_id: string;
  closed_at: number | null;
  origin_json: string;
  cwd: string | null;
}

/** `rest` is the SQL from `WHERE` on. */
export function selectEvents(database: Database, rest: string, ...values: SqlValue[]): EventRow[] {
  return database.all(
    `SELECT events.key, ref, at, ts, kind, failed, running, news_seq, position, text, details, log_id, pane_id,
      closed_at, origins.json AS origin_json, folders.path AS cwd
    FROM events CROSS JOIN logs ON logs.key = events.log CROSS JOIN origins ON origins.key = origin
    LEFT JOIN folders ON folders.key = folder ${rest}`,
    ...values,
  );
}

/** The fields that have no column, or not only a column. */
export function packDetails(event: EventWithBody): Buffer {
  const { id, order, seq, news_seq, source, historical, cwd, file, meta, body_format } = event;
  const own = { id: id === order ? undefined : id, news_seq: historical ? news_seq : undefined };
  const details = { ...own, seq, source, historical, has_cwd: cwd !== undefined, body_format, file, meta };
  return deflate(JSON.stringify(details), DETAILS_DICTIONARY);
}

/** The event as its pane's log had it, but for its text, which is whole. */
export function toLogEvent(row: EventRow): EventWithBody & { ref: string } {
  const { position, ts, kind, text, cwd, news_seq } = row;
  const { has_cwd, ...details } = JSON.parse(inflate(row.details, DETAILS_DICTIONARY));
  if (row.closed_at !== null) delete details.meta?.running;
  const known = { ...(has_cwd && { cwd }), ...(news_seq !== null && { news_seq }) };
  return { ref: refText(row.ref), id: position, order: position, ts, kind, text, ...known, ...details };
}

export function toHistoryEvent(row: EventRow): HistoryEvent {
  const { pane_id, log_id, cwd } = row;
  const origin: EventOrigin = JSON.parse(row.origin_json);
  return { ...toLogEvent(row), cwd: cwd ?? undefined, failed: row.failed === 1, pane_id, log_id, ...origin };
}
