import type { Clock } from '../util/clock.ts';

/** Busy panes are captured on the same beat, so that they share one call. */
export const BEAT_MS = 100;
const MS_PER_OFFBEAT_CALL = 40;
/** Steady printers leave some of the calls to the other panes. */
const OFFBEAT_BURST = { steady: 12, other: 18 };
const MS_PER_STEADY_POLL = 25;
/** No more than these are under way, so a slow machine gives them fewer turns and the other panes no longer a wait. */
const STEADY_BURST = 12;

/** A poll that is due, of a pane that prints steadily while nobody looks. */
export interface SteadyPoll {
  /** False once its pane is looked at, falls silent or could lose lines. It then goes ahead of the others. */
  mayWait(): boolean;
  run(): Promise<void>;
}

/** What all panes together may cost. */
export class CaptureBudget {
  readonly #offbeatCalls = new RateLimit(MS_PER_OFFBEAT_CALL);
  readonly #steadyPolls = new RateLimit(MS_PER_STEADY_POLL);
  /** Oldest first. */
  readonly #waiting = new Set<SteadyPoll>();
  #running = 0;
  #isBeatDue = false;

  constructor(private readonly clock: Clock) {}

  /** Whether a capture may skip the beat, which costs a process. */
  takeOffbeatCall({ isSteady }: { isSteady: boolean }): boolean {
    if (isSteady && this.#waiting.size > 0) return false;
    return this.#offbeatCalls.take(this.clock.now(), isSteady ? OFFBEAT_BURST.steady : OFFBEAT_BURST.other);
  }

  /** Runs a poll now if there is room, and else when its turn comes. */
  runInTurn(poll: SteadyPoll): void {
    if (this.#waiting.size === 0 && this.#hasRoom()) this.#run(poll);
    else this.#waiting.add(poll);
    this.#awaitBeat();
  }

  cancel(poll: SteadyPoll): void {
    this.#waiting.delete(poll);
  }

  #hasRoom(): boolean {
    return this.#running < STEADY_BURST && this.#steadyPolls.take(this.clock.now(), STEADY_BURST);
  }

  #run(poll: SteadyPoll): void {
    this.#waiting.delete(poll);
    this.#running++;
    void poll.run().finally(() => this.#running--);
  }

  #awaitBeat(): void {
    if (this.#isBeatDue || this.#waiting.size === 0) return;
    this.#isBeatDue = true;
    const now = this.clock.now();
    this.clock.after(onBeat(now, BEAT_MS) - now, () => {
      this.#isBeatDue = false;
      for (const poll of [...this.#waiting]) if (!poll.mayWait() || this.#hasRoom()) this.#run(poll);
      this.#awaitBeat();
    });
  }
}

export function onBeat(time: number, beatMs: number): number {
  return (Math.floor(time / beatMs) + 1) * beatMs;
}

/** Allows one thing in so many ms on average, and a burst of them after a rest. */
class RateLimit {
  #spentUntil = 0;

  constructor(private readonly msEach: number) {}

  take(now: number, burst: number): boolean {
    const spentUntil = Math.max(now, this.#spentUntil) + this.msEach;
    if (spentUntil - now > burst * this.msEach) return false;
    this.#spentUntil = spentUntil;
    return true;
  }
}
