import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../util/attempt.ts';
import { Database } from './database.ts';
import { ArchiveFault } from './faults.ts';

/** Each takes the file from one version to the next. One that was released never changes. */
export const MIGRATIONS = [
  `
  -- One pane of one tmux server, until it is forgotten. The state is what a restart needs to go on with it.
  CREATE TABLE logs (key INTEGER PRIMARY KEY, log_id TEXT NOT NULL UNIQUE, server TEXT NOT NULL, pane_id TEXT NOT NULL,
    saved_at INTEGER NOT NULL, closed_at INTEGER, state TEXT);
  CREATE INDEX logs_by_pane ON logs (server, pane_id);
  -- Session, window, agent and conversation, as JSON.
  CREATE TABLE origins (key INTEGER PRIMARY KEY, log INTEGER NOT NULL, json TEXT NOT NULL, UNIQUE (log, json));
  CREATE TABLE folders (key INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, real_path TEXT NOT NULL);

  CREATE TABLE events (
    key INTEGER PRIMARY KEY,
    ref INTEGER NOT NULL UNIQUE,
    log INTEGER NOT NULL,
    origin INTEGER NOT NULL,
    folder INTEGER,
    parent INTEGER,           -- The command whose output this is a part of.
    at INTEGER NOT NULL,      -- Sorts the history. Where the time is not known, it is when the event was found,
    earliest INTEGER,         -- and this is the soonest that it can have been, if that is known.
    ts INTEGER,
    kind TEXT NOT NULL,
    failed INTEGER NOT NULL,
    running INTEGER NOT NULL, -- It still grows, and is not in the index yet.
    cut INTEGER DEFAULT 0,    -- The middle of its body was left out.
    news_seq INTEGER,         -- Null for what was never news.
    position TEXT NOT NULL,
    text TEXT NOT NULL,
    details BLOB NOT NULL     -- The event's other fields, as deflated JSON.
  );
  CREATE INDEX events_by_time ON events (at);
  CREATE INDEX events_by_log ON events (log, at);
  CREATE INDEX events_by_folder ON events (folder, at);
  CREATE INDEX events_by_position ON events (log, position);
  CREATE INDEX events_by_kind ON events (kind, at) WHERE kind != 'command';
  CREATE INDEX events_failed ON events (at) WHERE failed;
  CREATE INDEX events_running ON events (log) WHERE running;
  CREATE INDEX events_by_parent ON events (parent) WHERE parent IS NOT NULL;

  CREATE TABLE bodies (key INTEGER PRIMARY KEY, deflated BLOB NOT NULL);
  -- What a running command has printed before its body. A piece without text stands for the lines that were left out.
  CREATE TABLE pieces (key INTEGER PRIMARY KEY, event INTEGER NOT NULL, lines INTEGER NOT NULL, bytes INTEGER NOT NULL,
    deflated BLOB);
  CREATE INDEX pieces_by_event ON pieces (event);

  CREATE VIRTUAL TABLE trigrams USING fts5 (text, tokenize = 'trigram case_sensitive 1', content = '',
    contentless_delete = 1, detail = none);
  CREATE VIRTUAL TABLE trigram_list USING fts5vocab (trigrams, row);

  -- Scrollback and transcripts still hold what was forgotten, and it must not come back from there.
  CREATE TABLE forgotten (ref INTEGER PRIMARY KEY);
  CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
  `,
];

const WRITING = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA fullfsync = ON;
  PRAGMA secure_delete = ON;
  PRAGMA wal_autocheckpoint = 250;
  PRAGMA journal_size_limit = 1048576;
`;

export function openForWriting(path: string, migrations = MIGRATIONS): Database {
  const database = new Database(path, 'rw');
  // Before anything is changed, so that a newer file stays as it is.
  const version = versionOf(database, migrations);
  if (version === 0) database.exec('PRAGMA auto_vacuum = INCREMENTAL');
  database.exec(WRITING);
  if (version === migrations.length) return database;
  database.transaction(() => {
    for (const migration of migrations.slice(versionOf(database, migrations))) database.exec(migration);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
  return database;
}

/** While nothing has been archived, it gives an empty archive and creates no file. */
export function openForReading(path: string): Database {
  if (!existsSync(path)) return openEmpty();
  // Even to read, SQLite needs its WAL's files. Where they are missing and cannot be made, nobody is writing.
  const isFrozen = !existsSync(`${path}-shm`) && attempt(() => accessSync(dirname(path), constants.W_OK)) === null;
  const database = new Database(path, isFrozen ? 'immutable' : 'ro');
  const version = versionOf(database, MIGRATIONS);
  if (version === MIGRATIONS.length) return database;
  database.close();
  return version === 0 ? openEmpty() : openForWriting(path);
}

function openEmpty(): Database {
  const database = new Database('', 'ro');
  for (const migration of MIGRATIONS) database.exec(migration);
  return database;
}

function versionOf(database: Database, migrations: string[]): number {
  const version = database.value<number>('PRAGMA user_version') ?? 0;
  if (version <= migrations.length) return version;
  database.close();
  throw new ArchiveFault('newer', `version ${version}, and this one knows up to ${migrations.length}`);
}
