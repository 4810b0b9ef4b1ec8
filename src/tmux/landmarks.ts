import type { Screen } from '../screen/screen.ts';

/** tmux takes a command of about 16 KB, and a row's pattern may hold three bytes for each column. */
const MAX_BYTES = 8000;

/** Parts of a screen that must not have changed when a key arrives. */
export interface Landmarks {
  screen: Screen;
  /** By their numbers. Where there are too many, the lowest count. */
  rows: number[];
  cursor: ('x' | 'y')[];
}

/** A tmux format that is true while the pane shows the landmarks. */
export function landmarksFormat({ screen, rows, cursor }: Landmarks): string {
  const asked = cursor.map((axis) => `#{cursor_${axis}}`);
  const expected = cursor.map((axis) => screen.cursor[axis]);
  const patterns = new Set(rows.toReversed().map((row) => patternOf(screen.rows[row] ?? '')));
  let bytes = 0;
  for (const pattern of patterns) {
    bytes += Buffer.byteLength(pattern) + 12;
    if (bytes > MAX_BYTES) break;
    // This gives the first row that matches, counted from 1.
    asked.push(`#{C/r:${pattern}}`);
    const regExp = new RegExp(pattern, 'u');
    expected.push(screen.rows.findIndex((row) => regExp.test(row)) + 1);
  }
  return `#{==:${asked.join('-')},${expected.join('-')}}`;
}

/** Punctuation matches any character, so nothing of a row means anything to a format or to a pattern. */
function patternOf(row: string): string {
  const literal = row.replace(/[!-/:-@[-`{-~]/g, '.').replace(/([^!-~])\1+/gu, '($1)+');
  return `^${literal}[^!-~]*$`;
}
