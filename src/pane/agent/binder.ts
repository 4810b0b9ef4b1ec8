import type { Binding, Evidence } from '../../agents/agent.ts';
import type { PollTimer } from './poll-timer.ts';

const INTERVAL_MS = 1000;
/** An agent may write to its store a little after it draws. */
const SETTLE_MS = 2500;

type Clues = Omit<Evidence, 'current' | 'taken'>;

/** Keeps a pane's binding current while things happen in the pane, and rests when they stop. */
export class Binder {
  #binding: Binding | null = null;
  #current: string | undefined;
  #checkedAt = 0;
  #restsAt = 0;

  constructor(
    private readonly timer: PollTimer,
    /** The conversations that other panes are bound to. */
    private readonly taken: () => Set<string>,
    current?: string,
  ) {
    this.#current = current;
  }

  get binding(): Binding | null {
    return this.#binding;
  }

  /** Something happened that may go with a change of conversation. If it is `urgent`, the next check does not wait. */
  noteActivity(now: number, { urgent = false } = {}): void {
    this.#restsAt = now + SETTLE_MS;
    if (urgent) this.#checkedAt = 0;
  }

  async check(clues: Clues, now: number): Promise<Binding | null> {
    if (now >= this.#checkedAt + INTERVAL_MS) {
      this.#checkedAt = now;
      await this.#bind(clues);
    }
    if (this.#checkedAt < this.#restsAt) this.timer.set(this.#checkedAt + INTERVAL_MS);
    return this.#binding;
  }

  async #bind(clues: Clues): Promise<void> {
    const taken = this.taken();
    const binding = (await clues.process.agent.store?.bind({ ...clues, current: this.#current, taken })) ?? null;
    // Another pane took it while this one was looking, so the evidence must be weighed again.
    if (binding && !taken.has(binding.id) && this.taken().has(binding.id)) return this.#bind(clues);
    this.#binding = binding;
    this.#current = binding?.id;
  }
}
