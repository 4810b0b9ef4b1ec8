import { setImmediate as nextTurn } from 'node:timers/promises';
import { Query } from '../log/query.ts';
import type { HistoryEvent, HistoryResponse } from '../protocol/history.ts';
import { Refusal } from '../protocol/refusal.ts';
import { readBody } from './bodies.ts';
import type { Database } from './database.ts';
import { cursorText, type HistoryFilter } from './filter.ts';
import { type EventRow, selectEvents, toHistoryEvent } from './rows.ts';
import { Selection } from './selection.ts';
import { candidatesAmong, expressionFor, fewCandidates, isShort } from './trigrams.ts';

/** Up to this many candidates are all sorted. More are sure to be met soon by walking back in time. */
const FEW_CANDIDATES = 1000;
const STRETCH = { first: 256, longest: 16_384 };
/** A long search lets writes, and its own cancellation, in this often. */
const TURN_MS = 20;

interface Match {
  row: EventRow;
  found?: HistoryEvent['found'];
}

/** One page of the history. */
export async function findEvents(
  database: Database,
  filter: HistoryFilter,
  signal?: AbortSignal,
): Promise<HistoryResponse> {
  const { text, limit, before, after } = filter;
  const selection = new Selection(database, filter);
  // One more than the limit shows that there are more.
  const matches = text
    ? await search(database, selection, new Query(text), limit + 1, signal)
    : rowsOf(database, selection.next(limit + 1)).map((row): Match => ({ row }));

  const page = after ? matches.slice(0, limit) : matches.slice(0, limit).reverse();
  const hasMore = matches.length > limit;
  const cursorAt = (match?: Match) => (match ? cursorText([match.row.at, match.row.key]) : null);
  return {
    events: page.map(({ row, found }) => ({ ...toHistoryEvent(row), ...(found && { found }) })),
    earlier: after || hasMore ? cursorAt(page[0]) : null,
    ...((before || after) && { later: before || hasMore ? cursorAt(page.at(-1)) : null }),
  };
}

async function search(
  database: Database,
  selection: Selection,
  query: Query,
  count: number,
  signal?: AbortSignal,
): Promise<Match[]> {
  const matches: Match[] = [];
  let turnEndsAt = performance.now() + TURN_MS;
  for (const keys of candidates(database, selection, query.folded)) {
    // An empty stretch takes time too.
    for (const key of keys.length > 0 ? keys : [null]) {
      const match = key === null ? null : check(database, key, query);
      if (match && matches.push(match) === count) return matches;
      if (performance.now() < turnEndsAt) continue;
      await nextTurn();
      if (signal?.aborted) throw new Refusal(400, 'cancelled', 'The search was cancelled.');
      turnEndsAt = performance.now() + TURN_MS;
    }
  }
  return matches;
}

/** The events that may have a text, in the selection's order, a stretch at a time. */
function* candidates(database: Database, selection: Selection, folded: string): Generator<number[]> {
  // To look up a short text is slow just when it is common, and then the newest events will do.
  if (isShort(folded)) yield selection.next(STRETCH.first);
  const expression = expressionFor(database, folded);
  const running = database.list<number>('SELECT key AS value FROM events WHERE running');
  const few = expression === null ? null : fewCandidates(database, expression, FEW_CANDIDATES);
  if (few) return yield selection.among([...few, ...running]);

  for (let length = STRETCH.first; ; length = Math.min(2 * length, STRETCH.longest)) {
    const keys = selection.next(length);
    if (keys.length === 0) return;
    const possible = new Set(expression === null ? keys : [...candidatesAmong(database, expression, keys), ...running]);
    yield keys.filter((key) => possible.has(key));
  }
}

function check(database: Database, key: number, query: Query): Match | null {
  const { text = '', running = 0 } =
    database.one<Pick<EventRow, 'text' | 'running'>>('SELECT text, running FROM events WHERE key = ?', key) ?? {};
  const body = readBody(database, key, running === 1);
  const isInBody = query.isIn(body);
  const [row] = isInBody || query.isIn(text) ? rowsOf(database, [key]) : [];
  if (!row) return null;
  const lines = (isInBody ? body : text).split('\n');
  const line = lines.findIndex((candidate) => query.isIn(candidate));
  return { row, found: { ...query.passageAt(lines, line), line: isInBody ? line : null } };
}

function rowsOf(database: Database, keys: number[]): EventRow[] {
  const rows = selectEvents(database, 'WHERE events.key IN (SELECT value FROM json_each(?))', JSON.stringify(keys));
  const byKey = new Map(rows.map((row) => [row.key, row]));
  return keys.flatMap((key) => byKey.get(key) ?? []);
}
