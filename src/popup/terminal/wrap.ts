import { textWidth } from '../../text/width.ts';
import { type Span, type StyledLine, span, splitAt, textRows, truncate } from './line.ts';

// Wider than any one character, so that every row takes something.
const NARROWEST = 4;

/** Breaks a line at the edge, as a terminal does. */
export function wrapAnywhere(line: StyledLine, width: number): StyledLine[] {
  return breakUp(line, Math.max(width, NARROWEST), splitAt);
}

/** Breaks a line between words where it can. */
export function wrapWords(line: StyledLine, width: number): StyledLine[] {
  return breakUp(line, Math.max(width, NARROWEST), splitAtSpace);
}

export function paragraph(text: string, width: number, style = ''): StyledLine[] {
  return textRows(text).flatMap((row) => wrapWords([span(row, style)], width));
}

/** Keeps the first `most` lines, and ends them with an ellipsis if there were more. */
export function clampLines(lines: StyledLine[], most: number, width: number): StyledLine[] {
  if (lines.length <= most) return lines;
  const last = lines[most - 1] ?? [];
  return [...lines.slice(0, most - 1), truncate([...last, span(' …', last.at(-1)?.style ?? '')], width)];
}

/** Takes only a row's worth of spans at a time, so that the cost of a long paragraph grows with its length alone. */
function breakUp(line: StyledLine, width: number, split: typeof splitAt): StyledLine[] {
  const waiting = line.filter(hasText).reverse();
  const rows: StyledLine[] = [];
  let rest: StyledLine = [];
  do {
    const [head, tail] = split([...rest, ...waiting.splice(-Math.max(1, width + 2 - rest.length)).reverse()], width);
    rows.push(head);
    // Only a letter under a pile of spacing marks is wider than a row.
    rest = head.some(hasText) ? tail.filter(hasText) : [];
  } while (rest.length + waiting.length > 0);
  return rows;
}

function hasText({ text }: Span): boolean {
  return text !== '';
}

function splitAtSpace(line: StyledLine, width: number): [StyledLine, StyledLine] {
  const atEdge = splitAt(line, width);
  if (atEdge[1].length === 0) return atEdge;
  const reach = splitAt(line, width + 1)[0].map(({ text }) => text);
  const words = reach.join('').replace(/ [^ ]*$|^[^ ]*$/, '');
  const column = textWidth(words);
  // A long path, or CJK text, is better broken than left to start a new row.
  if (column < width / 2) return atEdge;
  return [splitAt(line, column)[0], splitAt(line, column + 1)[1]];
}
