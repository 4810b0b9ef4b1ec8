import { css, html, nothing } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import type { ConsentResponse, SendRequest } from '../../src/protocol/responses.ts';
import type { Question } from '../../src/protocol/types.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import { Loader } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import './consent-hint.ts';
import { isSecondTap } from './double-tap.ts';
import { SendController } from './sender.ts';

const ARROWS = { Left: icon('left'), Up: icon('up'), Down: icon('down'), Right: icon('right') };
/** By tmux's name for each. */
const KEYS = { Escape: 'Esc', Tab: 'Tab', ...ARROWS, Enter: 'Enter', 'C-c': 'Ctrl-C' };
const CONSENT_CHECK_MS = 2000;
const CONSENT_CHECKS = 60;

/** The text box and the key row or, without consent, how to get them. */
@customElement('panelog-composer')
export class Composer extends ViewElement {
  static override styles = [
    ViewElement.styles,
    css`
      :host { display: block; }
      form.line { align-items: end; gap: 6px; padding: 8px 0; }
      textarea.field { max-height: 30dvh; resize: none; field-sizing: content; }
      .primary { padding: 0; }
      .keys { display: flex; margin: -4px -6px 2px; overflow-x: auto; scrollbar-width: none; }
      .keys .chip { display: grid; flex: 1 0 44px; place-items: center; min-width: 0; max-width: 84px; padding: 0; }
      .keys .chip { border-width: 4px 2px; border-radius: 10px / 12px; color: var(--text); font-size: 12px; }
      summary { justify-content: center; min-height: 44px; cursor: pointer; }
      summary svg { width: 15px; }
      summary b { color: var(--accent); font-weight: 550; }
      details[open] { padding-bottom: 10px; }
    `,
  ];

  @property() paneId = '';
  @property({ attribute: false }) question: Question | null = null;
  @state() private isHintOpen = false;
  @query('.field') private field!: HTMLInputElement;
  #consent = new Loader<ConsentResponse>(this);
  #sender = new SendController(this);
  #queue: Promise<boolean> | undefined;
  #isSubmitting = false;
  #timer: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.listen(document, 'visibilitychange', () => document.hidden || this.#checkConsent());
    this.listen(window, 'focus', () => this.#checkConsent());
    this.onDisconnect(() => clearTimeout(this.#timer));
    void this.#checkConsent();
  }

  override render() {
    const { value, error } = this.#consent;
    if (!value?.input) return value || error ? this.#readOnly() : nothing;
    return html`${this.#sender.outcome()}
      <form class="line" @submit=${this.#handleSubmit}>
        ${this.#textBox()}
        <button class="button primary" aria-label="Send" aria-disabled=${this.#sender.isBusy}>${icon('up')}</button>
      </form>
      <div class="keys" role="group" aria-label="Keys">
        ${Object.entries(KEYS).map(([key, label]) => this.#key(key, label))}
      </div>`;
  }

  #readOnly() {
    return html`<details @toggle=${this.#handleToggle}>
      <summary class="line small">${icon('lock')}Read-only <b>Allow typing</b></summary>
      ${this.isHintOpen ? html`<panelog-consent-hint .paneId=${this.paneId}></panelog-consent-hint>` : nothing}
    </details>`;
  }

  #textBox() {
    if (this.question?.secret) {
      return html`<input class="field" type="password" autocomplete="off" aria-label="Password" placeholder="Password">`;
    }
    return html`<textarea class="field" rows="1" aria-label="Text for the pane" autocapitalize="off" autocorrect="off"
      placeholder=${this.question ? 'Type an answer' : 'Type into the pane'} @keydown=${this.#handleKeydown}></textarea>`;
  }

  #key(key: string, label: unknown) {
    const press = (tap: MouseEvent) => {
      if (key in ARROWS || !isSecondTap(key, tap)) void this.#send({ keys: [key], question: this.question?.id });
    };
    return html`<button class="chip" aria-label=${typeof label === 'string' ? label : key} @click=${press}>${label}</button>`;
  }

  /** Waits its turn, since the daemon takes one action at a time. What follows a failure is dropped. */
  #send(request: SendRequest): Promise<boolean> {
    const turn = (this.#queue ?? Promise.resolve(true)).then((isClear) => isClear && this.#sender.send(request));
    this.#queue = turn;
    return turn.finally(() => {
      if (this.#queue === turn) this.#queue = undefined;
    });
  }

  async #handleSubmit(event: Event): Promise<void> {
    event.preventDefault();
    const { field } = this;
    const text = field.value;
    if (text === '' || this.#isSubmitting) return;
    this.#isSubmitting = true;
    const isSent = await this.#send({ text, question: this.question?.id });
    this.#isSubmitting = false;
    if (isSent && field.value.startsWith(text)) field.value = field.value.slice(text.length);
  }

  /** With a real keyboard Enter sends. On a phone it is the only way to type a newline. */
  #handleKeydown(event: KeyboardEvent): void {
    const isPlainEnter = event.key === 'Enter' && !event.shiftKey && !event.isComposing;
    if (isPlainEnter && matchMedia('(pointer: fine)').matches) void this.#handleSubmit(event);
  }

  #handleToggle({ target }: Event): void {
    this.isHintOpen = (target as HTMLDetailsElement).open;
    void this.#checkConsent(this.isHintOpen ? CONSENT_CHECKS : 0);
  }

  /** While the hint is open someone is probably running its line, so it keeps looking for a while. */
  async #checkConsent(repeats = 0): Promise<void> {
    await this.#consent.load(client.api.consent(this.paneId));
    if (repeats === 0 || !this.isHintOpen || !this.isConnected || this.#consent.value?.input) return;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#checkConsent(repeats - 1), CONSENT_CHECK_MS);
  }
}
