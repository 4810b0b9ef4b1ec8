import { html, nothing, type ReactiveControllerHost } from 'lit';
import { ApiError } from '../../src/client/http.ts';
import type { SendRequest, SendResponse } from '../../src/log/responses.ts';
import { client } from '../base/connection.ts';
import { Loader } from '../base/loader.ts';
import { refusal } from './consent-hint.ts';

/** Sends input to a pane, one request at a time, and says what came of it. */
export class Sender {
  #sending: Loader<SendResponse>;
  /** A request that got no answer from the daemon may have been sent: trying it again must reuse its id. */
  #unanswered: { content: string; id: string } | undefined;

  constructor(private readonly host: ReactiveControllerHost & { paneId: string }) {
    this.#sending = new Loader(host);
  }

  get isBusy(): boolean {
    return this.#sending.isLoading;
  }

  /** Gives whether it was sent. */
  async send(request: SendRequest): Promise<boolean> {
    if (this.isBusy) return false;
    const content = JSON.stringify(request);
    const id = this.#unanswered?.content === content ? this.#unanswered.id : newRequestId();
    this.#sending.clear();
    await this.#sending.load(client.api.send(this.host.paneId, { ...request, request_id: id }));
    const { error } = this.#sending;
    this.#unanswered = error instanceof ApiError && !error.isFromDaemon ? { content, id } : undefined;
    return !error;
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

/** `crypto.randomUUID` is missing over plain HTTP. */
function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}
