import { joinLines, lineWidth, type StyledLine, spaces, span, spread, truncate } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';

/** A horizontal line, with a label near either end. The one on the right gives way first. */
export function rule(
  width: number,
  left: StyledLine = [],
  right: StyledLine = [],
  style: string = STYLE.faint,
): StyledLine {
  const start = left.length > 0 ? truncate([span('─ ', style), ...left, spaces(1)], width) : [];
  const label = truncate(right, width - lineWidth(start) - 3);
  const end = label.length > 0 ? [spaces(1), ...label, span(' ─', style)] : [];
  return [...start, span('─'.repeat(Math.max(0, width - lineWidth(start) - lineWidth(end))), style), ...end];
}

export function titleBar(left: StyledLine, right: StyledLine, width: number): StyledLine {
  return [spaces(1), ...spread(left, right, width - 2)];
}

/** Indents lines by the one cell that every view keeps clear at its edges. */
export function inset(lines: StyledLine[]): StyledLine[] {
  return lines.map((line) => [spaces(1), ...line]);
}

/** What a view says in place of its content. */
export function placeholder(text: string, width: number, style: string = STYLE.faint): StyledLine[] {
  return [[], ...inset(paragraph(text, width - 2, style))];
}

export function dotted(...parts: StyledLine[]): StyledLine {
  return joinLines(parts, span(' · ', STYLE.faint));
}

export function faint(text: string): StyledLine {
  return text ? [span(text, STYLE.faint)] : [];
}

export function strong(text: string): StyledLine {
  return [span(text, STYLE.strong)];
}
