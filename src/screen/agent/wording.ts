import { redact } from '../../text/redact.ts';
import { MAX_EVENT_TEXT } from '../../text/text.ts';
import { textWidth } from '../../text/width.ts';

/** Agents keep a margin of up to this many columns on the right. */
const MARGIN = 3;
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\u3000-\\u303f\\u30fc\\uff00-\\uffef';
const ENDS_UNSPACED = new RegExp(`[${UNSPACED}]$`, 'u');
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const STARTS_ANEW = /^(?:[-*•>$#│├└┌]|\d+[.)] |\d+ +[-+ ] )/;
const ENDS_IN_HYPHEN = /\w-$/;
const ASCII_WORD = /^[!-~]+$/;
const LONG_WORD = 32;
const KEY_LENGTH = 200;
/** Texts that share this many first letters are taken for one. */
export const TELLING_LENGTH = 32;

/** Joins the rows that an agent wrapped to `width` columns. A row was wrapped if the next word had no room on it. */
export function unwrap(rows: string[], width: number): string {
  const joined = rows.map((row, index) => (index === 0 ? row : jointBetween(rows[index - 1] ?? '', row, width) + row));
  return joined.join('').trim();
}

function jointBetween(above: string, row: string, width: number): string {
  const [word = ''] = row.split(' ', 1);
  const room = width - textWidth(above);
  if (!above || !word || room - MARGIN > textWidth(word)) return '\n';
  if (isSplit(above.slice(above.lastIndexOf(' ') + 1), word, room, width)) return '';
  if (STARTS_ANEW.test(row)) return '\n';
  const isUnspaced = ENDS_UNSPACED.test(above) && STARTS_UNSPACED.test(row);
  return isUnspaced || ENDS_IN_HYPHEN.test(above) ? '' : ' ';
}

/** A path or a key must be whole again, if only so that it can be redacted. */
function isSplit(head: string, tail: string, room: number, width: number): boolean {
  if (room > MARGIN || !ASCII_WORD.test(head + tail)) return false;
  return head.length + tail.length > (room > 0 ? width : Math.min(width, LONG_WORD));
}

/** What stays of a text however it is wrapped, whether or not its Markdown is rendered, and once it has been stored. */
export function keyOf(text: string): string {
  const start = redact(text.slice(0, MAX_EVENT_TEXT));
  return (lettersOf(start) || start.replace(/\s/g, '')).slice(0, KEY_LENGTH);
}

export function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}

/** Whether two keys may be of one text, of which one was cut short or has grown since. */
export function startAlike(left: string, right: string, enough = TELLING_LENGTH): boolean {
  const length = Math.min(left.length, right.length, enough);
  return length > 0 && left.startsWith(right.slice(0, length));
}

/** Joins a text to a later view of it, or gives null when the two do not overlap. */
export function stitch(text: string, later: string): string | null {
  const start = later.slice(0, TELLING_LENGTH);
  const letters = lettersOf(later);
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
    if (letters.startsWith(lettersOf(text.slice(at)))) return text.slice(0, at) + later;
  }
  return null;
}

/** Whether two sources may be telling of one message. */
export function saysAlike(left: { kind: string; text: string }, right: { kind: string; text: string }): boolean {
  return left.kind === right.kind && startAlike(keyOf(left.text), keyOf(right.text));
}
