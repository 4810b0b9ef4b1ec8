/** Timers take a longer delay for none. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Waits, but no longer than until `signal` aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, signal.aborted ? 0 : Math.min(ms, LONGEST_TIMER_MS));
    signal.addEventListener('abort', finish);
  });
}

/** Runs a task at once when asked, and once more after a rest if it was asked again meanwhile. */
export class Throttle {
  #isBusy = false;
  #isWanted = false;
  #life = new AbortController();

  constructor(
    private readonly restMs: number,
    private readonly task: () => Promise<void>,
  ) {}

  request(): void {
    this.#isWanted = true;
    if (!this.#isBusy) void this.#drain();
  }

  stop(): void {
    this.#life.abort();
  }

  async #drain(): Promise<void> {
    this.#isBusy = true;
    while (this.#isWanted && !this.#life.signal.aborted) {
      this.#isWanted = false;
      await this.task();
      await pause(this.restMs, this.#life.signal);
    }
    this.#isBusy = false;
  }
}

/** A signal that aborts with its parent, or when nothing has fed it for too long. */
export class Watchdog {
  hasExpired = false;
  #controller = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly parent: AbortSignal) {
    parent.addEventListener('abort', this.release);
    if (parent.aborted) this.release();
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  allow(ms: number): AbortSignal {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.hasExpired = true;
      this.release();
    }, ms);
    return this.signal;
  }

  release = (): void => {
    clearTimeout(this.#timer);
    this.parent.removeEventListener('abort', this.release);
    this.#controller.abort();
  };
}
