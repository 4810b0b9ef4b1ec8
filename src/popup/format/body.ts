import { type DiffLineKind, diffLineKind } from '../../client/describe.ts';
import type { EventWithBody } from '../../protocol/types.ts';
import { escapeRegExp } from '../../text/text.ts';
import { type Layout, type StyledLine, span, textRows } from '../terminal/line.ts';
import { paragraph, wrapAnywhere } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import { markdownLayout } from './markdown.ts';

export type BodyFormat = NonNullable<EventWithBody['body_format']> | 'prose';

export interface Document {
  title: StyledLine;
  /** Where and when it is from. */
  origin: StyledLine;
  outcome?: StyledLine;
  /** What is copied. */
  text: string;
  layout: Layout;
}

const DIFF_STYLES: Record<DiffLineKind, string> = {
  added: STYLE.good,
  removed: STYLE.bad,
  header: STYLE.accent,
  context: '',
};

export async function layOut(text: string, format: BodyFormat): Promise<Layout> {
  if (format === 'markdown') return markdownLayout(text);
  if (format === 'prose') return (width) => paragraph(text, width);
  const rows = textRows(text).map((row) => [span(row, format === 'diff' ? DIFF_STYLES[diffLineKind(row)] : '')]);
  return (width) => rows.flatMap((row) => wrapAnywhere(row, width));
}

/** Marks each place where the line has the text, whatever its case. */
export function highlight(line: StyledLine, text: string): StyledLine {
  const pattern = new RegExp(`(${escapeRegExp(text)})`, 'iu');
  return line.flatMap((part) =>
    part.text.split(pattern).map((piece, index) => ({ text: piece, style: index % 2 ? STYLE.match : part.style })),
  );
}
