import type { Passage } from '../../protocol/responses.ts';
import { lineWidth, type StyledLine, span, splitAt } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import { faint } from '../widgets/chrome.ts';

/** A matching line, moved left as far as it takes to show the match. */
export function matchLine({ text, match: [start, end] }: Passage, width: number): StyledLine {
  const lead = [span(text.slice(0, start))];
  const match = span(text.slice(start, end), STYLE.match);
  const excess = lineWidth(lead) - Math.max(0, width - lineWidth([match]) - Math.floor(width / 4));
  const shown = excess > 0 ? [...faint('…'), ...splitAt(lead, excess + 1)[1]] : lead;
  return [...shown, match, span(text.slice(end))];
}
