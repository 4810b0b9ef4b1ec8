/** What is handed to the archive to be written. */
import type { OutputUpdate } from '../log/output-update.ts';
import type { EventOrigin } from '../protocol/history.ts';
import type { EventWithBody } from '../protocol/types.ts';

/** A new event, or a revision. With neither a body nor output it keeps the body that it has. */
export interface EventChange {
  event: EventWithBody & { ref: string };
  origin: EventOrigin;
  /** The pane's directory, for an event that has none of its own. */
  cwd: string;
  /** Where it sorts in the history: its time or, if it has none, when it was found. */
  at: number;
  /** For an event without a time: the soonest that it can have happened. */
  earliest?: number;
  /** The ref of the command whose output it is a part of. */
  parent?: string;
  output?: OutputUpdate;
  /** The line above its output, if that asks for a secret. */
  secretPrompt?: string;
  /** More output may follow. */
  isGrowing?: boolean;
}

export interface LogChanges {
  logId: string;
  server: string;
  paneId: string;
  savedAt: number;
  closedAt?: number;
  /** JSON without any of the pane's text. Left out, the last one stays. */
  state?: string;
  /** In their order. */
  events: EventChange[];
  /** The refs of events that others have replaced. */
  removed: string[];
}
