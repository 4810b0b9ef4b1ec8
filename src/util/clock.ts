/** Time, and the only way to wait for it. */
export interface Clock {
  /** Milliseconds that never jump. Deadlines use this. */
  now(): number;
  /** Unix milliseconds, which jump when the system's clock is set. They only date things. */
  date(): number;
  /** Gives a function that cancels the call. */
  after(ms: number, run: () => void): () => void;
}

/** One instant on both of a clock's scales. */
export interface Instant {
  now: number;
  date: number;
}

export function instantOn(clock: Clock): Instant {
  return { now: clock.now(), date: clock.date() };
}

/** The date of an earlier reading of `now`. */
export function dateOf(earlier: number, { now, date }: Instant): number {
  return date - Math.round(now - earlier);
}
