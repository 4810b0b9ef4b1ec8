import { html } from 'lit';
import { escapeRegExp } from '../../src/text/text.ts';

/** The text with one stretch of it highlighted. A stretch that lies outside it highlights nothing. */
export function markRange(text: string, [start, end] = [0, 0]) {
  if (start < 0 || start >= Math.min(end, text.length)) return text;
  return html`${text.slice(0, start)}<mark>${text.slice(start, end)}</mark>${text.slice(end)}`;
}

/** The text with a word highlighted wherever it is, in any letter case. */
export function markEvery(text: string, word = '') {
  if (word === '') return text;
  const pieces = text.split(new RegExp(`(${escapeRegExp(word)})`, 'iu'));
  return pieces.map((piece, index) => (index % 2 ? html`<mark>${piece}</mark>` : piece));
}
