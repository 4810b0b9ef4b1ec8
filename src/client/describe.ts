import { seemsToHaveFailed } from '../log/need.ts';
import type { Milestone, Need, PaneDigest, TranscriptSizeResponse } from '../protocol/responses.ts';
import type { EventWithBody, LogEvent, PaneLocation } from '../protocol/types.ts';
import { oneLine } from '../text/text.ts';
import { formatBytes, formatCount, formatDuration } from './format.ts';
import type { Liveness } from './liveness.ts';

export const NEED_LABELS: Record<Need, string> = {
  waiting: 'Waiting for you',
  failed: 'Failed',
  finished: 'Finished',
  working: 'Working',
  idle: 'Idle',
  closed: 'Recently closed',
};

export const LIVENESS_LABELS: Record<Liveness, string> = {
  connecting: 'Connecting',
  live: 'Live',
  stale: 'Stale: tmux is not answering',
  offline: 'Stale: cannot reach panelog',
  unpaired: 'Not paired',
};

export function folderName({ cwd }: Pick<PaneLocation, 'cwd'>): string {
  return cwd.split('/').at(-1) || cwd;
}

/** How a command or tool call ended, such as `exit 1 · 4.2s`. Empty when nothing is known. */
export function describeOutcome(event: LogEvent): string {
  const { kind, meta = {} } = event;
  if (meta.running) return 'running';
  const parts = [];
  if (meta.exit_code) parts.push(`exit ${meta.exit_code}`);
  else if (meta.failed) parts.push('failed');
  else if (seemsToHaveFailed(event)) parts.push('probably failed');
  if (kind === 'answer' && meta.reason === 'input') parts.push('sent through panelog');
  const isBlink = kind === 'tool' && (meta.duration_ms ?? 0) < 1000;
  if (meta.duration_ms !== undefined && !isBlink) parts.push(formatDuration(meta.duration_ms));
  return parts.join(' · ');
}

export function describeTranscript({ bytes, context_tokens, saving }: TranscriptSizeResponse): string {
  const size = `${formatBytes(bytes)}, about ${formatCount(context_tokens)} tokens`;
  if (saving.bytes === 0) return `${size}; nothing to clean`;
  return `${size}; cleaning would save ${formatBytes(saving.bytes)} and ${formatCount(saving.tokens)} tokens`;
}

export type DiffLineKind = 'added' | 'removed' | 'header' | 'context';

export function diffLineKind(line: string): DiffLineKind {
  if (/^(@@|diff |\+\+\+ |--- (a\/|\/)|\*\*\* )/.test(line)) return 'header';
  if (line.startsWith('+')) return 'added';
  return line.startsWith('-') ? 'removed' : 'context';
}

export function isMessage({ kind }: LogEvent): boolean {
  return kind === 'prompt' || kind === 'reply';
}

/** The body of a command or tool call is its output; that of any other event is the event in full. */
export function hasOutput({ kind }: LogEvent): boolean {
  return kind === 'command' || kind === 'tool';
}

/** An event's text in one line. A command's line breaks stay in sight, since it would be another without them. */
export function titleOf({ kind, text }: Pick<LogEvent, 'kind' | 'text'>): string {
  return oneLine(kind === 'command' ? text.replaceAll('\n', ' ↵ ') : text);
}

/** All that an event without output says: its body, or else its text with the options that it offers. */
export function wholeText({ text, body = text, meta }: EventWithBody): string {
  const options = body === text ? (meta?.options ?? []) : [];
  return [body, ...options.map((option, index) => `${index + 1}. ${option}`)].join('\n');
}

export function totalChanges(files: readonly { added?: number; removed?: number }[]) {
  const total = (field: 'added' | 'removed') => files.reduce((sum, file) => sum + (file[field] ?? 0), 0);
  return { added: total('added'), removed: total('removed') };
}

/** A digest's milestones, after any failures that are not among them. */
export function storyOf({ milestones, failures }: PaneDigest): (Milestone & { isFailure: boolean })[] {
  const told = new Set(milestones.map(({ text }) => text));
  const failed = new Set(failures.map(({ text }) => text));
  const story = [...failures.filter(({ text }) => !told.has(text)), ...milestones];
  return story.map((milestone) => ({ ...milestone, isFailure: failed.has(milestone.text) }));
}
