import type { LogEvent } from '../protocol/types.ts';
import type { OutputUpdate } from './output-update.ts';

export interface NotedBody {
  text: string;
  /** Every line, for whoever keeps more than the two ends. */
  output?: OutputUpdate;
  /** The id of the command that printed it, if it is not that command's own body. */
  partOf?: string;
}

/** Sees what a pane's record takes in, before any of it is cut short or evicted. */
export interface RecordListener {
  /**
   * An event is new or revised. `wholeText` is its text before it was cut, and `previous` is what the log had for it.
   * Gives the event's ref, if it is to have one.
   */
  noteEvent(event: LogEvent, wholeText: string, previous: LogEvent | undefined): string | undefined;
  /** It comes before the event that it belongs to, if that changes too. */
  noteBody(id: string, body: NotedBody): void;
  /** Another event has taken its place, or it turned out never to have happened. */
  noteRemoval(event: LogEvent): void;
}
