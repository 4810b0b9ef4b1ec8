import { hashText } from '../log/text.ts';
import type { Excerpt } from './excerpt.ts';

/** A place in scrollback, described so that it can be stored: it gives away none of the text. */
export interface Bookmark {
  row: number;
  length: number;
  hash: string;
}

export function bookmarkAfter(keys: string, row: number): Bookmark {
  return { row, length: keys.length, hash: hashText(keys) };
}

/** The row at which the bookmarked keys end: its old row if that still fits, or else the lowest that does. */
export function findBookmark({ row: oldRow, length, hash }: Bookmark, excerpt: Excerpt): number | null {
  const endsAt = (row: number): boolean => {
    const end = excerpt.offsetOf(row);
    return end >= length && hashText(excerpt.stream.slice(end - length, end)) === hash;
  };
  if (oldRow >= excerpt.firstRow && oldRow <= excerpt.endRow && endsAt(oldRow)) return oldRow;
  if (length === 0) return null;
  for (let row = excerpt.endRow; row > excerpt.firstRow; row--) if (endsAt(row)) return row;
  return null;
}
