import { css, html, nothing, type ReactiveController, type ReactiveControllerHost } from 'lit';
import { hasStatus } from '../../src/client/http.ts';
import { isFor, isOvertaken, Outbox, type Outcome, remediesFor } from '../../src/client/outbox.ts';
import type { SendRequest } from '../../src/protocol/responses.ts';
import type { Question } from '../../src/protocol/types.ts';
import { plainText } from '../../src/text/text.ts';
import { client } from '../base/connection.ts';
import { problem } from '../base/loader.ts';
import { refusal } from './consent-hint.ts';

type SendHost = ReactiveControllerHost & { paneId: string; question: Question | null };

export const outcomeStyles = css`
  .typed { max-height: 4.5em; padding: 4px 8px; overflow-y: auto; border-radius: 6px; background: var(--sunken); }
  .remedies { flex-wrap: wrap; gap: 6px; padding: 6px 0; }
`;

/** Sends input to a pane, and says what came of it for as long as that is about the question on screen. */
export class SendController implements ReactiveController {
  readonly #outbox = new Outbox((request, signal) => client.api.send(this.host.paneId, request, signal));
  #question: Question | null = null;

  /** `retry` sends a request again with a way past text that stood in the pane. */
  constructor(
    private readonly host: SendHost,
    private readonly retry: (request: SendRequest) => unknown = (request) => this.send(request),
  ) {
    host.addController(this);
    this.#outbox.subscribe(() => host.requestUpdate());
  }

  get isBusy(): boolean {
    return this.#outbox.isBusy;
  }

  /** It shows ways past text that stood in the pane. */
  get isOffering(): boolean {
    return this.#outbox.outcome?.typed !== undefined;
  }

  hostUpdate(): void {
    const { outcome } = this.#outbox;
    // The refusal may come before the news that explains it.
    const isExplained = outcome && isOvertaken(outcome) && isFor(outcome.request, this.#question);
    if (this.host.question?.id !== this.#question?.id && !isExplained) this.#outbox.outcome = null;
    this.#question = this.host.question;
  }

  /** Gives whether it was sent. */
  async send(request: SendRequest): Promise<boolean> {
    const isSent = await this.#outbox.send(request);
    const { outcome } = this.#outbox;
    // The daemon knows more than the page does, so the stream may have stalled.
    if (outcome && isOvertaken(outcome) && isFor(request, this.host.question)) client.start();
    return isSent;
  }

  clear(): void {
    this.#outbox.clear();
  }

  outcome(): unknown {
    const { outcome } = this.#outbox;
    const { question, paneId } = this.host;
    if (!outcome || (outcome.isSent && question && !isFor(outcome.request, question))) return nothing;
    if (outcome.typed !== undefined) return this.#remedies(outcome);
    if (hasStatus(outcome.error, 403)) return refusal(outcome.error, paneId, 'input');
    if (!outcome.isSent) return problem(outcome.message);
    return html`<p class=${outcome.isFine ? 'unseen' : 'note'} role="status">${outcome.message}</p>`;
  }

  #remedies(outcome: Outcome) {
    return html`<div role="alert">
        <p class="note problem">Nothing was sent. This is already typed there:</p>
        <pre class="typed">${plainText(outcome.typed ?? '')}</pre>
      </div>
      <div class="line remedies">
        ${remediesFor(outcome).map(
          ({ label, request }) => html`<button class="button" @click=${() => this.retry(request)}>${label}</button>`,
        )}
        <button class="text-button" @click=${() => this.clear()}>Leave it</button>
      </div>`;
  }
}
