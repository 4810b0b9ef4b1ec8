/** The index of every three characters in each finished event. It gives candidates, which must then be checked. */
import { fold } from '../text/fold.ts';
import type { Database } from './database.ts';

/** More of a long text's trigrams would cost more to look up than the few candidates that they rule out. */
const MAX_TERMS = 12;
/** A short text that starts more trigrams than this is common, and is soon found without the index. */
const MAX_ALTERNATIVES = 400;

export interface Indexed {
  key: number;
  text: string;
  body: string;
}

export function addToIndex(database: Database, { key, text, body }: Indexed): void {
  // The newlines see to it that the last two characters start trigrams too.
  database.run('INSERT INTO trigrams (rowid, text) VALUES (?, ?)', key, fold(`${text}\n${body}\n\n`));
}

export function removeFromIndex(database: Database, event: number): void {
  database.run('DELETE FROM trigrams WHERE rowid = ?', event);
}

/** Rewrites the index. Until then it still holds the trigrams of what was removed. */
export function compactIndex(database: Database): void {
  database.exec("INSERT INTO trigrams (trigrams) VALUES ('optimize')");
}

export function isShort(folded: string): boolean {
  return [...folded].length < 3;
}

/** What to ask the index for, or null if it is of no help. */
export function expressionFor(database: Database, folded: string): string | null {
  if (!isShort(folded)) return spread(trigramsOf(folded)).map(quoted).join(' AND ');
  const sql = 'SELECT term AS value FROM trigram_list WHERE term >= ? AND term <= ? LIMIT ?';
  const terms = database.list<string>(sql, folded, `${folded}\u{10ffff}`, MAX_ALTERNATIVES + 1);
  return terms.length > MAX_ALTERNATIVES ? null : [folded, ...terms].map(quoted).join(' OR ');
}

/** Null if there are more than `most`. */
export function fewCandidates(database: Database, expression: string, most: number): number[] | null {
  const sql = 'SELECT rowid AS value FROM trigrams WHERE trigrams MATCH ? LIMIT ?';
  const keys = database.list<number>(sql, expression, most + 1);
  return keys.length > most ? null : keys;
}

export function candidatesAmong(database: Database, expression: string, keys: number[]): number[] {
  const sql = 'SELECT rowid AS value FROM trigrams WHERE trigrams MATCH ? AND rowid BETWEEN ? AND ?';
  return database.list<number>(sql, expression, Math.min(...keys), Math.max(...keys));
}

function trigramsOf(folded: string): string[] {
  const characters = [...folded];
  return [...new Set(characters.slice(2).map((_, index) => characters.slice(index, index + 3).join('')))];
}

/** Evenly from the first to the last, and never so thinly that a character is in none. */
function spread(terms: string[]): string[] {
  const step = Math.min(3, Math.ceil(terms.length / MAX_TERMS));
  return terms.filter((_, index) => index % step === 0 || index === terms.length - 1);
}

function quoted(term: string): string {
  return `"${term.replaceAll('"', '""')}"`;
}
