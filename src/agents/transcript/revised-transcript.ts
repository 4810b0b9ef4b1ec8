import type { Entry, FullEntry, Transcript } from '../agent.ts';
import { stampOf } from '../store/files.ts';
import { withoutBody } from './entries.ts';

/** How many of the newest entries are checked for changes, besides those that are still running. */
const WATCHED_ENTRIES = 40;
const MAX_ADVANCE_ENTRIES = 2000;

/** Gives a conversation's entries newest first. It may skip those from `before` on. */
type EntrySource = (before?: string) => AsyncIterable<FullEntry>;

/** A conversation whose store is changed in place, so that news is found by reading its end again and comparing. */
export class RevisedTranscript implements Transcript {
  #stamp = '';
  #watched: Entry[] = [];

  constructor(
    readonly paths: string[],
    readonly source: EntrySource,
  ) {}

  async tail(limit: number): Promise<Entry[]> {
    const stamp = stampOf(...this.paths);
    const entries = await this.#newest(limit, withoutBody);
    this.#watch(entries, stamp);
    return entries;
  }

  async advance(): Promise<Entry[] | 'rewritten'> {
    const stamp = stampOf(...this.paths);
    if (stamp === this.#stamp) return [];
    const floor = this.#watched[0]?.position ?? '';
    const entries: Entry[] = [];
    for await (const entry of this.source()) {
      if (entry.position < floor) break;
      if (entries.push(withoutBody(entry)) > MAX_ADVANCE_ENTRIES) return 'rewritten';
    }

    const positions = new Map(entries.map(({ id, position }) => [id, position]));
    if (this.#watched.some(({ id, position }) => positions.get(id) !== position)) return 'rewritten';
    const known = new Set(this.#watched.map((entry) => JSON.stringify(entry)));
    this.#watch(entries.reverse(), stamp);
    return entries.filter((entry) => !known.has(JSON.stringify(entry)));
  }

  before(position: string, limit: number): Promise<Entry[]> {
    return this.#newest(limit, (entry) => (entry.position < position ? withoutBody(entry) : null), position);
  }

  async open(id: string): Promise<FullEntry | null> {
    return (await this.select(1, (entry) => entry.id === id))[0] ?? null;
  }

  select(limit: number, test: (entry: FullEntry) => boolean): Promise<FullEntry[]> {
    return this.#newest(limit, (entry) => (test(entry) ? entry : null));
  }

  #watch(entries: Entry[], stamp: string): void {
    const isWatched = ({ meta }: Entry, index: number) => meta?.running || index >= entries.length - WATCHED_ENTRIES;
    this.#stamp = stamp;
    this.#watched = entries.slice(entries.findIndex(isWatched));
  }

  async #newest<Kept>(limit: number, keep: (entry: FullEntry) => Kept | null, before?: string): Promise<Kept[]> {
    const found: Kept[] = [];
    for await (const entry of this.source(before)) {
      if (found.length >= limit) break;
      const kept = keep(entry);
      if (kept) found.push(kept);
    }
    return found.reverse();
  }
}
