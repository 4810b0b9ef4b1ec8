import type { StateResponse } from '../protocol/responses.ts';
import type { Pane, StreamMessage } from '../protocol/types.ts';
import { Api, bareId } from './api.ts';
import { Feed } from './feed.ts';
import type { HttpOptions } from './http.ts';
import { Observable } from './observable.ts';
import { Tools } from './tools.ts';
import { type Connection, Transport } from './transport.ts';

/** Whether what is shown is current. `stale` means that the daemon answers but tmux does not. */
export type Liveness = 'connecting' | 'live' | 'stale' | 'offline' | 'unpaired';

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
    this.tools = new Tools(agents);
    this.panes.clear();
    for (const pane of panes) this.panes.set(pane.pane_id, pane);
    this.#isStale = stale;
    this.isReady = true;
    for (const feed of this.#feeds) feed.reload();
    this.changed();
  }

  #takeMessage(message: StreamMessage): void {
    for (const feed of this.#feeds) feed.take(message);
    if (message.type === 'pane') this.panes.set(message.data.pane_id, message.data);
    else if (message.type === 'removed') this.panes.delete(message.data.pane_id);
    else if (message.type === 'status') this.#isStale = message.data.stale;
    else return;
    this.changed();
  }

  #takeConnection(connection: Connection): void {
    this.#connection = connection;
    for (const feed of this.#feeds) if (connection === 'open' && feed.error) feed.reload();
    this.changed();
  }
}
