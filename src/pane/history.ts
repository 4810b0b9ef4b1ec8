import type { Place } from '../log/order.ts';
import type { HistoryEnd } from '../protocol/responses.ts';
import type { Line } from '../screen/screen.ts';
import type { Prompts } from '../screen/shell/prompts.ts';
import type { AgentReader } from './agent/agent-reader.ts';
import type { CursorState } from './cursor-state.ts';
import type { ShellHistory } from './shell/history.ts';

/** What can be read of a pane beyond its log. Nothing here changes the pane. */
export interface PaneHistory {
  /** The log began with everything that there was, so until it evicts there is nothing earlier. */
  readonly isLogWhole: boolean;
  /** The place of the screen's first line. */
  readonly screenTop: Place;
  readonly prompts: Pick<Prompts, 'split'>;
  /** Null until a poll has followed the first reading. */
  readonly cursor: CursorState | null;
  readonly shell: Pick<ShellHistory, 'earlier' | 'open' | 'outputOf' | 'fullText' | 'agentSpans'>;
  readonly agents: Pick<AgentReader, 'dialog' | 'earlier' | 'open' | 'openAll'>;
  /** The lines at or above a place, or all of them: in batches from the newest to the oldest, each oldest first. */
  linesUpFrom(place?: Place): AsyncGenerator<Line[]>;
  /** Why tmux holds nothing above a place. */
  endAbove(place: Place | null): HistoryEnd['reason'];
}
