/** The JSON that the daemon's routes take and give. docs/api.md describes each one. */
import type { RefusalDetails } from './refusal.ts';
import type { AgentName, EventKind, LogEvent, Pane, StreamMessage } from './types.ts';

/** An idle stream sends a comment this often. */
export const HEARTBEAT_MS = 10_000;

export interface ErrorResponse {
  error: { code: string; message: string } & RefusalDetails;
}

/** `GET /api/state` */
export interface StateResponse {
  cursor: string;
  stale: boolean;
  panes: Pane[];
  agents: AgentInfo[];
}

/** A coding agent that the daemon can read. */
export interface AgentInfo {
  name: AgentName;
  label: string;
  capabilities: Capability[];
}

/** `conversations`: they are bound, listed and resumed. `editor`: their transcripts can be measured and cleaned. */
export type Capability = 'conversations' | 'editor';

/** `GET /api/health`: how each open pane is watched. */
export interface HealthResponse {
  panes: { pane_id: string; armed: boolean; woken: boolean; bootstrapped: boolean }[];
}

/** `GET /api/poll?cursor=[&pane=]` */
export interface PollResponse {
  cursor: string;
  messages: StreamMessage[];
}

export interface HistoryEnd {
  reason: 'start' | 'trimmed' | 'cleared' | 'alternate_screen' | 'closed' | 'forgotten';
  /** A sentence for the reader. */
  message: string;
}

/** A page that can be followed backwards. `end` says why when `earlier` is null. */
export interface Paged {
  earlier: string | null;
  end?: HistoryEnd;
}

/** `GET /api/panes/:id/earlier?before=[&limit=]` */
export interface EarlierResponse extends Paged {
  events: LogEvent[];
}

/** Unread events that have left the log: those from the order `from` on, until `seen_seq` reaches `through_seq`. */
export interface EarlierUnread {
  from: string;
  through_seq: number;
}

/** `GET /api/panes/:id/events[?after=&log_id=]` */
export interface EventsResponse extends EarlierResponse {
  log_id: string;
  events_seq: number;
  seen_seq: number;
  earlier_unread?: EarlierUnread;
}

/** `POST /api/panes/:id/refresh`: the pane and its log, once the keys that it was sent have had their effect. */
export interface RefreshResponse extends EventsResponse {
  pane: Pane;
}

/** `GET /api/panes/:id/unlogged`: a running program's unfinished line, or its screen if it draws in place. */
export interface UnloggedResponse {
  text: string;
}

/** `GET /api/panes/:id/scrollback[?before=&lines=]`: without `before`, the lines just above the screen. */
export interface ScrollbackResponse extends Paged {
  lines: string[];
}

/** `GET /api/panes/:id/snapshots` gives these, oldest first. */
export interface SnapshotSummary {
  id: string;
  ts: number;
}

/** `GET /api/panes/:id/snapshots/:snapshot`; the id `live` gives the screen as it is now. */
export interface Snapshot extends SnapshotSummary {
  width: number;
  height: number;
  /** One string per row. `styled` is the same with SGR escapes, whose state carries from row to row. */
  lines: string[];
  styled: string[];
}

export type Need = 'waiting' | 'failed' | 'finished' | 'working' | 'idle' | 'closed';

export interface Milestone {
  text: string;
  kind?: EventKind;
  ts: number | null;
  event_id?: string;
}

export interface PaneDigest extends Pane {
  need: Need;
  milestones: Milestone[];
  files: { path: string; added: number; removed: number }[];
  failures: Milestone[];
}

/** `GET /api/digest`: most in need first. */
export interface DigestResponse {
  panes: PaneDigest[];
  /** Whether `@panelog-summarizer` is set. */
  summarizer: boolean;
}

/** `POST /api/panes/:id/summary` `{before?}`: the unread events, or the page before an `earlier` cursor. */
export interface SummaryResponse {
  milestones: Milestone[];
  generated: boolean;
  /** Why the built-in summary stands in for a generated one. */
  fallback_reason?: string;
}

export interface Passage {
  /** The matching line, cut to the neighbourhood of the match, which is `text.slice(...match)`. */
  text: string;
  match: [start: number, end: number];
  before: string[];
  after: string[];
}

export interface SearchHit extends Passage {
  pane_id: string;
  source: 'log' | 'scrollback' | 'transcript' | 'archive';
  /** A hit in the archive may be from a pane that is long gone. Today's pane of that id has another `log_id`. */
  ref?: string;
  log_id?: string;
  ts: number | null;
  kind?: EventKind;
  event_id?: string;
  /** A line of scrollback has no `event_id`. This is where it would sort among the pane's events. */
  order?: string;
}

/** `GET /api/search?q=[&pane=&limit=&depth=log]` */
export interface SearchResponse {
  hits: SearchHit[];
  truncated: boolean;
}

/** `GET /api/panes/:id/prompts` gives these, newest first. */
export interface PromptSummary {
  id: string;
  ts: number;
  preview: string;
}

/** `GET /api/panes/:id/prompts/:prompt` */
export interface StoredPrompt {
  id: string;
  ts: number;
  text: string;
  /** A secret was taken out before it was stored. */
  redacted: boolean;
}

/** `GET /api/panes/:id/conversations` gives these, newest first. */
export interface Conversation {
  agent: AgentName;
  id: string;
  last_used: number;
  title: string;
}

/** `GET /api/panes/:id/transcript`: 404 unless the pane is bound to a Claude Code conversation. */
export interface TranscriptSizeResponse {
  bytes: number;
  context_tokens: number;
  saving: { bytes: number; tokens: number };
}

/** What a pane can be opened to, each by its own `@panelog-allow-` option. */
export type Consent = 'input' | 'probe';

/** `GET /api/panes/:id/consent`: what tmux allows now, and the lines that would allow it. */
export interface ConsentResponse {
  input: boolean;
  probe: boolean;
  commands: Record<Consent, string>;
}

/** The daemon gives up on a send after this long, and presses no key for it afterwards. */
export const SEND_DEADLINE_MS = 15_000;

/** Which question some input is for. */
export type Addressed = { question: string } | { no_question: true };

/** `POST /api/panes/:id/send`. A repeated `request_id` is answered again without sending. */
export type SendRequest = {
  request_id?: string;
  /** Any name. Text that a client left unsent with `enter: false` does not hold up that client's next. */
  client?: string;
  /** What to do about text that stands unsent in the pane: with `typed`, only if it is that text. */
  if_typed?: 'replace' | 'append';
  typed?: string;
} & ((Addressed & ({ text: string } | { keys: string[] })) | { question: string; option: number });

export interface SendResponse {
  /** Whether the screen showed that the pane took it. */
  taken: boolean;
  /** Text that was to be submitted was not. It may stand in the pane. */
  submitted?: false;
  /** What happened, where that is not what was asked for. */
  message?: string;
  /** The request had come before, and nothing was sent this time. */
  repeated?: true;
}

/** `POST /api/panes/:id/probe` */
export interface ProbeResponse {
  events: LogEvent[];
  restored: boolean;
  message: string;
}

/** `POST /api/panes/:id/resume` `{agent, id}`: the pane that was opened. */
export interface ResumeResponse {
  pane_id: string;
  /** The conversation was open in that pane, so no window was made. */
  already_open?: true;
}

/** `GET /api/push`. `POST /api/push/subscribe` takes a PushSubscription, and `…/unsubscribe` its `{endpoint}`. */
export interface PushKeyResponse {
  public_key: string;
}

/** The decrypted payload of a push message. */
export interface PushMessage {
  pane_id: string;
  title: string;
  body: string;
}
