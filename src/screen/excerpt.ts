/**
 * tmux counts no lines, so a line is addressed by content. A row's key is its text without whitespace (a newline, for a
 * blank line), and an address is an offset into all the keys laid end to end. Rewrapping moves rows but not addresses.
 */

import { textWidth } from '../text/width.ts';

/** A longer line is handed on in pieces, so that no line outgrows an excerpt. */
const MAX_ROWS_PER_LINE = 100;
const PADDED_MARK = /[%#] {2,}$/;

export interface CapturedRow {
  text: string;
  /** The line goes on in the next row. */
  wraps: boolean;
}

/** The state of a pane's scrollback at the moment of a capture. */
export interface Extent {
  width: number;
  height: number;
  historySize: number;
  historyLimit: number;
  /** The key of row 0. It changes when tmux trims or clears the history. */
  oldestKey: string;
}

export interface RowSpan {
  text: string;
  /** Rows are numbered from the oldest in history; `endRow` is exclusive. */
  row: number;
  endRow: number;
  isPadded?: true;
}

/** A run of rows from the main screen and its scrollback. */
export class Excerpt {
  readonly keys: string[];
  readonly stream: string;
  readonly #offsets = [0];

  constructor(
    readonly extent: Extent,
    readonly firstRow: number,
    readonly rows: readonly CapturedRow[],
    /** Null when the excerpt stops short of the screen. */
    readonly cursor: { row: number; column: number } | null,
  ) {
    this.keys = keysOf(rows);
    this.stream = this.keys.join('');
    let offset = 0;
    for (const key of this.keys) {
      offset += key.length;
      this.#offsets.push(offset);
    }
  }

  get endRow(): number {
    return this.firstRow + this.rows.length;
  }

  /** Where a row starts in `stream`. */
  offsetOf(row: number): number {
    return this.#offsets[row - this.firstRow] ?? this.stream.length;
  }

  keysBetween(fromRow: number, toRow: number): string[] {
    return this.keys.slice(Math.max(0, fromRow - this.firstRow), toRow - this.firstRow);
  }

  /** Joins wrapped rows from `fromRow` on. A last line that the excerpt cuts short is left out. */
  linesFrom(fromRow: number): RowSpan[] {
    const lines: RowSpan[] = [];
    let text = '';
    let row = fromRow;
    for (const [index, { text: piece, wraps }] of this.rows.slice(fromRow - this.firstRow).entries()) {
      const endRow = fromRow + index + 1;
      const isLast = endRow === this.endRow;
      text += piece;
      if (isLast ? !this.cursor : wraps && endRow - row < MAX_ROWS_PER_LINE) continue;
      const isPadded = PADDED_MARK.test(piece) && textWidth(piece) === this.extent.width;
      lines.push({ text: text.trimEnd(), row, endRow, ...(isPadded && { isPadded }) });
      text = '';
      row = endRow;
    }
    return lines;
  }
}

/** An excerpt whose place in the pane's history is known. */
export interface Located {
  excerpt: Excerpt;
  /** The address of its first row. */
  origin: number;
}

export function keyOf(text: string): string {
  return text.replace(/\s+/g, '');
}

/** Lines up a capture by rows with the same capture by joined lines, to learn which rows wrap. */
export function alignRows(rows: readonly string[], joined: readonly string[]): CapturedRow[] {
  let line = 0;
  let taken = 0;
  return rows.map((text) => {
    taken += text.length;
    const wraps = taken < (joined[line]?.length ?? 0);
    if (!wraps) {
      line++;
      taken = 0;
    }
    return { text, wraps };
  });
}

function keysOf(rows: readonly CapturedRow[]): string[] {
  let isBlankSoFar = true;
  return rows.map(({ text, wraps }) => {
    const key = keyOf(text);
    const endsBlankLine = isBlankSoFar && key === '' && !wraps;
    isBlankSoFar = wraps ? isBlankSoFar && key === '' : true;
    return endsBlankLine ? '\n' : key;
  });
}
