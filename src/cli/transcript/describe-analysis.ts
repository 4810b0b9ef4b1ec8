import { formatBytes } from '../../client/format.ts';
import { sum } from '../../editor/model/collections.ts';
import type { AnalyzeReport, Size } from '../../protocol/editor-reports.ts';
import { columns, grouped } from '../columns.ts';
import { describeSize } from './describe-edits.ts';

const BAR_WIDTH = 18;
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

export function describeAnalysis(report: AnalyzeReport): string[] {
  const { file, bytes, entries, context_tokens, agent_pid } = report;
  return [
    file,
    `${formatBytes(bytes)} in ${grouped(entries)} lines; ${grouped(context_tokens)} tokens of context.`,
    '',
    ...chart(report.categories),
    '',
    ...columns('lrrl', [
      ['LARGEST', 'DISK', 'TOKENS', ''],
      ...report.largest.map((entry) => [`line ${entry.line}`, ...cells(entry), entry.category]),
    ]),
    '',
    ...columns('lrrl', [
      ['WOULD SAVE', 'DISK', 'TOKENS', ''],
      ...report.operations.map(({ name, saving, count, unit }) => [
        name,
        ...cells(saving),
        `${unit}: ${grouped(count)}`,
      ]),
    ]),
    '',
    `clean would save ${describeSize(report.saving)}; clean --live, ${formatBytes(report.live_saving.bytes)}.`,
    ...(agent_pid === null ? [] : [`Claude Code (pid ${agent_pid}) is running this conversation.`]),
  ];
}

function chart(categories: AnalyzeReport['categories']): string[] {
  const bytes = sum(categories, (category) => category.bytes);
  const tokens = sum(categories, (category) => category.tokens);
  const rows = categories.map((size) => [
    size.name,
    formatBytes(size.bytes),
    bar(size.bytes, bytes),
    grouped(size.tokens),
    bar(size.tokens, tokens),
  ]);
  return columns('lrlrl', [['', 'DISK', '', 'TOKENS', '(estimated)'], ...rows]);
}

function bar(part: number, whole: number): string {
  const eighths = part > 0 ? Math.max(1, Math.round((part / whole) * BAR_WIDTH * 8)) : 0;
  return '█'.repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8];
}

function cells({ bytes, tokens }: Size): string[] {
  return [formatBytes(bytes), grouped(tokens)];
}
