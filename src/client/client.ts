import type { StateResponse } from '../protocol/responses.ts';
import type { Pane, StreamMessage } from '../protocol/types.ts';
import { Api, bareId } from './api.ts';
import { Feed } from './feed.ts';
import type { HttpOptions } from './http.ts';
import type { Liveness } from './liveness.ts';
import { Observable } from './observable.ts';
import { Tools } from './tools.ts';
import { type Connection, Transport } from './transport.ts';

/** The daemon's panes, and the feeds that are open, kept current over one connection. */
export class Client extends Observable {
  readonly api: Api;
  readonly panes = new Map<string, Pane>();
  tools = new Tools();
  /** Whether `panes` has been filled yet. */
  isReady = false;
  #connection: Connection = 'connecting';
  #isStale = false;
  #feeds = new Set<Feed>();
  #forgetListeners = new Set<(paneId: string) => void>();
  #transport: Transport;

  constructor(options: HttpOptions) {
    super();
    this.api = new Api(options);
    this.#transport = new Transport(this.api, {
      onState: (state) => this.#takeState(state),
      onMessage: (message) => this.#takeMessage(message),
      onConnection: (connection) => this.#takeConnection(connection),
    });
  }

  get liveness(): Liveness {
    if (this.#connection === 'open') return this.#isStale ? 'stale' : 'live';
    return this.#connection === 'down' ? 'offline' : this.#connection;
  }

  /** Connects. Call it again on waking: a connection that slept may be dead without saying so. */
  start(): void {
    this.#takeConnection('connecting');
    this.#transport.start(this.#eventFilter);
  }

  /** Lets the connection go. `start` carries on from the same place. */
  stop(): void {
    this.#transport.stop();
    if (this.#connection === 'open') this.#takeConnection('connecting');
  }

  /**
   * Tells of each pane whose past may have been forgotten or hidden: whatever was fetched of it must be let go. An empty
   * id stands for whatever only the archive had.
   */
  onForget(listener: (paneId: string) => void): () => void {
    this.#forgetListeners.add(listener);
    return () => this.#forgetListeners.delete(listener);
  }

  openFeed(paneId: string): Feed {
    const feed = new Feed(this, `%${bareId(paneId)}`);
    this.#changeFeeds(() => this.#feeds.add(feed));
    // A log that was read before the stream's starting point could miss what came in between.
    if (this.isReady) feed.reload();
    return feed;
  }

  closeFeed(feed: Feed): void {
    feed.dispose();
    this.#changeFeeds(() => this.#feeds.delete(feed));
  }

  #changeFeeds(change: () => void): void {
    const before = this.#eventFilter;
    change();
    if (this.#transport.isRunning && this.#eventFilter !== before) this.#transport.start(this.#eventFilter);
  }

  get #eventFilter(): string | undefined {
    const [only = 'none', ...others] = new Set([...this.#feeds].map(({ paneId }) => bareId(paneId)));
    return others.length > 0 ? undefined : only;
  }

  #takeState({ panes, stale, agents }: StateResponse): void {
    const before = [...this.panes.values()];
    this.tools = new Tools(agents);
    this.panes.clear();
    for (const pane of panes) this.panes.set(pane.pane_id, pane);
    this.#isStale = stale;
    this.isReady = true;
    for (const { pane_id, log_id } of before) if (this.panes.get(pane_id)?.log_id !== log_id) this.#forget(pane_id);
    for (const feed of this.#feeds) feed.reload();
    this.changed();
  }

  #takeMessage(message: StreamMessage): void {
    for (const feed of this.#feeds) feed.take(message);
    if (message.type === 'pane') this.#takePane(message.data);
    else if (message.type === 'removed') this.#takeRemoval(message.data.pane_id);
    else if (message.type === 'reset' && message.data.forgotten) this.#forget(message.data.pane_id ?? '');
    else if (message.type === 'status') this.#isStale = message.data.stale;
    else return;
    this.changed();
  }

  #takePane(pane: Pane): void {
    const before = this.panes.get(pane.pane_id);
    this.panes.set(pane.pane_id, pane);
    if (before && before.log_id !== pane.log_id) this.#forget(pane.pane_id);
  }

  #takeRemoval(paneId: string): void {
    this.panes.delete(paneId);
    this.#forget(paneId);
  }

  #forget(paneId: string): void {
    for (const listener of this.#forgetListeners) listener(paneId);
  }

  #takeConnection(connection: Connection): void {
    this.#connection = connection;
    for (const feed of this.#feeds) {
      if (connection !== 'open') feed.lookAway();
      else if (feed.error) feed.reload();
    }
    this.changed();
  }
}
