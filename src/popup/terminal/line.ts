import { plainText } from '../../text/text.ts';
import { isSimple, takeWidth, textWidth } from '../../text/width.ts';

const TAB_STOP = 8;

export interface Span {
  readonly text: string;
  /** SGR parameters, such as `1;31`. */
  readonly style: string;
  readonly onClick?: () => void;
}

export type StyledLine = Span[];

export interface ScreenSize {
  width: number;
  height: number;
}

/** The one way for text to reach the screen, so nothing that a pane printed can steer the terminal. */
export function span(text: string, ...styles: string[]): Span {
  const safe = isSimple(text) ? text : plainText(text).replace(/[\t\n\u2028\u2029]/g, ' ');
  return { text: safe, style: styles.filter(Boolean).join(';') };
}

export function spaces(count: number): Span {
  return { text: ' '.repeat(Math.max(0, count)), style: '' };
}

/** The rows of a text, with tabs expanded. */
export function textRows(text: string): string[] {
  return plainText(text).split('\n').map(expandTabs);
}

function expandTabs(row: string): string {
  return row.replace(/([^\t]*)\t|[^\t]+$/g, (rest, before?: string) =>
    before === undefined ? rest : before + ' '.repeat(TAB_STOP - (textWidth(before) % TAB_STOP)),
  );
}

export function lineWidth(line: StyledLine): number {
  return line.reduce((width, { text }) => width + textWidth(text), 0);
}

export function restyle(line: StyledLine, style: string): StyledLine {
  return line.map((part) => ({ ...part, style: [style, part.style].filter(Boolean).join(';') }));
}

export function clickable(line: StyledLine, onClick: () => void): StyledLine {
  return line.map((part) => ({ onClick, ...part }));
}

/** Splits a line after at most `width` cells. A wide character that would straddle the cut goes to the tail. */
export function splitAt(line: StyledLine, width: number): [head: StyledLine, tail: StyledLine] {
  let room = width;
  for (const [index, part] of line.entries()) {
    const text = takeWidth(part.text, room);
    if (text.length < part.text.length) {
      const rest = { ...part, text: part.text.slice(text.length) };
      return [
        [...line.slice(0, index), { ...part, text }],
        [rest, ...line.slice(index + 1)],
      ];
    }
    room -= textWidth(text);
  }
  return [line, []];
}

/** Cuts a line that is too long, and ends it with an ellipsis. */
export function truncate(line: StyledLine, width: number): StyledLine {
  if (width < 1) return [];
  if (splitAt(line, width)[1].length === 0) return line;
  const [head] = splitAt(line, width - 1);
  return [...head, { text: '…', style: head.at(-1)?.style ?? '' }];
}

/** Cuts or pads a line to exactly `width` cells. */
export function fitWidth(line: StyledLine, width: number): StyledLine {
  const room = width - lineWidth(line);
  if (room >= 0) return [...line, spaces(room)];
  const cut = truncate(line, width);
  return [...cut, spaces(width - lineWidth(cut))];
}

/** Sets `right` against the right edge. Where both do not fit, `left` gives way first, down to half the width. */
export function spread(left: StyledLine, right: StyledLine, width: number): StyledLine {
  const end = truncate(right, Math.max(width - lineWidth(left) - 2, Math.floor(width / 2)));
  const taken = lineWidth(end);
  return taken === 0 ? fitWidth(left, width) : [...fitWidth(left, width - taken - 2), spaces(2), ...end];
}

export function joinLines(parts: StyledLine[], separator: Span): StyledLine {
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index > 0 ? [separator, ...part] : part));
}

/** Cuts or pads a list of lines to exactly `height`. */
export function fitHeight(lines: StyledLine[], height: number): StyledLine[] {
  return Array.from({ length: Math.max(0, height) }, (_, row) => lines[row] ?? []);
}

/** Puts `first` before the first line, and as many spaces before the others. */
export function hang(first: StyledLine, lines: StyledLine[]): StyledLine[] {
  const indent = spaces(lineWidth(first));
  return lines.map((line, row) => (row === 0 ? [...first, ...line] : [indent, ...line]));
}

export function spanAt(line: StyledLine, column: number): Span | undefined {
  return splitAt(line, column)[1][0];
}

/** Text that can be laid out at any width. */
export type Layout = (width: number) => StyledLine[];
