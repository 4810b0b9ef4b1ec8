import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type Libsql from 'libsql';
import { DIST } from '../state/install-paths.ts';
import { RecentMap } from '../util/recent-map.ts';
import { ArchiveFault } from './faults.ts';

const BUSY_TIMEOUT_MS = 2000;
const KEPT_STATEMENTS = 100;
const MODES = { rw: 'mode=rw', ro: 'mode=ro', immutable: 'immutable=1' };

export type SqlValue = string | number | boolean | Uint8Array | null | undefined;

/** A connection that prepares each statement once, and hides what is peculiar to libsql. Without a path it is in memory. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new RecentMap<string, Libsql.Statement<unknown[]>>(KEPT_STATEMENTS);

  constructor(
    readonly path: string,
    mode: keyof typeof MODES,
  ) {
    const Driver = loadDriver();
    if (mode === 'rw') createPrivately(path);
    // libsql ignores its `readonly` option, but honours the URI.
    const uri = path === '' ? ':memory:' : `${pathToFileURL(path).href}?${MODES[mode]}`;
    this.#connection = new Driver(uri, { timeout: BUSY_TIMEOUT_MS });
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  /** Gives the key of the row that was inserted last. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.#prepared(sql).run(values.map(bound)).lastInsertRowid);
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepared(sql).all(values.map(bound)) as Row[];
  }

  one<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: SqlValue[]): Value | undefined {
    return Object.values(this.one<Record<string, Value>>(sql, ...values) ?? {})[0];
  }

  /** The `value` column of every row. It comes as one JSON text, since libsql takes microseconds to hand over a row. */
  list<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return JSON.parse(this.value<string>(`SELECT json_group_array(value) FROM (${sql})`, ...values) ?? '[]');
  }

  transaction<Result>(work: () => Result): Result {
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      // After some failures, such as a full disk, SQLite has rolled back by itself.
      if (this.#connection.inTransaction) this.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  #prepared(sql: string): Libsql.Statement<unknown[]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

function loadDriver(): typeof Libsql {
  try {
    return createRequire(`${DIST}/`)('libsql');
  } catch (error) {
    throw new ArchiveFault('driver', error);
  }
}

/** SQLite would create the file for all to read. It gives the WAL and its index the file's own mode. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Closing any descriptor of a file drops all the locks that this process has on it.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
}

/** libsql binds every number as a real, which the index does not take for a key, and cuts a text at a NUL. */
function bound(value: SqlValue): unknown {
  if (typeof value === 'boolean' || Number.isInteger(value)) return BigInt(value as number);
  return typeof value === 'string' ? value.replaceAll('\0', '') : (value ?? null);
}
