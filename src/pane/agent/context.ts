import type { PaneLog } from '../../log/pane-log.ts';
import type { Screen } from '../../screen/screen.ts';
import type { PaneFacts } from '../../tmux/facts.ts';
import type { Instant } from '../../util/clock.ts';
import type { PaneHost } from '../host.ts';

/** An agent's pane at one instant. */
export interface AgentObservation extends Instant {
  facts: PaneFacts;
  screen: Screen;
  /** First sight of the pane: what it shows happened before panelog looked. */
  historical: boolean;
}

/** What an agent reader gets from its pane. */
export interface PaneContext {
  readonly host: PaneHost;
  readonly log: PaneLog;
  /**
   * An order after every event of the shell so far and before all its later ones; the agent reader appends hex fields
   * to it. Ask once for each run.
   */
  place(): string;
}

/** History from before this time was forgotten and must not come back. */
export function forgottenAt({ host }: PaneContext): number | null {
  return host.storage.marks().forgotten?.at ?? null;
}
