import type { PollTimer } from '../agent/poll-timer.ts';

/** Each further poll of a pane that stays as it is comes this many times later, so an idle pane soon costs nothing. */
const BACKOFF = 4;

/** Times how long something has stayed the same, and has the pane polled once that is long enough. */
export class Stillness {
  #held: { key: string; since: number } | null = null;

  constructor(
    private readonly ms: number,
    private readonly timer: PollTimer,
  ) {}

  hasLasted(key: string, now: number): boolean {
    return key === this.#held?.key && now - this.#held.since >= this.ms;
  }

  /** `key` is null when there is nothing to time. */
  note(key: string | null, now: number): void {
    if (key !== this.#held?.key) this.#held = key === null ? null : { key, since: now };
    if (this.#held && now < this.#held.since + this.ms) this.timer.set(this.#held.since + this.ms);
  }

  /** Asks for another poll, for what may change without a trace on the screen. */
  pollAgain(now: number, maxMs: number): void {
    if (this.#held) this.timer.set(now + Math.min(maxMs, Math.max(this.ms, (now - this.#held.since) * BACKOFF)));
  }
}
