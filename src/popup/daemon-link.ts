import { Client } from '../client/client.ts';
import type { HttpOptions } from '../client/http.ts';
import { messageOf } from '../protocol/refusal.ts';
import type { Actions } from './actions.ts';
import { lightFetch } from './light-fetch.ts';

const PATIENCE_MS = 1500;

/** A client of the daemon, which it starts if need be and finds again if it moves to another port. */
export class DaemonLink {
  readonly client: Client;
  hasTriedToStart = false;
  /** Why the daemon could not be started. */
  failure = '';
  #isStarting = false;
  #options: HttpOptions = { url: '', fetch: lightFetch };

  constructor(
    private readonly actions: Pick<Actions, 'findDaemon' | 'startDaemon'>,
    private readonly onChange: () => void,
  ) {
    this.client = new Client(this.#options);
    this.client.subscribe(onChange);
    this.client.subscribe(() => this.#lookAgain());
  }

  connect(): void {
    if (this.#find()) {
      this.client.start();
      setTimeout(() => this.client.isReady || this.startDaemon(), PATIENCE_MS).unref();
    } else {
      void this.startDaemon();
    }
  }

  async startDaemon(): Promise<void> {
    if (this.#isStarting) return;
    this.#isStarting = true;
    this.hasTriedToStart = true;
    this.failure = '';
    this.onChange();
    try {
      await this.actions.startDaemon();
      this.#find();
      this.client.start();
    } catch (error) {
      this.failure = messageOf(error);
    }
    this.#isStarting = false;
    this.onChange();
  }

  /** A daemon that goes away later is not started again unasked: someone may have stopped it. */
  #lookAgain(): void {
    const { liveness } = this.client;
    if (liveness !== 'offline' && liveness !== 'unpaired') return;
    const { url, token } = this.#options;
    this.#find();
    if (url !== this.#options.url || token !== this.#options.token) this.client.start();
  }

  #find(): boolean {
    const address = this.actions.findDaemon();
    Object.assign(this.#options, address);
    return address !== null;
  }
}
