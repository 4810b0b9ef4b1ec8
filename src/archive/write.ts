import { hasFailed, wasStoppedByUser } from '../log/need.ts';
import { clip } from '../text/text.ts';
import { addPiece, dropPieces, endsOf, readBody, readPieces, writeBody } from './bodies.ts';
import type { LogChanges } from './changes.ts';
import type { Database } from './database.ts';
import { deleteEvents, isForgotten } from './erase.ts';
import { folderKey } from './folders.ts';
import type { RedactedChange } from './redactor.ts';
import { refNumber } from './refs.ts';
import { packDetails } from './rows.ts';
import { addToIndex, type Indexed, removeFromIndex } from './trigrams.ts';

/** A command is kept whole, so that it can be run again, unless it is longer than anything typed. */
const MAX_TEXT = 64 * 1024;

export type RedactedLog = Omit<LogChanges, 'events'> & { events: RedactedChange[] };

interface StoredEvent {
  key: number;
  text: string;
  running: number;
  cut: number;
}

/** All or nothing, so that a pane's state never speaks of events that are not there. */
export function writeLogs(database: Database, logs: RedactedLog[]): void {
  database.transaction(() => {
    for (const changes of logs) {
      const log = saveLog(database, changes);
      const removed = JSON.stringify(changes.removed.map(refNumber));
      if (changes.removed.length > 0) {
        deleteEvents(database, 'ref IN (SELECT value FROM json_each(?)) AND +log = ?', removed, log);
      }
      const finished = changes.events.flatMap((change) =>
        isWanted(database, change) ? save(database, log, change) : [],
      );
      // The index writes out a segment before most other statements, and merging those would be the main cost.
      for (const event of finished) addToIndex(database, event);
    }
  });
}

function saveLog(database: Database, { logId, server, paneId, savedAt, closedAt, state }: RedactedLog): number {
  const sql = `INSERT INTO logs (log_id, server, pane_id, saved_at, closed_at, state) VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET saved_at = excluded.saved_at, closed_at = coalesce(closed_at, excluded.closed_at),
      state = coalesce(excluded.state, state) RETURNING key`;
  return database.value<number>(sql, logId, server, paneId, savedAt, closedAt, state) as number;
}

function isWanted(database: Database, { event, parent }: RedactedChange): boolean {
  return !isForgotten(database, event) && !(parent && isForgotten(database, { ref: parent, ts: null }));
}

/** Gives what is to be indexed. */
function save(database: Database, log: number, change: RedactedChange): Indexed[] {
  const { event, isWhole } = change;
  const before = storedEvent(database, event.ref);
  const text = before && isStartOf(before.text, event.text) ? before.text : clip(event.text, MAX_TEXT);
  const isRunning = change.isGrowing === true;
  const key = saveRow(database, log, { ...change, event: { ...event, text } });
  const wasIndexed = before !== undefined && !before.running;
  if (wasIndexed && !isRunning && event.body === undefined && text === before.text) return [];

  if (before && isWhole) dropPieces(database, key);
  let isCut = change.isCut || (!isWhole && before?.cut === 1);
  if (change.piece) isCut = addPiece(database, key, change.piece) || isCut;
  const body = event.body ?? readBody(database, key, false);
  if (isCut !== (before?.cut === 1)) database.run('UPDATE events SET cut = ? WHERE key = ?', isCut, key);
  if (wasIndexed) removeFromIndex(database, key);
  if (!isRunning && before) return [finish(database, { key, text }, body)];
  if (before || body) writeBody(database, key, body);
  return isRunning ? [] : [{ key, text, body }];
}

/** Makes one body of all that an event has printed. */
export function finish(database: Database, { key, text }: Pick<StoredEvent, 'key' | 'text'>, last: string): Indexed {
  const ends = endsOf((readPieces(database, key) + last).trimEnd());
  const body = ends.join('\n');
  dropPieces(database, key);
  writeBody(database, key, body);
  database.run('UPDATE events SET running = 0, cut = cut OR ? WHERE key = ?', ends.length > 1, key);
  return { key, text, body };
}

/** A log keeps only the start of a long command, and may revise the event from that. */
function isStartOf(stored: string, text: string): boolean {
  return text.endsWith('…') && stored.length > text.length && stored.startsWith(text.slice(0, text.length / 2));
}

/** A revision leaves an event where it happened, though the pane may have moved or been renamed since. */
function saveRow(database: Database, log: number, change: RedactedChange): number {
  const { event, origin, at, earliest, parent } = change;
  const cwd = event.cwd ?? change.cwd;
  const row = {
    ref: refNumber(event.ref),
    log,
    origin: originKey(database, log, JSON.stringify(origin)),
    folder: cwd ? folderKey(database, cwd) : null,
    parent: parent && storedEvent(database, parent)?.key,
    at,
    earliest,
    ts: event.ts,
    kind: event.kind,
    failed: hasFailed(event) && !wasStoppedByUser(event),
    running: change.isGrowing === true,
    news_seq: event.historical ? null : (event.news_seq ?? event.seq),
    position: event.order,
    text: event.text,
    details: packDetails(event),
  };
  const revised = ['log', 'kind', 'failed', 'running', 'news_seq', 'position', 'text', 'details'];
  const sql = `INSERT INTO events (${Object.keys(row)}) VALUES (${Object.keys(row).fill('?')})
    ON CONFLICT DO UPDATE SET ${revised.map((column) => `${column} = excluded.${column}`)},
      origin = iif(log = excluded.log, origin, excluded.origin), folder = iif(?, excluded.folder, folder),
      ts = coalesce(excluded.ts, ts)
    RETURNING key`;
  return database.value<number>(sql, ...Object.values(row), event.cwd !== undefined) as number;
}

function storedEvent(database: Database, ref: string): StoredEvent | undefined {
  return database.one('SELECT key, text, running, cut FROM events WHERE ref = ?', refNumber(ref));
}

function originKey(database: Database, log: number, json: string): number {
  return (
    database.value<number>('SELECT key FROM origins WHERE log = ? AND json = ?', log, json) ??
    database.run('INSERT INTO origins (log, json) VALUES (?, ?)', log, json)
  );
}
