import type { Binding, Evidence } from '../../agents/agent.ts';
import type { PaneHost } from '../host.ts';

const INTERVAL_MS = 1000;
/** An agent may write to its store a little after it draws. */
const SETTLE_MS = 2500;

export type Clues = Omit<Evidence, 'current' | 'taken'>;

/** What one weighing of the evidence gave. */
export interface BindingCheck {
  binding: Binding | null;
  at: number;
  /** The conversations that other panes had then. */
  taken: Set<string>;
  /** How many urgent checks had been asked for by then. */
  requests: number;
}

/** Keeps a pane's binding current while things happen in the pane, and rests when they stop. */
export class Binder {
  #last: BindingCheck | null = null;
  #requests = 0;
  #restsAt = 0;

  constructor(
    private readonly host: Pick<PaneHost, 'transcripts' | 'agents'>,
    /** The conversation that the pane had before a restart. */
    private readonly restored?: string,
  ) {}

  get binding(): Binding | null {
    return this.#last?.binding ?? null;
  }

  /** When a check is worth a poll of its own. Null at rest. */
  get wantsCheckAt(): number | null {
    return (this.#last?.at ?? this.#restsAt) < this.#restsAt ? this.#dueAt : null;
  }

  /** Something happened that may go with a change of conversation. If it is `urgent`, the next check does not wait. */
  noteActivity(now: number, { urgent = false } = {}): void {
    this.#restsAt = now + SETTLE_MS;
    if (urgent) this.#requests++;
  }

  /** Null when no check is due. The result counts only once it is accepted. */
  async check(clues: Clues, now: number, { urgent }: { urgent: boolean }): Promise<BindingCheck | null> {
    if (!urgent && now < this.#dueAt) return null;
    const asked = { at: now, taken: this.host.agents.taken(), requests: this.#requests };
    const current = this.#last ? this.binding?.id : this.restored;
    return { ...asked, binding: await this.host.transcripts.bind({ ...clues, current, taken: asked.taken }) };
  }

  /** False if another pane took the conversation since the check began, so that the evidence must be weighed again. */
  accept(check: BindingCheck): boolean {
    const { binding, taken } = check;
    const isLost = binding !== null && !taken.has(binding.id) && this.host.agents.taken().has(binding.id);
    if (isLost) this.#requests++;
    else this.#last = check;
    return !isLost;
  }

  get #dueAt(): number {
    return this.#last?.requests === this.#requests ? this.#last.at + INTERVAL_MS : 0;
  }
}
