import type { MarkedToken, Token, Tokens } from 'marked';
import { lexMarkdown } from '../../client/markdown.ts';
import type { Layout } from '../terminal/line.ts';
import {
  fitWidth,
  hang,
  joinLines,
  lineWidth,
  restyle,
  type StyledLine,
  spaces,
  span,
  textRows,
} from '../terminal/line.ts';
import { paragraph, wrapAnywhere, wrapWords } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import { faint, rule } from '../widgets/chrome.ts';

const LINE_BREAK = spaces(1);
const COLUMN_GAP = span(' │ ', STYLE.faint);
const INLINE_STYLES = { strong: STYLE.strong, em: STYLE.emphasis, del: STYLE.struck };

export async function markdownLayout(source: string): Promise<Layout> {
  // Imported late, since loading the parser would slow every opening of the popup.
  const [marked, { decodeHTMLStrict }] = await Promise.all([import('marked'), import('entities/decode')]);
  const tokens = lexMarkdown(source, { marked, decode: decodeHTMLStrict });
  return (width) => blocks(tokens, width, true);
}

function blocks(tokens: Token[], width: number, isSpaced: boolean): StyledLine[] {
  const parts = tokens.map((token) => block(token as MarkedToken, width)).filter((lines) => lines.length > 0);
  return parts.flatMap((lines, index) => (isSpaced && index > 0 ? [[], ...lines] : lines));
}

function block(token: MarkedToken, width: number): StyledLine[] {
  switch (token.type) {
    case 'heading':
      return flow(token.tokens, width).map((line) => restyle(line, `${STYLE.strong};${STYLE.underline}`));
    case 'paragraph':
    case 'text':
      return flow(token.tokens ?? [token], width);
    case 'code':
      return textRows(token.text).flatMap((row) => barred(wrapAnywhere([span(row)], width - 2), '│'));
    case 'blockquote':
      return barred(blocks(token.tokens, width - 2, true), '┃');
    case 'list':
      return token.items.flatMap((item, index) => listItem(item, token.ordered && Number(token.start) + index, width));
    case 'table':
      return table(token, width);
    case 'hr':
      return [rule(width)];
    case 'space':
    case 'def':
    case 'checkbox':
      return [];
    default:
      return paragraph(token.raw.trimEnd(), width);
  }
}

function barred(lines: StyledLine[], bar: string): StyledLine[] {
  return lines.map((line) => [...faint(`${bar} `), ...line]);
}

function listItem(
  { tokens, task, checked, loose }: Tokens.ListItem,
  number: number | false,
  width: number,
): StyledLine[] {
  const box = checked ? '[x] ' : '[ ] ';
  const bullet = `${number === false ? '•' : `${number}.`} ${task ? box : ''}`;
  return hang(faint(bullet), blocks(tokens, width - bullet.length, loose));
}

function table({ header, rows }: Tokens.Table, width: number): StyledLine[] {
  const titles = header.map(({ tokens }) => restyle(inline(tokens), STYLE.strong));
  const cells = [titles, ...rows.map((row) => row.map(({ tokens }) => inline(tokens)))];
  const natural = titles.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, lineWidth(row[column] ?? [])), 1),
  );
  const widths = shrink(natural, width - (titles.length - 1) * lineWidth([COLUMN_GAP]));
  const [head = [], ...body] = cells.map((row) => tableRow(row, widths));
  return [...head, faint(widths.map((columnWidth) => '─'.repeat(columnWidth)).join('─┼─')), ...body.flat()];
}

/** Narrows the widest columns until all fit, or none can give more. */
function shrink(widths: number[], room: number): number[] {
  const capped = (cap: number) => widths.map((width) => Math.min(width, cap));
  let cap = room;
  while (cap > 4 && capped(cap).reduce((sum, width) => sum + width, 0) > room) cap--;
  return capped(Math.max(cap, 4));
}

function tableRow(cells: StyledLine[], widths: number[]): StyledLine[] {
  const wrapped = widths.map((width, column) => wrapWords(cells[column] ?? [], width));
  return Array.from({ length: Math.max(...wrapped.map((lines) => lines.length)) }, (_, row) =>
    joinLines(
      widths.map((width, column) => fitWidth(wrapped[column]?.[row] ?? [], width)),
      COLUMN_GAP,
    ),
  );
}

function flow(tokens: Token[], width: number): StyledLine[] {
  const lines: StyledLine[] = [[]];
  for (const part of inline(tokens)) {
    if (part === LINE_BREAK) lines.push([]);
    else lines.at(-1)?.push(part);
  }
  return lines.flatMap((line) => wrapWords(line, width));
}

function inline(tokens: Token[]): StyledLine {
  return (tokens as MarkedToken[]).flatMap((token): StyledLine => {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del':
        return restyle(inline(token.tokens), INLINE_STYLES[token.type]);
      case 'codespan':
        return [span(token.text, STYLE.accent)];
      case 'link':
      case 'image':
        return [
          ...restyle(inline(token.tokens), STYLE.underline),
          ...faint(token.text === token.href ? '' : ` (${token.href})`),
        ];
      case 'br':
        return [LINE_BREAK];
      case 'checkbox':
        return [];
      default:
        return [span('text' in token ? token.text : token.raw)];
    }
  });
}
