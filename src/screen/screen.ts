import type { Place } from '../log/order.ts';
import { textWidth } from '../text/width.ts';

/** What a pane shows at one moment. */
export interface Screen {
  /** Top to bottom, without trailing spaces. */
  rows: string[];
  /** The same rows with their SGR escapes. */
  styled: string[];
  /** Whether each row goes on in the next, where that is known. */
  wraps?: boolean[];
  width: number;
  height: number;
  cursor: { x: number; y: number };
  alternate: boolean;
  title: string;
}

/** A screen's text from one row on, with wrapped rows joined. */
export function linesFrom({ rows, wraps, width }: Screen, firstRow: number): string[] {
  const endOf = (row: string, index: number) =>
    wraps?.[index] ? ' '.repeat(Math.max(0, width - textWidth(row))) : '\n';
  const text = rows.map((row, index) => (index < firstRow ? '' : row + endOf(row, index))).join('');
  return text.trimEnd().split('\n');
}

/** A line of the main screen or its scrollback, with wrapped rows joined. */
export interface Line extends Place {
  text: string;
  /** It ends in `%` or `#` and spaces up to the pane's edge, which is how zsh marks output that has no newline. */
  isPadded?: true;
}

/** Something on screen that waits for the user. */
export interface Dialog {
  kind: 'confirm' | 'password' | 'menu' | 'input';
  /** The question together with what it is about, such as the command to approve. */
  text: string;
  options: string[];
  /** The highlighted option, in a menu that has one. */
  selected: number | null;
  /** For each option, the tmux key names that choose it from the state the dialog is in now. */
  keys: string[][];
}
