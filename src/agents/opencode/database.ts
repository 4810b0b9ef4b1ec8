import { pathToFileURL } from 'node:url';
import { attempt } from '../../util/attempt.ts';
import { statOf } from '../store/files.ts';

const BUSY_TIMEOUT_MS = 200;

interface Database {
  prepare(sql: string): { all(...values: unknown[]): unknown[] };
  close(): void;
}

/** Runs one query on a connection that cannot write. A database that is missing gives no rows. */
export function query<Row>(path: string, sql: string, ...values: unknown[]): Row[] {
  if (!statOf(path)?.isFile()) return [];
  const database = openReadOnly(path);
  try {
    return database.prepare(sql).all(...values) as Row[];
  } finally {
    database.close();
  }
}

function openReadOnly(path: string): Database {
  const builtIn = attempt(() => withoutWarnings(() => require('node:sqlite')));
  if (builtIn) return new builtIn.DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  const Libsql = attempt(() => require('libsql'));
  if (!Libsql) {
    throw new Error(
      `Node ${process.version} has no SQLite. It comes with Node 22.13 or later, or with the libsql package.`,
    );
  }
  // libsql ignores its `readonly` option, but honours the URI.
  return new Libsql(`${pathToFileURL(path).href}?mode=ro`, { timeout: BUSY_TIMEOUT_MS });
}

/** Loading `node:sqlite` prints a warning that it is experimental. */
function withoutWarnings<Result>(load: () => Result): Result {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return load();
  } finally {
    process.emitWarning = emitWarning;
  }
}
