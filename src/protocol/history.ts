/** The JSON of the archive's routes, and of `panelog history --json`. docs/api.md describes each one. */
import type { Passage } from './responses.ts';
import type { AgentName, EventWithBody, LogEvent } from './types.ts';

/** What a pane's options let into the archive. */
export type Archiving = 'all' | 'no prompts' | 'nothing';

/** Where an event happened, as things were named then. */
export interface EventOrigin {
  session: string;
  window_index: number;
  window_name: string;
  agent?: AgentName;
  conversation?: string;
}

export interface HistoryEvent extends LogEvent, EventOrigin {
  ref: string;
  /** Pane ids start again with each tmux server: a pane of today is this one only if it has this `log_id`. */
  pane_id: string;
  log_id: string;
  /** By its exit code or, where that is not known, by how its output ends. */
  failed: boolean;
  /** The first line that has the text searched for. `line` counts the body's from 0, and is null for the event's text. */
  found?: Passage & { line: number | null };
}

/** `GET /api/history/:ref` */
export type HistoryEventWithBody = HistoryEvent & Required<Pick<EventWithBody, 'body'>> & EventWithBody;

/** What `GET /api/history` takes. */
export interface HistoryQuery {
  q?: string;
  /** A duration back from now, `today`, `yesterday` or an ISO date. A day includes all of itself at either end. */
  since?: string;
  until?: string;
  /** With its subfolders. */
  cwd?: string;
  pane?: string;
  /** One kind, or several with commas between. */
  kind?: string;
  failed?: boolean;
  limit?: number;
  /** The `earlier` of the last page, or its `later` for `after`. */
  before?: string;
  after?: string;
}

/** `GET /api/history`: the newest matches, oldest first. With `after`, the oldest that follow it. */
export interface HistoryResponse {
  events: HistoryEvent[];
  earlier: string | null;
  /** Only on a page that was asked for by a cursor. */
  later?: string | null;
}

/** `GET /api/history/:ref/diff[?against=REF]`. The diff is unified, and empty if the bodies are the same. */
export interface DiffResponse {
  against: HistoryEvent;
  diff: string;
}

/** `GET /api/history/projects`: repositories, and folders outside any, the last used first. */
export interface ProjectsResponse {
  projects: { cwd: string; last_used: number }[];
}

/** `GET /api/history/status`. Asking also has the daemon write what it has gathered. */
export interface ArchiveStatus {
  events: number;
  bytes: number;
  /** The time of the oldest event. */
  oldest: number | null;
  /** Why the last attempt to write failed, if it did. */
  fault?: { message: string; fix: string };
}
