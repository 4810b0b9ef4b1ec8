import type { Place } from '../log/order.ts';
import { detached } from '../log/text.ts';
import { type Anchor, anchorAt, CONTEXT_ROWS } from './anchor.ts';
import { type Bookmark, bookmarkAfter } from './bookmark.ts';
import { textLeftOf } from './cells.ts';
import { Eras } from './eras.ts';
import type { Excerpt, Located, RowSpan } from './excerpt.ts';
import type { Line } from './screen.ts';

/** The address of the first row seen. Older rows count down from it. */
export const FIRST_ADDRESS = 2 ** 44;
/** A pane that grows pulls rows out of history, where they can be drawn over. These many are remembered. */
const TRAIL_ROWS = 5 * CONTEXT_ROWS;
const BOOKMARK_KEYS = 2000;

/** The line that the cursor is on. It is still being written. */
export interface InputLine extends Line {
  /** The text left of the cursor, trailing spaces included. */
  left: string;
  isAtTop: boolean;
}

export interface Advance {
  /** Lines above the cursor that have not been handed out before. */
  lines: Line[];
  /** Lines handed out earlier were drawn over from this address on; `lines` starts there. */
  rewoundTo: number | null;
  /** Null until the tracker has caught up with the screen. */
  input: InputLine | null;
}

/** Hands out each line of a pane once, from excerpts that overlap. */
export class Tracker {
  eras = new Eras();
  #anchor: Anchor;
  #trail: string[] = [];
  /** The keys from the anchor to the end of what has been handed out. */
  #settled = '';
  #endRow = 0;
  #claimed = -1;

  constructor(located: Located) {
    this.#anchor = this.#startAt(located, firstWholeRow(located.excerpt));
  }

  get anchor(): Anchor {
    return this.#anchor;
  }

