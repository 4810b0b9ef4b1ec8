import { formatBytes } from '../../client/format.ts';
import type {
  CleanReport,
  DeleteReport,
  DiagnoseReport,
  Effect,
  Fault,
  RepairReport,
  Size,
  UndoReport,
  WriteReport,
} from '../../protocol/editor-reports.ts';
import { plural } from '../../text/text.ts';
import { columns, grouped } from '../columns.ts';

export function describeClean(report: CleanReport): string[] {
  const active = report.operations.filter(({ count }) => count > 0);
  if (active.length === 0) return ['Nothing to clean.', ...describeWrite(report)];
  const rows = active.map(({ name, count, bytes_before, bytes_after, saving }) => [
    name,
    grouped(count),
    formatBytes(bytes_before),
    formatBytes(bytes_after),
    grouped(saving.tokens),
  ]);
  const isLive = report.written && report.agent_pid !== null;
  return [
    ...columns('lrrrr', [['', 'FOUND', 'BEFORE', 'AFTER', 'TOKENS SAVED'], ...rows]),
    '',
    ...columns(
      'll',
      active.map(({ name, cost }) => [name, cost]),
    ),
    '',
    describeEffect(report),
    ...(isLive ? ['The running agent keeps its context as it is until the conversation is resumed.'] : []),
    ...describeWrite(report),
  ];
}

export function describeDelete(report: DeleteReport): string[] {
  return [
    `Lines, with the other half of each tool call: ${report.lines.join(', ')}`,
    describeEffect(report),
    ...describeWrite(report),
  ];
}

export function describeDiagnosis({ faults }: DiagnoseReport): string[] {
  if (faults.length === 0) return ['No faults.'];
  const mendable = faults.filter(({ fix }) => fix).length;
  return [...faults.flatMap(describeFault), '', `${plural(faults.length, 'fault')}; repair would mend ${mendable}.`];
}

export function describeRepair(report: RepairReport): string[] {
  if (report.faults.length === 0) return ['No faults.', ...describeWrite(report)];
  return [...report.faults.flatMap(describeFault), '', describeEffect(report), ...describeWrite(report)];
}

export function describeUndo(report: UndoReport): string[] {
  const { dry_run, restored, kept_lines, bytes_before, bytes_after } = report;
  return [
    `${dry_run ? 'Would restore' : 'Restored'} ${restored}`,
    `${formatBytes(bytes_before)} → ${formatBytes(bytes_after)}, keeping ${plural(kept_lines, 'line')} appended since.`,
    ...describeWrite(report),
  ];
}

export function describeSize({ bytes, tokens }: Size): string {
  return `${formatBytes(bytes)} and about ${grouped(tokens)} tokens`;
}

function describeFault({ line, kind, message, fix }: Fault): string[] {
  return [`line ${line}: ${kind}: ${message}`, `  Fix: ${fix ?? 'None that is safe.'}`];
}

function describeEffect(effect: Effect): string {
  const { bytes_before, bytes_after, entries_removed, entries_changed, parents_repaired, saving } = effect;
  const sizes = `${formatBytes(bytes_before)} → ${formatBytes(bytes_after)}, about ${grouped(Math.abs(saving.tokens))} tokens ${saving.tokens < 0 ? 'added' : 'saved'}`;
  return `${sizes}.\n${plural(entries_removed, 'line')} removed, ${entries_changed} changed, ${plural(parents_repaired, 'parent')} repaired.`;
}

function describeWrite({ dry_run, backup, late_lines }: WriteReport): string[] {
  return [
    ...(late_lines > 0 ? [`Kept ${plural(late_lines, 'line')} written during an edit, perhaps out of order.`] : []),
    ...(backup ? [`Backup: ${backup}`] : []),
    ...(dry_run ? ['Dry run: nothing was written.'] : []),
  ];
}
