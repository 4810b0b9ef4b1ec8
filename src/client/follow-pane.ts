import { byOrder } from '../log/order.ts';
import type { StateResponse } from '../protocol/responses.ts';
import type { LogEvent, Pane, StreamMessage } from '../protocol/types.ts';
import type { Api } from './api.ts';
import { hasStatus } from './http.ts';
import { pause, Throttle } from './timing.ts';
import { type Connection, Transport } from './transport.ts';

const MAX_EVENTS = 1000;
const RELOAD_REST_MS = 20;
const RECONNECT_MS = 200;

/** A pane and its log, as they were at one moment. */
export interface PaneWithLog {
  pane: Pane;
  events: readonly LogEvent[];
  /** Nothing came before these events. */
  isWhole: boolean;
}

/** Has the daemon poll a pane, and gives it once the keys that it was sent have had their effect. */
export async function freshView(
  api: Api,
  paneId: string,
  signal?: AbortSignal,
  { isTypedAhead = false } = {},
): Promise<PaneWithLog> {
  const { pane, events, earlier } = await api.refreshPane(paneId, signal, { isTypedAhead });
  return { pane, events, isWhole: earlier === null };
}

/** A daemon that may be restarted, on another port or with another token. */
export interface DaemonAccess {
  api: Api;
  /** Points `api` at the daemon as it is now. `gone` means that its tmux server has ended. */
  reconnect(absentMs: number): Promise<'found' | 'absent' | 'gone'>;
}

/** Follows one pane on the stream, across restarts of the daemon. It never moves the read position. */
export class PaneFollower {
  readonly #transport: Transport;
  readonly #life = new AbortController();
  readonly #loading = new Throttle(RELOAD_REST_MS, () => this.#load());
  #pane: Pane | undefined;
  /** Undefined while it has to be loaded. */
  #log: { id: string; seq: number; events: Map<string, LogEvent>; isWhole: boolean } | undefined;
  /** What was streamed since the load under way began, unless that load is already outdated. */
  #arrivals: LogEvent[] | undefined;
  #untaken: PaneWithLog | undefined;
  #end: { error?: unknown } | undefined;
  #wake = new AbortController();
  #isConnected = true;
  #isReconnecting = false;

  constructor(
    private readonly daemon: DaemonAccess,
    private readonly paneId: string,
  ) {
    this.#transport = new Transport(daemon.api, {
      onState: (state) => this.#takeState(state),
      onMessage: (message) => this.#takeMessage(message),
      onConnection: (connection) => this.#takeConnection(connection),
    });
    this.#transport.start(paneId);
  }

  /** Whether the last view is known to be the pane's present. */
  get isCurrent(): boolean {
    return this.#isConnected && this.#log !== undefined;
  }

  /** The newest view that it has not yet given. `gone` once the daemon has no such pane; `quiet` if `ms` pass first. */
  async next(ms = Number.POSITIVE_INFINITY): Promise<PaneWithLog | 'gone' | 'quiet'> {
    if (!this.#untaken && !this.#end) {
      this.#wake = new AbortController();
      await pause(ms, this.#wake.signal);
    }
    const view = this.#untaken;
    this.#untaken = undefined;
    if (view || !this.#end) return view ?? 'quiet';
    if (this.#end.error) throw this.#end.error;
    return 'gone';
  }

  /** With an error, `next` throws that. */
  stop(error?: unknown): void {
    this.#end ??= { error };
    this.#transport.stop();
    this.#loading.stop();
    this.#life.abort();
    this.#wake.abort();
  }

  #takeState({ panes }: StateResponse): void {
    this.#pane = panes.find(({ pane_id }) => pane_id === this.paneId);
    if (this.#pane) this.#reload();
    else this.stop();
  }

  #takeMessage({ type, data }: StreamMessage): void {
    if (type === 'status' || data.pane_id !== this.paneId) return;
    if (type === 'removed') this.stop();
    if (type === 'reset') this.#reload();
    if (type === 'event') {
      this.#arrivals?.push(data.event);
      this.#upsert(data.event);
    }
    if (type === 'pane') {
      this.#pane = data;
      this.#publish();
    }
  }

  #takeConnection(connection: Connection): void {
    this.#isConnected = connection === 'open';
    if (!this.#isConnected && !this.#isReconnecting) this.#reconnect().catch((error) => this.stop(error));
  }

  async #reconnect(): Promise<void> {
    const lostAt = performance.now();
    this.#isReconnecting = true;
    for (let restMs = RECONNECT_MS; !this.#isConnected && !this.#end; ) {
      const daemon = await this.daemon.reconnect(performance.now() - lostAt);
      if (daemon === 'gone') this.stop();
      if (daemon === 'found' && !this.#isConnected && !this.#end) {
        this.#transport.start(this.paneId);
        // A daemon that is slow to answer must get the time to.
        restMs *= 1.5;
      }
      await pause(restMs, this.#life.signal);
    }
    this.#isReconnecting = false;
  }

  #reload(): void {
    this.#log = undefined;
    this.#arrivals = undefined;
    this.#loading.request();
  }

  async #load(): Promise<void> {
    const arrivals: LogEvent[] = [];
    this.#arrivals = arrivals;
    try {
      const { log_id, events_seq, events, earlier } = await this.daemon.api.events(this.paneId);
      if (this.#arrivals !== arrivals) return;
      this.#arrivals = undefined;
      const byId = new Map(events.map((event) => [event.id, event]));
      this.#log = { id: log_id, seq: events_seq, events: byId, isWhole: earlier === null };
      for (const event of arrivals) this.#upsert(event);
      this.#publish();
    } catch (error) {
      if (hasStatus(error, 404)) return this.stop();
      await pause(RECONNECT_MS, this.#life.signal);
      this.#reload();
    }
  }

  #upsert(event: LogEvent): void {
    const log = this.#log;
    if (!log || event.seq <= log.seq) return;
    log.seq = event.seq;
    log.events.set(event.id, event);
  }

  /** A pane is sent after its events, so the two agree whenever the stream has caught up with the last load. */
  #publish(): void {
    const [pane, log] = [this.#pane, this.#log];
    if (!pane || !log || this.#end || pane.log_id !== log.id || pane.events_seq !== log.seq) return;
    const events = [...log.events.values()].sort(byOrder);
    for (const { id } of events.slice(0, -MAX_EVENTS)) log.events.delete(id);
    this.#untaken = { pane, events, isWhole: log.isWhole };
    log.isWhole &&= events.length <= MAX_EVENTS;
    this.#wake.abort();
  }
}
