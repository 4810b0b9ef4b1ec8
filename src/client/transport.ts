import { createParser } from 'eventsource-parser';
import { HEARTBEAT_MS, type StateResponse } from '../protocol/responses.ts';
import type { StreamMessage } from '../protocol/types.ts';
import type { Api } from './api.ts';
import { hasStatus } from './http.ts';
import { pause, Watchdog } from './timing.ts';

/** The daemon sends a first byte at once, so a silence this long means that a proxy holds the body back. */
const FIRST_BYTE_MS = 1200;
const STALL_MS = HEARTBEAT_MS * 1.5;
const REQUEST_MS = 10_000;
const LONG_POLL_MS = 32_000;
const POLL_REST_MS = 250;
/** A slow moment looks like a proxy that never streams, so polling is not for ever. */
const RETRY_STREAM_MS = 10 * 60_000;
const BACKOFF_MS = { first: 250, longest: 15_000 };

type Mode = 'GET' | 'POST' | 'poll';
export type Connection = 'connecting' | 'open' | 'down' | 'unpaired';

interface Receiver {
  /** Everything afresh: at the start, and whenever the cursor could not be resumed. */
  onState(state: StateResponse): void;
  onMessage(message: StreamMessage): void;
  onConnection(connection: Connection): void;
}

/** Delivers each of the daemon's messages once, by the best way that the proxies between us let through. */
export class Transport {
  #mode: Mode = 'GET';
  #cursor: string | undefined;
  #pane: string | undefined;
  #failures = 0;
  #run: AbortController | undefined;

  constructor(
    private readonly api: Api,
    private readonly receiver: Receiver,
  ) {}

  get isRunning(): boolean {
    return this.#run !== undefined;
  }

  /** Connects now, from where it left off, giving up any earlier connection. `pane` limits `event` messages. */
  start(pane?: string): void {
    this.stop();
    this.#pane = pane;
    this.#failures = 0;
    this.#run = new AbortController();
    void this.#keepConnected(this.#run.signal);
  }

  stop(): void {
    this.#run?.abort();
    this.#run = undefined;
  }

  async #keepConnected(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const watchdog = new Watchdog(signal);
      try {
        await this.#connect(watchdog);
      } catch (error) {
        if (!signal.aborted) await this.#recover(error, watchdog.hasExpired, signal);
      } finally {
        watchdog.release();
      }
    }
  }

  async #connect(watchdog: Watchdog): Promise<void> {
    if (this.#cursor === undefined) {
      const state = await this.api.state(watchdog.allow(REQUEST_MS));
      watchdog.signal.throwIfAborted();
      this.#cursor = state.cursor;
      this.receiver.onState(state);
    }
    if (this.#mode === 'poll') await this.#poll(watchdog);
    else await this.#stream(this.#mode, watchdog);
  }

  async #recover(error: unknown, hasTimedOut: boolean, signal: AbortSignal): Promise<void> {
    if (hasStatus(error, 401)) {
      this.stop();
      this.receiver.onConnection('unpaired');
      return;
    }
    if (hasStatus(error, 400)) this.#cursor = undefined;
    // Polling failed too, so it was the network that held the stream back.
    if (this.#mode === 'poll') this.#mode = 'GET';
    this.receiver.onConnection(this.#failures === 0 && !hasTimedOut ? 'connecting' : 'down');
    const longest = Math.min(BACKOFF_MS.first * 2 ** this.#failures++, BACKOFF_MS.longest);
    await pause(longest * (0.5 + Math.random() / 2), signal);
  }

  async #stream(method: 'GET' | 'POST', watchdog: Watchdog): Promise<void> {
    let hasStreamed = false;
    const parser = createParser({
      onEvent: ({ event, data, id }) => {
        if (watchdog.signal.aborted || this.#cursor === undefined) return;
        if (!hasStreamed) this.#opened();
        hasStreamed = true;
        this.#deliver({ type: event, data: JSON.parse(data) } as StreamMessage, id);
      },
    });
    try {
      const response = await this.api.stream(method, this.#query, watchdog.allow(FIRST_BYTE_MS));
      const reader = response.body?.getReader();
      const decoder = new TextDecoder();
      while (this.#cursor !== undefined) {
        const chunk = await reader?.read();
        if (!chunk || chunk.done) throw new Error('The stream ended.');
        parser.feed(decoder.decode(chunk.value, { stream: true }));
        if (hasStreamed) watchdog.allow(STALL_MS);
      }
    } catch (error) {
      if (hasStreamed || !watchdog.hasExpired) throw error;
      this.#mode = method === 'GET' ? 'POST' : 'poll';
    }
  }

  async #poll(watchdog: Watchdog): Promise<void> {
    // Without a cursor the answer comes at once, which shows that the daemon is there.
    await this.api.poll({ pane: this.#pane }, watchdog.allow(REQUEST_MS));
    this.#opened();
    const until = Date.now() + RETRY_STREAM_MS;
    while (Date.now() < until) {
      const { cursor, messages } = await this.api.poll(this.#query, watchdog.allow(LONG_POLL_MS));
      watchdog.signal.throwIfAborted();
      for (const message of messages) this.#deliver(message);
      if (this.#cursor === undefined) return;
      this.#cursor = cursor;
      await pause(POLL_REST_MS, watchdog.signal);
    }
    this.#mode = 'GET';
  }

  get #query() {
    return { cursor: this.#cursor, pane: this.#pane };
  }

  #opened(): void {
    this.#failures = 0;
    this.receiver.onConnection('open');
  }

  #deliver(message: StreamMessage, cursor?: string): void {
    if (message.type === 'reset' && message.data.pane_id === null && !message.data.forgotten) {
      this.#cursor = undefined;
      return;
    }
    if (cursor) this.#cursor = cursor;
    this.receiver.onMessage(message);
  }
}
