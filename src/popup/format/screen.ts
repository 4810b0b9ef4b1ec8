import { type Colour, type Style, spansOf } from '../../text/sgr.ts';
import { type StyledLine, span, splitAt } from '../terminal/line.ts';
import { wrapAnywhere } from '../terminal/wrap.ts';

const PADDING_OR_BORDER = /^[\s─-▟]*$/;
const ATTRIBUTES = { bold: 1, dim: 2, italic: 3, underline: 4, inverse: 7, hidden: 8, strike: 9 };

/** A captured screen in its own colours. They are parsed and written anew, so no other escape gets through. */
export function styledLines(rows: string[]): StyledLine[] {
  return spansOf(rows).map((spans) => spans.map(({ text, style }) => span(text, ...parametersOf(style))));
}

function parametersOf(style: Style): string[] {
  const attributes = Object.entries(ATTRIBUTES).filter(([name]) => style[name as keyof Style]);
  return [...attributes.map(([, code]) => String(code)), colour(style.foreground, 30), colour(style.background, 40)];
}

function colour(value: Colour | undefined, base: 30 | 40): string {
  if (value === undefined) return '';
  if (typeof value === 'number') return value < 8 ? String(base + value) : `${base + 8};5;${value}`;
  return [base + 8, 2, ...Buffer.from(value.slice(1), 'hex')].join(';');
}

/** A row is not wrapped for the sake of padding or a border, which full-screen programs draw to the very edge. */
export function wrapRow(line: StyledLine, width: number): StyledLine[] {
  const [head, tail] = splitAt(line, width);
  return tail.every(({ text }) => PADDING_OR_BORDER.test(text)) ? [head] : wrapAnywhere(line, width);
}
