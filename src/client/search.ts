import { messageOf } from '../protocol/refusal.ts';
import type { SearchHit } from '../protocol/responses.ts';
import type { Api } from './api.ts';
import { Observable } from './observable.ts';
import { pause } from './timing.ts';

/** Logs are in memory and cheap to search; scrollback and transcripts wait until the typing has stopped. */
const STAGES = [
  { depth: 'log', waitMs: 80 },
  { depth: undefined, waitMs: 300 },
] as const;

/** Search as you type. A new query cancels the one before. */
export class Search extends Observable {
  query = '';
  hits: SearchHit[] = [];
  isTruncated = false;
  isSearching = false;
  /** False if the search failed or was cancelled. */
  isComplete = false;
  error = '';
  #run = new AbortController();

  constructor(private readonly api: Api) {
    super();
  }

  async find(query: string): Promise<void> {
    this.#run.abort();
    this.#run = new AbortController();
    const { signal } = this.#run;
    this.query = query;
    this.error = '';
    this.isComplete = false;
    this.isSearching = query.trim() !== '';
    if (!this.isSearching) this.#show([], false);
    this.changed();
    try {
      if (this.isSearching) await this.#runStages(query, signal);
      this.isComplete = true;
    } catch (error) {
      if (!signal.aborted) this.error = messageOf(error);
    }
    if (!signal.aborted) this.cancel();
  }

  /** Stops searching, and keeps what was found so far. */
  cancel(): void {
    this.#run.abort();
    this.isSearching = false;
    this.changed();
  }

  async #runStages(q: string, signal: AbortSignal): Promise<void> {
    for (const { depth, waitMs } of STAGES) {
      await pause(waitMs, signal);
      signal.throwIfAborted();
      const { hits, truncated } = await this.api.search({ q, depth }, signal);
      signal.throwIfAborted();
      this.#show(hits, truncated);
      this.changed();
      if (truncated) return;
    }
  }

  #show(hits: SearchHit[], isTruncated: boolean): void {
    this.hits = hits;
    this.isTruncated = isTruncated;
  }
}
