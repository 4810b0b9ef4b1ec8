import type { ConversationRef } from '../../agents/agent.ts';
import type { LifecycleEvent, SeenPrompt, SessionRecord } from '../../hooks/types.ts';
import type { EventWithBody, LogEvent } from '../../protocol/types.ts';
import { RecentMap } from '../../util/recent-map.ts';
import type { AgentServices, HookReport, PaneAgent, ProbedMessage } from './services.ts';

/** Hooks may name panes that are not watched, so what waits for an agent reader is bounded. */
const MAX_HOOKED_PANES = 1000;
const MAX_WAITING_REPORTS = 200;

type PromptListener = (paneId: string, prompts: SeenPrompt[]) => void;

/** The agents of all panes, as the rest of the daemon sees them. */
export class AgentPanes {
  readonly #readers = new Map<string, PaneAgent>();
  readonly #sessions = new RecentMap<string, SessionRecord>(MAX_HOOKED_PANES);
  readonly #reports = new RecentMap<string, HookReport[]>(MAX_HOOKED_PANES);
  readonly #promptListeners: PromptListener[] = [];

  servicesFor(paneId: string): AgentServices {
    return {
      taken: () => this.#conversationsBeside(paneId),
      session: () => this.#sessions.get(paneId),
      takeReports: () => this.#reports.get(paneId)?.splice(0) ?? [],
      onPrompts: (prompts) => {
        for (const listener of this.#promptListeners) listener(paneId, prompts);
      },
      setReader: (reader) => (reader ? this.#readers.set(paneId, reader) : this.#readers.delete(paneId)),
    };
  }

  conversationOf(paneId: string): ConversationRef | null {
    return this.#readers.get(paneId)?.conversation ?? null;
  }

  /** The newest hits in every transcript that the pane was bound to, oldest first. */
  async search(paneId: string, limit: number, test: (text: string) => boolean): Promise<EventWithBody[]> {
    return (await this.#readers.get(paneId)?.search(limit, test)) ?? [];
  }

  /** A hook has said which conversation the pane's agent has. */
  setSession(paneId: string, record: SessionRecord): void {
    this.#sessions.set(paneId, record);
    this.#readers.get(paneId)?.wake();
  }

  report(paneId: string, event: LifecycleEvent, historical: boolean): void {
    const waiting = this.#reports.get(paneId) ?? [];
    this.#reports.set(paneId, [...waiting, { event, historical }].slice(-MAX_WAITING_REPORTS));
    this.#readers.get(paneId)?.wake();
  }

  /** Prompts come in full, oldest first, and may come again. */
  onPrompts(listener: PromptListener): void {
    this.#promptListeners.push(listener);
  }

  /** The key that chooses this option of the open question is about to be sent. `label` stands in for its own. */
  answering(paneId: string, option: number, label?: string): void {
    this.#readers.get(paneId)?.choose(option, label);
  }

  /** Gives the events that the log lacked. A bound pane lacks none. */
  async addProbed(paneId: string, messages: ProbedMessage[]): Promise<LogEvent[]> {
    return this.#readers.get(paneId)?.addProbed(messages) ?? [];
  }

  #conversationsBeside(paneId: string): Set<string> {
    const others = [...this.#readers.keys()].filter((id) => id !== paneId);
    return new Set(others.flatMap((id) => this.conversationOf(id)?.id ?? []));
  }
}
