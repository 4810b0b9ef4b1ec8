import type { Entry } from '../agent.ts';

/** Collects the last `limit` entries by position, each in its latest revision. */
export class Newest<Kept extends Entry> {
  #entries = new Map<string, Kept>();

  constructor(readonly limit: number) {}

  put(entry: Kept): void {
    this.#entries.set(entry.id, entry);
    if (this.#entries.size > this.limit * 2) this.#entries = new Map(this.list().map((kept) => [kept.id, kept]));
  }

  drop(id: string): void {
    this.#entries.delete(id);
  }

  list(): Kept[] {
    const sorted = [...this.#entries.values()].sort((left, right) => (left.position < right.position ? -1 : 1));
    return sorted.slice(Math.max(0, sorted.length - this.limit));
  }
}
