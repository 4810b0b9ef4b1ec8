import type { ConversationRef } from '../../agents/agent.ts';
import type { LifecycleEvent, SeenPrompt, SessionRecord } from '../../hooks/types.ts';
import type { EventWithBody, LogEvent } from '../../protocol/types.ts';
import type { MessageKind } from '../../screen/agent/markers.ts';

/** What an agent reader shares with those of other panes, and with the hooks. */
export interface AgentServices {
  /** The conversations that other panes are bound to. */
  taken(): Set<string>;
  session(): SessionRecord | undefined;
  /** Hands over the hook reports that have come in since the last call. */
  takeReports(): HookReport[];
  onPrompts(prompts: SeenPrompt[]): void;
  /** The pane has a new log and with it a new reader, or has been disposed of. */
  setReader(reader: PaneAgent | null): void;
}

/** What the rest of the daemon may ask of a pane's agent reader. */
export interface PaneAgent {
  readonly conversation: ConversationRef | null;
  search(limit: number, test: (text: string) => boolean): Promise<EventWithBody[]>;
  wake(): void;
  choose(option: number, label?: string): void;
  addProbed(messages: ProbedMessage[]): LogEvent[];
}

export interface HookReport {
  event: LifecycleEvent;
  /** It was made before the daemon started. */
  historical: boolean;
}

export interface ProbedMessage {
  kind: MessageKind;
  text: string;
}
