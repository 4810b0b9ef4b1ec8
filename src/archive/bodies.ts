import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Database } from './database.ts';

export const MAX_BODY_BYTES = 2 * 1024 * 1024;
const END_BYTES = MAX_BODY_BYTES / 2 - 64;
const NEWLINE = 0x0a;
const CUT = /^… (\d+) lines? left out …$/gm;

interface PieceRow {
  key: number;
  lines: number;
  bytes: number;
}

export function deflate(text: string, dictionary?: Buffer): Buffer {
  // zlib gives each call a buffer of `chunkSize`, which is not freed until the next collection.
  return deflateRawSync(text, { dictionary, chunkSize: Math.max(512, text.length >> 1) });
}

export function inflate(deflated: ArrayBuffer, dictionary?: Buffer): string {
  return inflateRawSync(deflated, { dictionary, chunkSize: Math.max(512, 4 * deflated.byteLength) }).toString();
}

export function readBody(database: Database, event: number, isRunning: boolean): string {
  const deflated = database.value<ArrayBuffer>('SELECT deflated FROM bodies WHERE key = ?', event);
  const body = deflated ? inflate(deflated) : '';
  return isRunning ? capped(readPieces(database, event) + body) : body;
}

export function writeBody(database: Database, event: number, body: string): void {
  if (body === '') database.run('DELETE FROM bodies WHERE key = ?', event);
  else database.run('INSERT OR REPLACE INTO bodies VALUES (?, ?)', event, deflate(body));
}

export function readPieces(database: Database, event: number): string {
  const sql = 'SELECT lines, deflated FROM pieces WHERE event = ? ORDER BY key';
  const pieces = database.all<{ lines: number; deflated: ArrayBuffer | null }>(sql, event);
  return pieces.map(({ lines, deflated }) => (deflated ? inflate(deflated) : `${cutMark(lines)}\n`)).join('');
}

export function dropPieces(database: Database, event: number): void {
  database.run('DELETE FROM pieces WHERE event = ?', event);
}

/** Adds whole lines to a running command's output, at a cost that does not grow with it. Says whether any are left out. */
export function addPiece(database: Database, event: number, text: string): boolean {
  const sql = 'INSERT INTO pieces (event, lines, bytes, deflated) VALUES (?, ?, ?, ?)';
  database.run(sql, event, linesIn(text), Buffer.byteLength(text), deflate(text));

  const pieces = database.all<PieceRow>('SELECT key, lines, bytes FROM pieces WHERE event = ? ORDER BY key', event);
  const [first, ...others] = pieces.slice(countToFill(pieces), -countToFill(pieces.toReversed()));
  if (!first) return false;
  const lines = others.reduce((sum, piece) => sum + piece.lines, first.lines);
  database.run('UPDATE pieces SET lines = ?, bytes = 0, deflated = NULL WHERE key = ?', lines, first.key);
  for (const { key } of others) database.run('DELETE FROM pieces WHERE key = ?', key);
  return true;
}

/** A body of more than the limit keeps both its ends, with a line between that says how much is left out. */
export function capped(body: string): string {
  return endsOf(body).join('\n');
}

/** The whole of a body, or its start, the mark of the cut, and its end. */
export function endsOf(body: string): string[] {
  if (Buffer.byteLength(body) <= MAX_BODY_BYTES) return [body];
  const bytes = Buffer.from(body);
  const headEnd = boundaryNear(bytes, END_BYTES, -1);
  const tailStart = boundaryNear(bytes, bytes.length - END_BYTES, 1);
  const middle = bytes.toString('utf8', headEnd, tailStart);
  const leftOutBefore = [...middle.matchAll(CUT)].reduce((sum, [, lines]) => sum + Number(lines) - 1, 0);
  return [
    bytes.toString('utf8', 0, headEnd).replace(/\n$/, ''),
    cutMark(Math.max(1, linesIn(middle) + leftOutBefore)),
    bytes.toString('utf8', tailStart),
  ];
}

/** The start of the nearest line in a direction or, inside a very long line, of a character. */
function boundaryNear(bytes: Buffer, offset: number, direction: 1 | -1): number {
  const newline = direction === 1 ? bytes.indexOf(NEWLINE, offset) : bytes.lastIndexOf(NEWLINE, offset);
  if (newline !== -1 && Math.abs(newline - offset) < END_BYTES / 16) return newline + 1;
  let boundary = offset;
  while ((bytes[boundary] ?? 0) >> 6 === 0b10) boundary += direction;
  return boundary;
}

/** How many of the first pieces it takes to fill one end of a body. */
function countToFill(pieces: PieceRow[]): number {
  let bytes = 0;
  for (const [index, piece] of pieces.entries()) {
    bytes += piece.bytes;
    if (bytes > MAX_BODY_BYTES / 2) return index + 1;
  }
  return pieces.length;
}

function cutMark(lines: number): string {
  return `… ${lines} ${lines === 1 ? 'line' : 'lines'} left out …`;
}

function linesIn(text: string): number {
  return text.split('\n').length - 1;
}
