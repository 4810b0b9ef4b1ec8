import type { Database, SqlValue } from './database.ts';
import type { HistoryCursor, HistoryFilter, WithheldPanes } from './filter.ts';
import { foldersUnder } from './folders.ts';

const IN_LIST = 'IN (SELECT value FROM json_each(?))';

/** The events that pass a filter, its text aside: newest first, or with `after` oldest first. */
export class Selection {
  readonly #conditions: string[] = [];
  readonly #values: SqlValue[] = [];
  readonly #index: string;
  readonly #isForward: boolean;
  #cursor: HistoryCursor;

  constructor(
    private readonly database: Database,
    filter: HistoryFilter,
  ) {
    const { text, since, until, cwd, pane, withheld, kinds, isFailed, before, after } = filter;
    // Parts of a command's output would say again what the command does, unless it lost its middle.
    if (!kinds && text) this.#add('(parent IS NULL OR (SELECT cut FROM events AS run WHERE run.key = events.parent))');
    else if (!kinds) this.#add('parent IS NULL');
    if (kinds) this.#add(`kind ${IN_LIST}`, JSON.stringify(kinds));
    if (kinds && !kinds.includes('command')) this.#add("kind != 'command'");
    if (isFailed) this.#add('failed');
    if (cwd) this.#add(`folder ${IN_LIST}`, JSON.stringify(foldersUnder(database, cwd)));
    if (pane) this.#add(`log ${IN_LIST}`, JSON.stringify(logsOf(database, pane)));
    if (withheld?.ids.length) this.#add(`log NOT ${IN_LIST}`, JSON.stringify(withheldLogs(database, withheld)));
    if (since !== undefined) this.#add('coalesce(ts, earliest) >= ?', since);

    // Each end is one condition, so that the index is entered at the right place.
    const [start, end] = [since ?? Number.MIN_SAFE_INTEGER, until ?? Number.MAX_SAFE_INTEGER];
    this.#isForward = after !== undefined;
    if (after) this.#cursor = after[0] >= start ? after : [start, 0];
    else this.#cursor = before && before[0] <= end ? before : [end, Number.MAX_SAFE_INTEGER];
    this.#add(after ? 'at <= ?' : 'at >= ?', after ? end : start);
    this.#index = indexFor(filter);
  }

  /** The keys of the next events, as many as there are up to `count`. */
  next(count: number): number[] {
    const keys = this.#select(`INDEXED BY ${this.#index} WHERE`, [], count);
    const last = keys.at(-1);
    const at = last && this.database.value<number>('SELECT at FROM events WHERE key = ?', last);
    if (last !== undefined && at !== undefined) this.#cursor = [at, last];
    return keys;
  }

  /** Those of some keys that are still to come, in order. */
  among(keys: number[]): number[] {
    return this.#select(`NOT INDEXED WHERE key ${IN_LIST} AND`, [JSON.stringify(keys)], keys.length);
  }

  #select(source: string, values: SqlValue[], count: number): number[] {
    const [beyond, direction] = this.#isForward ? ['>', 'ASC'] : ['<', 'DESC'];
    const sql = `SELECT key AS value FROM events ${source} (at, key) ${beyond} (?, ?) AND ${this.#conditions.join(' AND ')}
      ORDER BY at ${direction}, key ${direction} LIMIT ?`;
    return this.database.list(sql, ...values, ...this.#cursor, ...this.#values, count);
  }

  #add(condition: string, ...values: SqlValue[]): void {
    this.#conditions.push(condition);
    this.#values.push(...values);
  }
}

export function logsOf(database: Database, { id, server }: NonNullable<HistoryFilter['pane']>): number[] {
  const sql = `SELECT key AS value FROM logs WHERE pane_id = ?1
    AND server = coalesce(?2, (SELECT server FROM logs WHERE pane_id = ?1 ORDER BY saved_at DESC LIMIT 1))`;
  return database.list(sql, id, server);
}

export function withheldLogs(database: Database, withheld?: WithheldPanes): number[] {
  return withheld?.ids.flatMap((id) => logsOf(database, { id, server: withheld.server })) ?? [];
}

/** Every one of these is in order of time, so a page costs the same in an archive of any size. */
function indexFor({ pane, isFailed, cwd, kinds }: HistoryFilter): string {
  if (pane) return 'events_by_log';
  if (isFailed) return 'events_failed';
  if (kinds && !kinds.includes('command')) return 'events_by_kind';
  return cwd ? 'events_by_folder' : 'events_by_time';
}
