import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { DiffResponse, HistoryEventWithBody } from '../protocol/history.ts';
import { Refusal } from '../protocol/refusal.ts';
import { readBody } from './bodies.ts';
import type { Database } from './database.ts';
import type { WithheldPanes } from './filter.ts';
import { refNumber, refText, unknownRef } from './refs.ts';
import { type EventRow, selectEvents, toHistoryEvent } from './rows.ts';
import { withheldLogs } from './selection.ts';

/** The time that it takes to find the least changes grows with the square of their number. */
const MAX_CHANGED_LINES = 2000;

export function openEvent(database: Database, ref: string, withheld?: WithheldPanes): HistoryEventWithBody {
  return withBody(database, rowOf(database, ref, withheld));
}

/** How an event's body differs from another's, or from that of the previous run. */
export function diffEvent(database: Database, ref: string, against?: string, withheld?: WithheldPanes): DiffResponse {
  const row = rowOf(database, ref, withheld);
  const newer = withBody(database, row);
  const older = withBody(database, rowOf(database, against ?? previousRun(database, row), withheld));
  const { body, ...event } = older;
  return { against: event, diff: body === newer.body ? '' : unifiedDiff(older, newer) };
}

function rowOf(database: Database, ref: string, withheld?: WithheldPanes): EventRow {
  const sql = 'WHERE ref = ? AND events.log NOT IN (SELECT value FROM json_each(?))';
  const [row] = selectEvents(database, sql, refNumber(ref), JSON.stringify(withheldLogs(database, withheld)));
  if (!row) throw unknownRef(ref);
  return row;
}

function withBody(database: Database, row: EventRow): HistoryEventWithBody {
  const body = readBody(database, row.key, row.running === 1);
  // What has no body of its own, such as a question, is its text.
  return { ...toHistoryEvent(row), body: body || (['command', 'tool'].includes(row.kind) ? '' : row.text) };
}

function previousRun(database: Database, { key, at, kind, text, cwd }: EventRow): string {
  const sql = `SELECT ref FROM events INDEXED BY events_by_folder
    WHERE folder IN (SELECT key FROM folders WHERE real_path = (SELECT real_path FROM folders WHERE path = ?))
    AND (at, key) < (?, ?) AND kind = ? AND text = ? ORDER BY at DESC, key DESC LIMIT 1`;
  const ref = database.value<number>(sql, cwd, at, key, kind, text);
  if (ref !== undefined) return refText(ref);
  throw new Refusal(404, 'no_previous_run', 'The archive has no earlier run of this command in the same directory.');
}

function unifiedDiff(older: HistoryEventWithBody, newer: HistoryEventWithBody): string {
  const [before = '', after = ''] = [older, newer].map(({ body }) => body && `${body}\n`);
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY };
  const least = createTwoFilesPatch(older.ref, newer.ref, before, after, undefined, undefined, options);
  return least ?? `--- ${older.ref}\n+++ ${newer.ref}\n${replacement(before, after)}`;
}

/** One hunk that takes out every line and puts in the others. */
function replacement(before: string, after: string): string {
  const [removed = [], added = []] = [before, after].map((text) => text.split('\n').slice(0, -1));
  const range = ({ length }: string[]): string => `${Math.min(1, length)},${length}`;
  const lines = [...removed.map((line) => `-${line}\n`), ...added.map((line) => `+${line}\n`)];
  return `@@ -${range(removed)} +${range(added)} @@\n${lines.join('')}`;
}
