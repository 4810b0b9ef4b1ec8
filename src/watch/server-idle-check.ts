import { sleepsOf } from '../process/proc-stat.ts';

const QUIET_SWEEPS = 3;
/** A change in the instant between a listing and the count that follows it goes unseen, so some sweeps always list. */
const LIST_EVERY_MS = 60_000;

/** Tells that the tmux server has slept since it was last listed. Nothing in it can have changed then. */
export class ServerIdleCheck {
  #sweeps = 0;
  #countAtSweep: number | undefined;
  #countAfterListing: number | null = null;

  constructor(private readonly serverPid: number) {}

  /** Whether this sweep, of one every `sweepMs`, can do without a listing. If not, call `noteListing` after it. */
  isIdle(sweepMs: number): boolean {
    const sleeps = sleepsOf(this.serverPid);
    const hasSlept = sleeps?.isAsleep && sleeps.count === this.#countAfterListing;
    this.#countAtSweep = sleeps?.count;
    this.#sweeps = hasSlept ? this.#sweeps + 1 : 0;
    return this.#sweeps >= QUIET_SWEEPS && this.#sweeps % Math.ceil(LIST_EVERY_MS / sweepMs) !== 0;
  }

  noteListing(): void {
    const sleeps = sleepsOf(this.serverPid);
    // It is often still clearing the client away, and then has one more sleep to come.
    const count = sleeps && sleeps.count + (sleeps.isAsleep ? 0 : 1);
    // The listing itself woke the server. Where the count does not show that, it shows nothing.
    this.#countAfterListing = count === this.#countAtSweep ? null : count;
  }

  /** The next sweep lists, whatever the server has done. */
  end(): void {
    this.#sweeps = 0;
  }
}