  /** The place after the last line handed out. */
  get end(): Place {
    return this.eras.placeAt(this.#anchor.address + this.#settled.length);
  }

  /** Anchors further up, for when the rows above the first one were drawn over. */
  get fallbackAnchors(): Anchor[] {
    const { address, row, extent } = this.#anchor;
    return [2 * CONTEXT_ROWS, 4 * CONTEXT_ROWS]
      .filter((rows) => rows < this.#trail.length)
      .map((rows) => {
        const place = { address: address - this.#trail.slice(-rows).join('').length, row: row - rows, extent };
        return anchorAt(place, this.#trail.slice(0, -rows), []);
      });
  }

  /** Bookmarks at the end of what was handed out, and at the end of history in case the screen is drawn over. */
  get bookmarks(): [Bookmark, Bookmark] {
    const { before, row } = this.#anchor;
    return [
      bookmarkAfter((before + this.#settled).slice(-BOOKMARK_KEYS), this.#endRow),
      bookmarkAfter(before.slice(-BOOKMARK_KEYS), row),
    ];
  }

  /** Notes that an event took its id from this address, so that text drawn over it must start a new era. */
  claim(address: number): void {
    this.#claimed = Math.max(this.#claimed, address);
  }

  /** Forgets every address and goes on from the top of an excerpt, in a new era. */
  restart(excerpt: Excerpt): Located {
    const located = { excerpt, origin: FIRST_ADDRESS };
    this.#beginEra(0);
    this.#anchor = this.#startAt(located, firstWholeRow(excerpt));
    return located;
  }

  /**
   * For a history that has lost its top: where its oldest row lies in what was handed out, if it does.
   * `isWhole` says that everything from there on is still the same.
   */
  overlap(excerpt: Excerpt): { origin: number; isWhole: boolean } | null {
    const known = this.#known();
    const [firstKey = ''] = excerpt.keys;
    if (firstKey === '') return null;
    for (let at = known.keys.indexOf(firstKey); at !== -1; at = known.keys.indexOf(firstKey, at + 1)) {
      const rest = known.keys.slice(at);
      const shared = sharedLength(rest, excerpt.stream);
      const isAll = shared === rest.length && endsRow(excerpt, shared);
      const isMost = shared > rest.length / 2 && shared >= excerpt.offsetOf(2) && shared < rest.length;
      const isEnough = shared >= excerpt.offsetOf(3) || rest.length >= this.#settled.length;
      if (isAll || isMost) return { origin: known.address + at, isWhole: isAll && isEnough };
    }
    return null;
  }

  /** Takes an excerpt from `fromRow` on, a row at or above the end of what has been handed out. */
  advance({ excerpt, origin }: Located, fromRow: number): Advance {
    const addressOf = (row: number): number => origin + excerpt.offsetOf(row);
    const spans = excerpt.linesFrom(fromRow);
    const cursorRow = excerpt.cursor?.row ?? Number.POSITIVE_INFINITY;
    const inputSpan = spans.find(({ endRow }) => endRow > cursorRow);
    const openRow = inputSpan?.row ?? spans.at(-1)?.endRow ?? fromRow;

    const oldEnd = this.end.address;
    const intactUntil = this.#intactUntil({ excerpt, origin }, addressOf(fromRow));
    const isCutShort = !excerpt.cursor && intactUntil >= addressOf(openRow);
    const resumeRow =
      spans.find(({ endRow }) => addressOf(endRow) > intactUntil)?.row ?? spans.at(-1)?.endRow ?? fromRow;
    const rewoundTo = addressOf(resumeRow) < oldEnd && !isCutShort ? addressOf(resumeRow) : null;
    if (rewoundTo !== null && rewoundTo <= this.#claimed) this.#beginEra(rewoundTo);

    const lineOf = ({ row, text }: RowSpan): Line => ({ ...this.eras.placeAt(addressOf(row)), text });
    const lines = spans.filter(({ row }) => row >= resumeRow && row < openRow).map(lineOf);
    if (!isCutShort || addressOf(openRow) >= oldEnd) {
      const lastInHistory = Math.min(excerpt.extent.historySize, openRow);
      const anchorRow = spans.findLast(({ row }) => row <= lastInHistory)?.row ?? fromRow;
      this.#moveAnchor({ excerpt, origin }, { fromRow, anchorRow, endRow: Math.max(openRow, resumeRow) });
    }
    return {
      lines,
      rewoundTo,
      input: inputSpan ? { ...lineOf(inputSpan), ...caretIn(inputSpan, excerpt) } : null,
    };
  }

  #startAt({ excerpt, origin }: Located, row: number): Anchor {
    this.#trail = excerpt.keysBetween(excerpt.firstRow, row);
    this.#settled = '';
    this.#endRow = row;
    return anchorAt({ address: origin + excerpt.offsetOf(row), row, extent: excerpt.extent }, this.#trail, []);
  }

  #beginEra(address: number): void {
    this.eras.beginAt(address);
    this.#claimed = -1;
  }

  #known(): { address: number; keys: string } {
    const trail = this.#trail.join('');
    return { address: this.#anchor.address - trail.length, keys: trail + this.#settled };
  }

  /** The address up to which an excerpt still agrees with what was handed out. */
  #intactUntil({ excerpt, origin }: Located, from: number): number {
    const { address } = this.#anchor;
    const known = from >= address ? { address, keys: this.#settled } : this.#known();
    return from + sharedLength(known.keys.slice(from - known.address), excerpt.stream.slice(from - origin));
  }

  #moveAnchor({ excerpt, origin }: Located, rows: { fromRow: number; anchorRow: number; endRow: number }): void {
    const { fromRow, anchorRow, endRow } = rows;
    const { extent } = excerpt;
    const isUnbroken =
      origin + excerpt.offsetOf(fromRow) === this.#anchor.address && extent.width === this.#anchor.extent.width;
    const added = excerpt
      .keysBetween(Math.max(isUnbroken ? fromRow : 0, anchorRow - TRAIL_ROWS), anchorRow)
      .map(detached);
    // No more keys than there are rows: the history may just have been cleared.
    const kept = Math.min(TRAIL_ROWS, anchorRow);
    this.#trail = kept === 0 ? [] : [...(isUnbroken ? this.#trail : []), ...added].slice(-kept);

    const settled = excerpt.keysBetween(anchorRow, endRow);
    this.#settled = detached(settled.join(''));
    this.#endRow = endRow;
    const after = settled.length > 0 ? settled : excerpt.keysBetween(endRow, endRow + 1).map((key) => key.trim());
    this.#anchor = anchorAt(
      { address: origin + excerpt.offsetOf(anchorRow), row: anchorRow, extent },
      this.#trail,
      after,
    );
  }
}

/** The first row of an excerpt that surely starts a line and has its context above it. */
export function firstWholeRow(excerpt: Excerpt): number {
  if (excerpt.firstRow === 0) return 0;
  const wanted = excerpt.firstRow + CONTEXT_ROWS + 1;
  return (
    excerpt.linesFrom(excerpt.firstRow).find(({ row }) => row >= wanted)?.row ?? Math.min(wanted, excerpt.endRow - 1)
  );
}

function caretIn({ row }: RowSpan, excerpt: Excerpt): Pick<InputLine, 'left' | 'isAtTop'> {
  const { row: cursorRow = row, column = 0 } = excerpt.cursor ?? {};
  const rows = excerpt.rows.slice(row - excerpt.firstRow, cursorRow - excerpt.firstRow + 1).map(({ text }) => text);
  const last = rows.pop() ?? '';
  return { left: rows.join('') + textLeftOf(last, column), isAtTop: row <= excerpt.extent.historySize + 2 };
}

function sharedLength(left: string, right: string): number {
  if (right.startsWith(left)) return left.length;
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return length;
}

function endsRow(excerpt: Excerpt, offset: number): boolean {
  return excerpt.rows.some((_, index) => excerpt.offsetOf(excerpt.firstRow + index + 1) === offset);
}
