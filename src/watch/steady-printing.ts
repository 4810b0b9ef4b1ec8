/** A program is steady once it has printed for this long, with no pause that long. */
const STEADY_MS = 2000;
/** How much of what tmux holds may scroll by between polls. The rest is for wrapped lines and a quickening pace. */
const SAFE_SHARE = 0.25;

/** Tells whether a pane is only printing more of the same run, so that its next poll can wait without loss. */
export class SteadyPrinting {
  /** Null unless a program is printing. */
  #since: number | null = null;
  #printedAt = 0;
  #safeUntil = 0;

  mayWait(now: number): boolean {
    return this.#since !== null && this.#printedAt - this.#since >= STEADY_MS && now < this.#safeUntil;
  }

  /** A poll has found output, or was woken by some. */
  notePrinted(now: number, scrolledShare: number, isRunning: boolean): void {
    this.#safeUntil =
      scrolledShare > 0 ? now + ((now - this.#printedAt) * SAFE_SHARE) / scrolledShare : Number.POSITIVE_INFINITY;
    this.#since = isRunning ? (this.#since ?? now) : null;
    this.#printedAt = now;
  }

  /** The pane is known to have printed nothing more until now. */
  noteSilence(now: number): void {
    if (now - this.#printedAt >= STEADY_MS) this.#since = null;
  }
}
