import type { PaneLog } from '../../log/pane-log.ts';
import type { EventWithBody, LogEvent, PaneStatus } from '../../protocol/types.ts';
import type { Line, Screen } from '../../screen/screen.ts';
import type { PaneFacts } from '../../tmux/facts.ts';

export interface AgentObservation {
  facts: PaneFacts;
  screen: Screen;
  /**
   * The main screen's lines that appeared above the cursor since the last observation, scrolled off or not.
   * A line that was drawn over comes again. At first sight, all the lines since the program's launch.
   */
  lines: Line[];
  /** First sight of the pane: what it shows happened before panelog looked. */
  historical: boolean;
  now: number;
}

/** What a pane lends to its agent reader. */
export interface PaneContext {
  readonly paneId: string;
  readonly log: PaneLog;
  /** What the agent reader saved, when the log came back from a checkpoint. */
  readonly saved: unknown;
  /** History from before this time was forgotten and must not come back. */
  readonly forgottenAt: number | null;
  /**
   * An order after every event of the shell so far and before all its later ones; the agent reader appends hex fields to
   * it. Ask once per run, in `observe`.
   */
  place(): string;
  /** Asks for another observation soon, though the screen may not have changed. */
  refresh(): void;
}

/**
 * Reads a pane in the shell reader's stead while a coding agent runs there. A pane has one agent reader for as long as its
 * log lasts, so the events of an agent that has exited can still be paged and opened.
 */
export interface AgentReader {
  /** Whether an agent has the pane. Asked before every observation, so it must be cheap when nothing changed. */
  isPresent(facts: PaneFacts, screen: Screen): Promise<boolean>;
  /** Whether a command line starts the agent that is present. The lines after it are the agent reader's. */
  isLaunch(command: string): boolean;
  /** Called while an agent is present. It writes its events to the log. */
  observe(observation: AgentObservation): Promise<PaneStatus>;
  /** The newest `limit` events that sort before `order` and can be derived again, oldest first. */
  earlier(order: string, limit: number): Promise<LogEvent[]>;
  /** One of its events, whether or not the log still holds it. */
  open(id: string): Promise<EventWithBody | null>;
  /** JSON for the checkpoint. It must hold no text from the pane. */
  save(): unknown;
  /** Stops watching: the pane has closed or was forgotten. `earlier` and `open` may still be called. */
  close(): void;
}

export type AgentReaderFactory = (context: PaneContext) => AgentReader;
