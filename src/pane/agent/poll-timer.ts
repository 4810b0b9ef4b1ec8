import type { PaneHost } from '../host.ts';

/** Asks for a poll at the earliest of the times that it was given. With none, it costs nothing. */
export class PollTimer {
  #next: { dueAt: number; cancel(): void } | null = null;

  constructor(private readonly host: Pick<PaneHost, 'clock' | 'pollSoon'>) {}

  /** `dueAt` is on the monotonic clock. */
  set(dueAt: number): void {
    if (this.#next && dueAt >= this.#next.dueAt) return;
    this.clear();
    const { clock } = this.host;
    const cancel = clock.after(Math.max(0, dueAt - clock.now()) + 1, () => {
      this.#next = null;
      this.host.pollSoon();
    });
    this.#next = { dueAt, cancel };
  }

  clear(): void {
    this.#next?.cancel();
    this.#next = null;
  }
}
