import { Query } from '../log/query.ts';
import type { HistoryQuery } from '../protocol/history.ts';
import { Refusal } from '../protocol/refusal.ts';
import { EVENT_KINDS, type EventKind } from '../protocol/types.ts';
import { oneLine } from '../text/text.ts';
import { parseTime } from './times.ts';

export const PAGE_SIZE = { usual: 100, most: 100_000 };
/** No system has a longer path. */
export const MAX_CWD = 4096;

/** A place in the history's order. */
export type HistoryCursor = [at: number, key: number];

/** Panes that are not watched just now. What is kept of them is not served. */
export interface WithheldPanes {
  server: string;
  ids: string[];
}

export interface HistoryFilter {
  text?: string;
  since?: number;
  until?: number;
  /** Absolute. */
  cwd?: string;
  /** Without a server, the last one that had such a pane. */
  pane?: { id: string; server?: string };
  withheld?: WithheldPanes;
  kinds?: EventKind[];
  isFailed?: boolean;
  limit: number;
  before?: HistoryCursor;
  after?: HistoryCursor;
}

/** Checks a query as a person or a client wrote it. Its pane is for the caller to resolve. */
export function parseFilter(query: Omit<HistoryQuery, 'pane'>, now = Date.now()): HistoryFilter {
  const { q, since, until, cwd, kind, failed, limit = PAGE_SIZE.usual, before, after } = query;
  if (q?.trim()) new Query(q);
  if (cwd !== undefined && (!cwd.startsWith('/') || cwd.length > MAX_CWD)) {
    throw new Refusal(400, 'bad_cwd', `"cwd" must be an absolute path of at most ${MAX_CWD} characters.`);
  }
  if (before && after) throw new Refusal(400, 'bad_cursor', 'Give "before" or "after", not both.');
  const filter: HistoryFilter = {
    text: q?.trim() || undefined,
    since: since === undefined ? undefined : parseTime('since', since, now).start,
    until: until === undefined ? undefined : parseTime('until', until, now).end,
    cwd,
    kinds: kind === undefined ? undefined : [...new Set(kind.split(',').map(parseKind))],
    isFailed: failed,
    limit,
    before: before ? parseCursor(before) : undefined,
    after: after ? parseCursor(after) : undefined,
  };
  if ((filter.since ?? 0) > (filter.until ?? Number.POSITIVE_INFINITY)) {
    const [end, start] = [until, since].map((typed = '') => oneLine(typed));
    throw new Refusal(400, 'bad_until', `"until" (${end}) is earlier than "since" (${start}), so nothing can match.`);
  }
  return filter;
}

export function cursorText(cursor: HistoryCursor): string {
  return cursor.join('_');
}

export function parseCursor(text: string): HistoryCursor {
  const [, at, key] = /^(-?\d{1,15})_(\d{1,15})$/.exec(text) ?? [];
  if (key === undefined) throw new Refusal(400, 'bad_cursor', 'The cursor is not one that a page of history gave.');
  return [Number(at), Number(key)];
}

function parseKind(typed: string): EventKind {
  const name = typed.trim().toLowerCase();
  const kind = EVENT_KINDS.find((known) => [known, `${known.replace(/y$/, 'ie')}s`].includes(name));
  if (kind) return kind;
  throw new Refusal(400, 'bad_kind', `"kind" must be one of ${EVENT_KINDS.join(', ')}; not "${oneLine(typed, 40)}".`);
}
