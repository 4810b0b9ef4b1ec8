import { messageOf } from '../protocol/refusal.ts';
import type { SearchHit } from '../protocol/responses.ts';
import type { Client } from './client.ts';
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
  /** The query that `hits` answer. They stay up while the next one is typed, but are never taken for its own. */
  #answered = '';
  #unsubscribe: () => void;

  constructor(private readonly client: Pick<Client, 'api' | 'onForget'>) {
    super();
    this.#unsubscribe = client.onForget((paneId) => this.#forget(paneId));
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
    if (this.#answered !== this.query) this.#show([], false);
    this.changed();
  }

  dispose(): void {
    this.#unsubscribe();
    this.cancel();
  }

  /** An answer that is on its way may be from before, so the search starts again. */
  #forget(paneId: string): void {
    if (this.hits.length === 0 && !this.isSearching) return;
    this.hits = this.hits.filter(({ pane_id }) => pane_id !== paneId);
    void this.find(this.query);
  }

  async #runStages(q: string, signal: AbortSignal): Promise<void> {
    for (const { depth, waitMs } of STAGES) {
      await pause(waitMs, signal);
      signal.throwIfAborted();
      const { hits, truncated } = await this.client.api.search({ q, depth }, signal);
      signal.throwIfAborted();
      this.#show(hits, truncated);
      this.changed();
      if (truncated) return;
    }
  }

  #show(hits: SearchHit[], isTruncated: boolean): void {
    this.#answered = this.query;
    this.hits = hits;
    this.isTruncated = isTruncated;
  }
}
