/** Asks for an observation at the earliest of the times that it was given. With none, it costs nothing. */
export class PollTimer {
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;

  constructor(private readonly ring: () => void) {}

  set(dueAt: number): void {
    if (dueAt >= this.#dueAt) return;
    this.clear();
    this.#dueAt = dueAt;
    const ring = () => {
      this.clear();
      this.ring();
    };
    this.#timer = setTimeout(ring, Math.max(0, dueAt - Date.now()) + 1).unref();
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#dueAt = Number.POSITIVE_INFINITY;
  }
}
