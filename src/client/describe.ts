import type { Need, TranscriptSizeResponse } from '../log/responses.ts';
import type { LogEvent, PaneLocation, Tool } from '../log/types.ts';
import type { Liveness } from './client.ts';
import { formatBytes, formatCount, formatDuration } from './format.ts';

export const NEED_LABELS: Record<Need, string> = {
  waiting: 'Waiting for you',
  failed: 'Failed',
  finished: 'Finished',
  working: 'Working',
  idle: 'Idle',
  closed: 'Recently closed',
};

export const TOOL_LABELS: Record<Tool, string> = {
  shell: 'Shell',
  other: 'Program',
  claude: 'Claude Code',
  codex: 'Codex',
  opencode: 'opencode',
  gemini: 'Gemini CLI',
  qwen: 'Qwen Code',
  kimi: 'Kimi Code',
};

export const LIVENESS_LABELS: Record<Liveness, string> = {
  connecting: 'Connecting',
  live: 'Live',
  stale: 'Stale: tmux is not answering',
  offline: 'Stale: cannot reach panelog',
  unpaired: 'Not paired',
};

/** As tmux's status line has it: `work:2`. */
export function paneAddress({ session, window_index }: PaneLocation): string {
  return `${session}:${window_index}`;
}

export function folderName({ cwd }: PaneLocation): string {
  return cwd.split('/').at(-1) || cwd;
}

/** How a command or tool call ended, such as `exit 1 · 4.2s`. Empty when nothing is known. */
export function describeOutcome({ kind, meta = {} }: LogEvent): string {
  if (meta.running) return 'running';
  const parts = [];
  if (meta.exit_code) parts.push(`exit ${meta.exit_code}`);
  else if (meta.failed) parts.push('failed');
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
