import type { Clock } from '../util/clock.ts';
import { BEAT_MS, type CaptureBudget, onBeat, type SteadyPoll } from './capture-budget.ts';

/** A command's echo, output and next prompt come in a quick row; only a pane that keeps going waits for the beat. */
const QUICK_RESTS_MS = [0, 8, 16, 32];
const QUIET_AFTER_MS = 180;
/** A wake-up can come before tmux has read the bytes, so the last one is followed by another poll. */
const SECOND_POLL_MS = 100;

export interface Pace {
  /** Poll again after this long, even if nothing wakes the pane. */
  revisitMs: number | null;
  /** Let at least this long pass between polls while the pane stays busy. */
  restMs: number;
}

interface ScheduledPane {
  /** A routine poll is one of a busy pane that nobody asked for. */
  poll(isRoutine: boolean): Promise<Pace>;
  /** Whether it prints steadily while nobody looks. */
  mayWait(): boolean;
}

/**
 * Decides when to poll one pane: at once when it was quiet, on the beat while it is busy, in turn with the others when
 * many print steadily, and never two at a time.
 */
export class CaptureScheduler {
  /** When the last poll began, on the monotonic clock. */
  polledAt = Number.NEGATIVE_INFINITY;
  #cancelTimer: (() => void) | undefined;
  #dueAt = Number.POSITIVE_INFINITY;
  #isPolling = false;
  #isWoken = false;
  #isAsked = false;
  #isStopped = false;
  #wokenPollAt = Number.NEGATIVE_INFINITY;
  #streak = 0;
  #restMs = 0;
  #waiters: (() => void)[] = [];
  readonly #steadyPoll: SteadyPoll = { mayWait: () => this.#mayWait(), run: () => this.#run() };

  constructor(
    private readonly pane: ScheduledPane,
    private readonly budget: CaptureBudget,
    private readonly clock: Clock,
  ) {}

  /** The pane's program wrote something. */
  wake(): void {
    const now = this.clock.now();
    this.#isWoken = true;
    if (this.#isPolling) return;
    if (now - this.#wokenPollAt > Math.max(QUIET_AFTER_MS, this.#restMs)) this.#streak = 0;
    this.#scheduleWoken(now);
  }

  /** Like a wake-up, but the poll must be a full one. */
  ask(): void {
    this.#isAsked = true;
    this.wake();
  }

  /** Polls on the next beat, unless a poll is coming anyway. */
  nudge(): void {
    if (this.#dueAt === Number.POSITIVE_INFINITY) this.#schedule(onBeat(this.clock.now(), BEAT_MS));
  }

  /** Polls now, and resolves when that poll is over. */
  pollNow(): Promise<void> {
    if (this.#isStopped) return Promise.resolve();
    return new Promise((resolve) => {
      this.#waiters.push(resolve);
      this.#dueAt = 0;
      if (!this.#isPolling) this.#arm();
    });
  }

  stop(): void {
    this.#isStopped = true;
    this.#disarm();
    for (const resolve of this.#waiters.splice(0)) resolve();
  }

  #scheduleWoken(now: number): void {
    const quickRest = QUICK_RESTS_MS[this.#streak];
    const isQuick = quickRest !== undefined && this.budget.takeOffbeatCall({ isSteady: this.#mayWait() });
    if (isQuick) this.#schedule(this.#wokenPollAt + quickRest);
    else this.#schedule(onBeat(now, Math.max(BEAT_MS, this.#restMs)));
  }

  #schedule(dueAt: number): void {
    if (this.#isStopped || dueAt >= this.#dueAt) return;
    this.#dueAt = dueAt;
    if (!this.#isPolling) this.#arm();
  }

  #arm(): void {
    this.#disarm();
    if (this.#isStopped || this.#dueAt === Number.POSITIVE_INFINITY) return;
    const delay = this.#dueAt - this.clock.now();
    if (delay > 0) this.#cancelTimer = this.clock.after(delay, () => this.#onDue());
    else this.#onDue();
  }

  #disarm(): void {
    this.#cancelTimer?.();
    this.budget.cancel(this.#steadyPoll);
  }

  #onDue(): void {
    // It keeps its place, whatever else makes it due meanwhile.
    this.#dueAt = 0;
    if (this.#mayWait()) this.budget.runInTurn(this.#steadyPoll);
    else void this.#run();
  }

  #mayWait(): boolean {
    return this.#waiters.length === 0 && this.pane.mayWait();
  }

  async #run(): Promise<void> {
    const wasWoken = this.#isWoken;
    const waiters = this.#waiters.splice(0);
    const isRoutine = wasWoken && this.#streak >= QUICK_RESTS_MS.length && !this.#isAsked && waiters.length === 0;
    this.#isAsked = false;
    this.#isPolling = true;
    this.#isWoken = false;
    this.#dueAt = Number.POSITIVE_INFINITY;
    this.polledAt = this.clock.now();
    if (wasWoken) {
      this.#wokenPollAt = this.polledAt;
      this.#streak++;
    }

    const { revisitMs, restMs } = await this.pane.poll(isRoutine);
    const now = this.clock.now();
    this.#restMs = restMs;
    if (revisitMs !== null) this.#schedule(revisitMs === 0 ? 0 : onBeat(now + revisitMs - BEAT_MS / 2, BEAT_MS));
    if (this.#isWoken) this.#scheduleWoken(now);
    else if (wasWoken)
      this.#schedule(onBeat(now + SECOND_POLL_MS, this.#streak > 1 ? Math.max(BEAT_MS, restMs) : BEAT_MS));
    this.#isPolling = false;
    for (const resolve of waiters) resolve();
    this.#arm();
  }
}
