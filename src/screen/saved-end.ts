import { hashText } from '../text/text.ts';
import { type Anchor, mayHaveTrimmed } from './anchor.ts';
import { type Bookmark, bookmarkAt, findBookmark, topBookmarks } from './bookmark.ts';
import type { Excerpt } from './excerpt.ts';

/** Enough to notice a row that was drawn over, and too little to tell what it said. */
const CHECK_DIGITS = 3;

/** Where the reading of a pane stopped, described so that it can be stored: it gives away none of the text. */
export interface SavedEnd {
  address: number;
  bookmark: Bookmark;
  /** For when history has lost its top, or the screen has been drawn over. */
  screen?: { top: Bookmark; rows: [length: number, check: string][]; short: Bookmark[] };
}

export interface FoundEnd {
  /** The address of the excerpt's first row. */
  origin: number;
  /** The address up to which the pane still shows what was read. */
  intactUntil: number;
  /** The screen is the same, but the history above it was erased. It may have been cleared and printed again. */
  isErased?: boolean;
}

/** `rows` are the keys that were read below the anchor. */
export function saveEnd(anchor: Anchor, rows: readonly string[]): SavedEnd {
  return {
    address: rows.reduce((address, key) => address + key.length, anchor.address),
    bookmark: bookmarkAt(anchor, rows),
    screen: {
      top: bookmarkAt(anchor, []),
      rows: rows.map((key) => [key.length, checkOf(key)]),
      short: topBookmarks(anchor, rows),
    },
  };
}

export function findEnd({ address, bookmark, screen }: SavedEnd, excerpt: Excerpt): FoundEnd | null {
  const row = findBookmark(bookmark, excerpt);
  const length = screen?.rows.reduce((sum, [rowLength]) => sum + rowLength, 0) ?? 0;
  // Nothing comes in above a pane's first row, so the same text further down is a copy, as of a prompt's header.
  const isCopy = row !== null && screen?.top.row === 0 && excerpt.offsetOf(row) > length;
  if (row !== null && !isCopy) return { origin: address - excerpt.offsetOf(row), intactUntil: address };
  if (!screen || excerpt.firstRow > 0) return null;
  const topRow = findBookmark(screen.top, excerpt);
  const top = topRow === null ? null : excerpt.offsetOf(topRow);
  const intact = top === null ? 0 : intactLength(screen.rows, excerpt, top);

  for (const short of screen.short) {
    const endRow = findBookmark(short, excerpt);
    const end = endRow === null ? Number.POSITIVE_INFINITY : excerpt.offsetOf(endRow);
    // It is other text that happens to end alike if all of the first bookmark has room above it, or if more of the
    // screen still stands where it was.
    const isSame =
      end < bookmark.length && end >= intact && intactLength(screen.rows, excerpt, end - length) === length;
    if (isSame) return { origin: address - end, intactUntil: address, isErased: !mayHaveTrimmed(excerpt.extent) };
  }

  return top === null ? null : { origin: address - length - top, intactUntil: address - length + intact };
}

/** How much of some rows an excerpt has from an offset on. Rows that would lie above it count as intact. */
function intactLength(rows: [number, string][], { stream }: Excerpt, from: number): number {
  let offset = from;
  for (const [length, check] of rows) {
    if (offset >= 0 && checkOf(stream.slice(offset, offset + length)) !== check) break;
    offset += length;
  }
  return offset - from;
}

function checkOf(key: string): string {
  return hashText(key).slice(-CHECK_DIGITS);
}
