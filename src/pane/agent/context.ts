import type { SeenPrompt, SessionRecord } from '../../hooks/types.ts';
import type { PaneLog } from '../../log/pane-log.ts';
import type { Screen } from '../../screen/screen.ts';
import type { PaneFacts } from '../../tmux/facts.ts';
import type { Instant } from '../../util/clock.ts';
import type { PaneHost } from '../host.ts';
import type { AgentReader } from './agent-reader.ts';
import type { HookReport } from './notices.ts';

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

/** What an agent reader shares with those of other panes, and with the hooks. */
export interface AgentServices {
  /** The conversations that other panes are bound to. */
  taken(): Set<string>;
  session(): SessionRecord | undefined;
  /** Hands over the hook reports that have come in since the last call. */
  takeReports(): HookReport[];
  onPrompts(prompts: SeenPrompt[]): void;
  /** The pane has a new log and with it a new reader, or has been disposed of. */
  setReader(reader: AgentReader | null): void;
}

/** History from before this time was forgotten and must not come back. */
export function forgottenAt({ host }: PaneContext): number | null {
  return host.storage.marks().forgotten?.at ?? null;
}
