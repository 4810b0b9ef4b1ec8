import { html, nothing, type ReactiveControllerHost } from 'lit';
import type { SendRequest, SendResponse } from '../../src/protocol/responses.ts';
import { client } from '../base/connection.ts';
import { Loader } from '../base/loader.ts';
import { refusal } from './consent-hint.ts';
import { once } from './once.ts';

/** Sends input to a pane, one request at a time, and says what came of it. */
export class SendController {
  #sending: Loader<SendResponse>;

  constructor(private readonly host: ReactiveControllerHost & { paneId: string }) {
    this.#sending = new Loader(host);
  }

  get isBusy(): boolean {
    return this.#sending.isLoading;
  }

  /** Gives whether it was sent. */
  async send(request: SendRequest): Promise<boolean> {
    if (this.isBusy) return false;
    const { paneId } = this.host;
    this.#sending.clear();
    await this.#sending.load(
      once([paneId, request], (request_id) => client.api.send(paneId, { ...request, request_id })),
    );
    return !this.#sending.error;
  }

  /** Forgets the last outcome, unless a request is under way. */
  reset(): void {
    if (!this.isBusy) this.#sending.clear();
  }

  outcome(): unknown {
    const { error, value } = this.#sending;
    if (!value) return error ? refusal(error, this.host.paneId, 'input') : nothing;
    if (value.taken) return html`<p class="unseen" role="status">The pane took it.</p>`;
    return html`<p class="note" role="status">Sent, but the pane has not reacted.</p>`;
  }
}
