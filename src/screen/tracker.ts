import type { Place } from '../log/order.ts';
import { type Anchor, anchorAt, CONTEXT_ROWS } from './anchor.ts';
import { textLeftOf } from './cells.ts';
import { Eras } from './eras.ts';
import type { Excerpt, Located, RowSpan } from './excerpt.ts';
import { type KnownKeys, sharedLength } from './overlap.ts';
import type { Line } from './screen.ts';

/** The address of the first row seen. Older rows count down from it. */
export const FIRST_ADDRESS = 2 ** 44;
/** A pane that grows pulls rows out of history, where they can be drawn over. These many are remembered. */
const TRAIL_ROWS = 5 * CONTEXT_ROWS;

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
  /** At the end of history, where nothing can be drawn over any more. */
  #anchor: Anchor;
  /** The keys of the rows above the anchor, and of those below it that have been handed out. */
  #trail: string[] = [];
  #settled: string[] = [];
  #claimed = -1;

  constructor(
    located: Located,
    readonly eras = new Eras(),
  ) {
    this.#anchor = this.#startAt(located);
  }

  get anchor(): Anchor {
    return this.#anchor;
  }

  /** The place after the last line handed out. */
  get end(): Place {
    return this.eras.placeAt(this.#anchor.address + lengthOf(this.#settled));
  }

  get known(): KnownKeys {
    return { address: this.#anchor.address - lengthOf(this.#trail), history: this.#trail, screen: this.#settled };
  }

  /** Anchors further up, for when the rows above the first one were drawn over. */
  get fallbackAnchors(): Anchor[] {
    const { address, row, extent } = this.#anchor;
    return [2 * CONTEXT_ROWS, 4 * CONTEXT_ROWS]
      .filter((rows) => rows < this.#trail.length)
      .map((rows) => {
        const place = { address: address - lengthOf(this.#trail.slice(-rows)), row: row - rows, extent };
        return anchorAt(place, this.#trail.slice(0, -rows), []);
      });
  }

  /** Notes that an event took its id from this address, so that text drawn over it must start a new era. */
  claim(address: number): void {
    this.#claimed = Math.max(this.#claimed, address);
  }

  /** The screen was wiped. Whatever comes after the last line handed out is not what stood there before. */
  beginEraAtEnd(): void {
    this.#beginEra(this.end.address);
  }

  /** Forgets every address and goes on from the top of an excerpt, in a new era. */
  restart(excerpt: Excerpt): Located {
    const located = { excerpt, origin: FIRST_ADDRESS };
    this.#beginEra(0);
    this.#anchor = this.#startAt(located);
    return located;
  }

  /** Takes an excerpt from `foundRow` on, a row at or above the end of what has been handed out. */
  advance(located: Located, foundRow: number): Advance {
    const { excerpt, origin } = located;
    const addressOf = (row: number): number => origin + excerpt.offsetOf(row);
    const fromRow = this.#backInHistory(located, foundRow);
    const spans = excerpt.linesFrom(fromRow);
    const lastRow = spans.at(-1)?.endRow ?? fromRow;
    const inputSpan = spans.find(({ endRow }) => excerpt.cursor !== null && endRow > excerpt.cursor.row);
    const openRow = inputSpan?.row ?? lastRow;

    const oldEnd = this.end.address;
    const intactUntil = this.#intactUntil(located, addressOf(fromRow));
    // The cursor's line may so far be only the start of the line that stood there.
    const isHalfDrawn = (span: RowSpan): boolean =>
      span === inputSpan && addressOf(span.endRow) < oldEnd && this.#isInsideRow(addressOf(span.endRow));
    const resumeRow = spans.find((span) => addressOf(span.endRow) > intactUntil || isHalfDrawn(span))?.row ?? lastRow;
    const endsTooSoon = !excerpt.cursor && resumeRow === lastRow && addressOf(lastRow) < oldEnd;
    if (endsTooSoon) return { lines: [], rewoundTo: null, input: null };

    const rewoundTo = addressOf(resumeRow) < oldEnd ? addressOf(resumeRow) : null;
    if (rewoundTo !== null && rewoundTo <= this.#claimed) this.#beginEra(rewoundTo);
    const lastInHistory = Math.min(excerpt.extent.historySize, openRow);
    const anchorRow = spans.findLast(({ row }) => row <= lastInHistory)?.row ?? fromRow;
    this.#moveAnchor(located, { fromRow, anchorRow, endRow: Math.max(openRow, resumeRow) });

    const lineOf = ({ row, endRow, ...line }: RowSpan): Line => ({ ...this.eras.placeAt(addressOf(row)), ...line });
    return {
      lines: spans.filter(({ row }) => row >= resumeRow && row < openRow).map(lineOf),
      rewoundTo,
      input: inputSpan ? { ...lineOf(inputSpan), ...caretIn(inputSpan, excerpt) } : null,
    };
  }

  #startAt({ excerpt, origin }: Located): Anchor {
    const row = firstWholeRow(excerpt);
    this.#trail = excerpt.keysBetween(excerpt.firstRow, row);
    this.#settled = [];
    return anchorAt({ address: origin + excerpt.offsetOf(row), row, extent: excerpt.extent }, this.#trail, []);
  }

  #beginEra(address: number): void {
    this.eras.beginAt(address);
    this.#claimed = address - 1;
  }

  /** A pane that has grown shows the anchor's row again. The last line that is still in history takes its place. */
  #backInHistory({ excerpt, origin }: Located, row: number): number {
    if (row <= excerpt.extent.historySize) return row;
    const { address } = this.known;
    const known = excerpt.linesFrom(excerpt.firstRow).filter((span) => origin + excerpt.offsetOf(span.row) >= address);
    return Math.min(row, (known.findLast((span) => span.row <= excerpt.extent.historySize) ?? known[0])?.row ?? row);
  }

  /** The address up to which an excerpt still agrees with what was handed out. */
  #intactUntil({ excerpt, origin }: Located, from: number): number {
    const keys = (from < this.#anchor.address ? [...this.#trail, ...this.#settled] : this.#settled).join('');
    const rest = keys.slice(keys.length - (this.end.address - from));
    return from + sharedLength(rest, excerpt.stream.slice(from - origin));
  }

  /** Whether an address lies in the middle of a row that was handed out. */
  #isInsideRow(address: number): boolean {
    let start = this.end.address;
    for (const key of [...this.#trail, ...this.#settled].reverse()) {
      if (start <= address) return false;
      start -= key.length;
      if (start < address) return true;
    }
    return false;
  }

  #moveAnchor({ excerpt, origin }: Located, rows: { fromRow: number; anchorRow: number; endRow: number }): void {
    const { fromRow, anchorRow, endRow } = rows;
    const { extent } = excerpt;
    const isSameWidth = extent.width === this.#anchor.extent.width;
    const isUnbroken = isSameWidth && origin + excerpt.offsetOf(fromRow) === this.#anchor.address;
    const added = excerpt.keysBetween(Math.max(isUnbroken ? fromRow : 0, anchorRow - TRAIL_ROWS), anchorRow);
    // Cloned, to let the capture go.
    const trail = [...(isUnbroken ? this.#trail : []), ...structuredClone(added)];
    this.#trail = trail.slice(Math.max(0, trail.length - Math.min(TRAIL_ROWS, anchorRow)));
    this.#settled = structuredClone(excerpt.keysBetween(anchorRow, endRow));

    const inputKeys = excerpt.keysBetween(endRow, endRow + 1).map((key) => key.trim());
    const place = { address: origin + excerpt.offsetOf(anchorRow), row: anchorRow, extent };
    this.#anchor = anchorAt(place, this.#trail, this.#settled.length > 0 ? this.#settled : inputKeys);
  }
}

/** The first row of an excerpt that surely starts a line and has its context above it. */
export function firstWholeRow(excerpt: Excerpt): number {
  if (excerpt.firstRow === 0) return 0;
  const wanted = excerpt.firstRow + CONTEXT_ROWS + 1;
  const starts = excerpt.linesFrom(excerpt.firstRow).map(({ row }) => row);
  return (
    starts.find((row) => row >= wanted && row <= excerpt.extent.historySize) ?? Math.min(wanted, excerpt.endRow - 1)
  );
}

function caretIn({ row }: RowSpan, excerpt: Excerpt): Pick<InputLine, 'left' | 'isAtTop'> {
  const { row: cursorRow = row, column = 0 } = excerpt.cursor ?? {};
  const rows = excerpt.rows.slice(row - excerpt.firstRow, cursorRow - excerpt.firstRow + 1).map(({ text }) => text);
  const last = rows.pop() ?? '';
  return { left: rows.join('') + textLeftOf(last, column), isAtTop: row <= excerpt.extent.historySize + 2 };
}

function lengthOf(keys: readonly string[]): number {
  return keys.reduce((length, key) => length + key.length, 0);
}
