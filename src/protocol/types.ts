export const EVENT_KINDS = [
  'command',
  'output',
  'error',
  'prompt',
  'reply',
  'tool',
  'question',
  'answer',
  'notice',
  'gap',
] as const;

export const SHELL_NAMES = ['bash', 'zsh', 'fish'] as const;

export type ShellName = (typeof SHELL_NAMES)[number];
export type EventKind = (typeof EVENT_KINDS)[number];
type EventSource = 'screen' | 'scrollback' | 'transcript' | 'hook' | 'probe';
/** One of the `agents` of `GET /api/state`. */
export type AgentName = string;
export type Tool = 'shell' | 'other' | AgentName;
export type Activity = 'idle' | 'running' | 'waiting';

export interface EventMeta {
  /** Set until a command, tool call or reply ends. */
  running?: boolean;
  exit_code?: number;
  duration_ms?: number;
  /** The command was typed with a space before it, which asks a shell not to remember it. */
  private?: boolean;
  /** A tool call that failed or was refused, where there is no exit code to say so. */
  failed?: boolean;
  /** How a command seems to have ended, from its output. It counts only where there is no exit code. */
  guess?: 'failed' | 'passed';
  /** The choices that a question offered. */
  options?: string[];
  /** The agent's own name for a tool. */
  tool?: string;
  /** How many lines of output the body has, and the last few of them. */
  lines?: number;
  preview?: string;
  /** Why there is a gap, or what a notice is about. */
  reason?: string;
  [extra: string]: unknown;
}

/** An event as its source describes it, before a log takes it in. */
export interface EventDraft {
  /** Safe in a URL path. */
  id: string;
  /** Sorts the feed by plain string comparison, and never changes. */
  order: string;
  ts: number | null;
  kind: EventKind;
  text: string;
  source: EventSource;
  historical: boolean;
  /** Where a command ran. */
  cwd?: string;
  file?: { path: string; added?: number; removed?: number };
  meta?: EventMeta;
}

export interface LogEvent extends EventDraft {
  /** The log's `events_seq` at this event's last change; 0 on a page of earlier events. */
  seq: number;
  /** The `seq` at which it appeared or ended. It is unread while this is above the pane's `seen_seq`. */
  news_seq?: number;
  /** Names the event for as long as it is archived. Absent if it is not. */
  ref?: string;
}

export interface EventWithBody extends LogEvent {
  /** All of a command whose `text` is cut. */
  full_text?: string;
  body?: string;
  /** How to show the body; plain text when absent. */
  body_format?: 'text' | 'markdown' | 'diff';
}

export interface Question {
  /** Differs between two askings, even of the same words. */
  id: string;
  text: string;
  options: string[];
  /** The answer is a password: it must be neither shown nor logged. */
  secret?: boolean;
  /** What is said about each option, or an empty string. */
  descriptions?: string[];
  /** All that is known of it, in place of what follows the first line of `text`. */
  detail?: string;
  /** Some of what it is about is neither on screen nor in a transcript. */
  incomplete?: boolean;
  /** In a menu, what text does: it is the `answer`, it is a `refusal` and says why, or the menu takes `none`. */
  words?: 'answer' | 'refusal' | 'none';
}

/** What the program in a pane is doing now. */
export interface PaneStatus {
  tool: Tool;
  activity: Activity;
  headline: string;
  question: Question | null;
  /** The conversation that an agent pane is bound to. */
  conversation?: string | null;
  /** The pane's shell, if it has not loaded today's `shell-init`, and the line that would load it. */
  lacks_shell_init?: { shell: ShellName; line: string };
  /** While a server or watcher has crashed but not exited: the error that says so, and that event's `news_seq`. */
  failure?: { event_id: string; news_seq: number };
}

/** Where a pane is in tmux. */
export interface PaneLocation {
  pane_id: string;
  session: string;
  window_index: number;
  window_name: string;
  /** Its number in its window, and how many panes that has. */
  pane_index?: number;
  window_panes?: number;
  title: string;
  cwd: string;
}

export interface Pane extends PaneLocation, PaneStatus {
  closed: boolean;
  log_id: string;
  events_seq: number;
  seen_seq: number;
  unread: number;
  /** Some unread events have left the log, and `unread` does not count them. */
  has_earlier_unread?: true;
  state_since: number;
  last_activity_at: number | null;
}

export type StreamMessage =
  | { type: 'pane'; data: Pane }
  | { type: 'event'; data: { pane_id: string; event: LogEvent } }
  | { type: 'removed'; data: { pane_id: string } }
  | { type: 'reset'; data: { pane_id: string | null; forgotten?: true } }
  | { type: 'status'; data: { stale: boolean } };

export function isAgentName(name: unknown): name is AgentName {
  return typeof name === 'string' && name !== 'shell' && name !== 'other' && /^[a-z][a-z\d-]{0,31}$/.test(name);
}
