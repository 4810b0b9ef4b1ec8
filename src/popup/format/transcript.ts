import { formatBytes, formatCount } from '../../client/format.ts';
import type { AnalyzeReport, CleanReport, Size } from '../../protocol/editor-reports.ts';
import { fitWidth, type StyledLine, span } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import { faint, strong } from '../widgets/chrome.ts';

const NAME_WIDTH = 26;
const FIGURE_WIDTH = 9;
const WIDEST_BAR = 50;

export function analysisLines(report: AnalyzeReport, width: number): StyledLine[] {
  const { bytes, context_tokens, categories, operations, saving, live_saving, agent_pid } = report;
  const found = operations.filter(({ count }) => count > 0);
  const largest = Math.max(1, ...categories.map((category) => category.bytes));
  const barWidth = Math.min(WIDEST_BAR, width - NAME_WIDTH - FIGURE_WIDTH * 2 - 2);
  const row = (name: string, size: Size, style: string) => [
    ...fitWidth([span(name)], NAME_WIDTH),
    span(figures(formatBytes(size.bytes), formatCount(size.tokens))),
    span(`  ${'▇'.repeat(Math.max(0, Math.min(barWidth, Math.round((size.bytes / largest) * barWidth))))}`, style),
  ];
  const live = agent_pid === null ? '' : ` While the agent runs, ${describeSaving(live_saving)} of that can go.`;
  return [
    strong(`${formatBytes(bytes)} on disk, about ${formatCount(context_tokens)} tokens of context`),
    ...paragraph(
      found.length > 0 ? `Cleaning would save ${describeSaving(saving)}.${live}` : 'Nothing to clean.',
      width,
    ),
    ...(found.length > 0 ? heading('What could go') : []),
    ...found.map(({ count, unit, saving }) => row(`${count} ${unit}`, saving, STYLE.good)),
    ...heading('What fills it'),
    ...categories.map((category) => row(category.name, category, STYLE.accent)),
  ];
}

/** What a clean removes, and what each part of it gives up. */
export function describeClean({ operations, bytes_before, bytes_after }: CleanReport): string {
  const parts = operations
    .filter(({ count }) => count > 0)
    .map(({ count, unit, cost }) => `• ${count} ${unit}. ${cost}`);
  return [`From ${formatBytes(bytes_before)} to ${formatBytes(bytes_after)}:`, ...parts].join('\n');
}

export function describeSaving({ bytes, tokens }: Size): string {
  return tokens > 0 ? `${formatBytes(bytes)} and ${formatCount(tokens)} tokens` : formatBytes(bytes);
}

function heading(title: string): StyledLine[] {
  return [[], faint(title.padEnd(NAME_WIDTH) + figures('size', 'tokens'))];
}

function figures(bytes: string, tokens: string): string {
  return bytes.padStart(FIGURE_WIDTH) + tokens.padStart(FIGURE_WIDTH);
}
