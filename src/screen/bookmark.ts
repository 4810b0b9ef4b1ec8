import { hashText } from '../text/text.ts';
import type { Anchor } from './anchor.ts';
import type { Excerpt } from './excerpt.ts';

const MAX_KEYS = 2000;
/** For when tmux has dropped most of what a bookmark stands on. So little text only counts at the top of history. */
const SHORT_KEYS = [300, 40];
const TOP_ROWS = 150;

/** A place in scrollback, described so that it can be stored: it gives away none of the text. */
export interface Bookmark {
  row: number;
  length: number;
  hash: string;
  /** The place is this many lines below the hashed keys. */
  linesBelow?: number;
  /** The keys only count above this row. */
  maxRow?: number;
}

/** The end of the rows that follow an anchor. */
export function bookmarkAt({ before, row }: Anchor, below: readonly string[], maxKeys = MAX_KEYS): Bookmark {
  const keys = (before + below.join('')).slice(-maxKeys);
  return { row: row + below.length, length: keys.length, hash: hashText(keys) };
}

/** The same place in several ways, the most exact first, so that it can still be found after a redraw or a trim. */
export function lastingBookmarks(anchor: Anchor, below: readonly string[]): Bookmark[] {
  return [
    bookmarkAt(anchor, below),
    { ...bookmarkAt(anchor, []), linesBelow: below.length },
    ...topBookmarks(anchor, below),
  ];
}

export function topBookmarks(anchor: Anchor, below: readonly string[]): Bookmark[] {
  return SHORT_KEYS.map((maxKeys) => ({ ...bookmarkAt(anchor, below, maxKeys), maxRow: TOP_ROWS }));
}

/** The row of a bookmark: by its old row if that still fits, or else by the lowest that does. */
export function findBookmark(bookmark: Bookmark, excerpt: Excerpt): number | null {
  const row = findKeys(bookmark, excerpt);
  if (row === null || !bookmark.linesBelow) return row;
  return excerpt.linesFrom(row)[bookmark.linesBelow]?.row ?? excerpt.endRow;
}

function findKeys({ row: oldRow, length, hash, maxRow }: Bookmark, excerpt: Excerpt): number | null {
  const lowest = Math.min(excerpt.endRow, maxRow ?? excerpt.endRow);
  const endsAt = (row: number): boolean => {
    const end = excerpt.offsetOf(row);
    return end >= length && hashText(excerpt.stream.slice(end - length, end)) === hash;
  };
  if (oldRow >= excerpt.firstRow && oldRow <= lowest && endsAt(oldRow)) return oldRow;
  if (length === 0) return null;
  for (let row = lowest; row > excerpt.firstRow; row--) if (endsAt(row)) return row;
  return null;
}
