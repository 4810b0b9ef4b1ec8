import { messageOf } from '../protocol/refusal.ts';
import type { Client } from './client.ts';
import { Observable } from './observable.ts';

export type ArchiveClient = Pick<Client, 'api' | 'onForget' | 'subscribe' | 'liveness' | 'panes'>;

/**
 * The base of models that hold text from the archive. The stream names only a pane when something is forgotten, and
 * the archive has panes that the stream never knew, so each such word means asking again. So does a reconnection.
 */
export abstract class ArchiveReader extends Observable {
  error = '';
  isLoading = false;
  #request = new AbortController();
  #subscriptions: (() => void)[];

  constructor(protected readonly client: ArchiveClient) {
    super();
    let wasLive = client.liveness === 'live';
    this.#subscriptions = [
      client.onForget((paneId) => {
        this.drop(paneId);
        this.reload();
      }),
      client.subscribe(() => {
        const isLive = client.liveness === 'live';
        if (isLive && !wasLive) this.reload();
        wasLive = isLive;
        if (isLive) this.notePanes?.();
      }),
    ];
  }

  /** Asks again for all that is held, and keeps none of it if there is no answer. */
  abstract reload(): void;

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#request.abort();
  }

  /** Lets go of a pane's text without waiting for the daemon. */
  protected abstract drop(paneId: string): void;

  /** The panes may have changed. */
  protected notePanes?(): void;

  /** Asks without showing that it does. Any other request goes before it, and a failure changes nothing. False if it gave way. */
  protected async requestQuietly<Answer>(
    ask: (signal: AbortSignal) => Promise<Answer>,
    take: (answer: Answer) => void,
  ): Promise<boolean> {
    const { signal } = this.#request;
    if (this.isLoading) return false;
    const [result] = await Promise.allSettled([ask(signal)]);
    if (signal.aborted) return false;
    if (result.status === 'fulfilled') take(result.value);
    this.changed();
    return true;
  }

  /** Only the latest request counts. `take` gets undefined if it failed. */
  protected async request<Answer>(
    ask: (signal: AbortSignal) => Promise<Answer>,
    take: (answer: Answer | undefined) => void,
  ): Promise<void> {
    this.#request.abort();
    this.#request = new AbortController();
    const { signal } = this.#request;
    this.isLoading = true;
    this.error = '';
    this.changed();
    const [result] = await Promise.allSettled([ask(signal)]);
    if (signal.aborted) return;
    this.isLoading = false;
    if (result.status === 'rejected') this.error = messageOf(result.reason);
    take(result.status === 'fulfilled' ? result.value : undefined);
    this.changed();
  }
}
