import { css, html, nothing } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { Drafts, mismatchOf } from '../../src/client/drafts.ts';
import { addressOf, invitationFor } from '../../src/client/question.ts';
import type { ConsentResponse, SendRequest } from '../../src/protocol/responses.ts';
import type { Question } from '../../src/protocol/types.ts';
import { attempt } from '../../src/util/attempt.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import { Loader, problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import './consent-hint.ts';
import { isSecondTap } from './double-tap.ts';
import { outcomeStyles, SendController } from './sender.ts';
import { Settling } from './settling.ts';
import { followVisibleArea } from './visible-area.ts';

const ARROWS = { Left: icon('left'), Up: icon('up'), Down: icon('down'), Right: icon('right') };
/** By tmux's name for each. */
const KEYS = { Escape: 'Esc', Tab: 'Tab', ...ARROWS, Enter: 'Enter', 'C-c': 'Ctrl-C' };
const CONSENT_CHECK_MS = 2000;
const CONSENT_CHECKS = 60;
/** Safari ends a composition before it reports the Enter that confirmed it, and marks that key only by this code. */
const IME_KEY_CODE = 229;

const drafts = new Drafts(attempt(() => sessionStorage) ?? undefined);

/** The text box and the key row or, without consent, how to get them. */
@customElement('panelog-composer')
export class Composer extends ViewElement {
  static override styles = [
    ViewElement.styles,
    outcomeStyles,
    css`
      :host { display: block; }
      form.line { align-items: end; gap: 6px; padding: 8px 0; }
      textarea.field { max-height: calc(0.3 * (100dvh - var(--covered-top, 0px) - var(--covered-bottom, 0px))); resize: none; }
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
  /** Send was tapped with a draft that is for another question. */
  @state() private isHeldBack = false;
  @query('textarea') private textarea!: HTMLTextAreaElement | null;
  #consent = new Loader<ConsentResponse>(this);
  #sender = new SendController(this, (request) => this.#sendDraft(request));
  #settling = new Settling(this);
  #isSubmitting = false;
  #timer: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.listen(document, 'visibilitychange', () => document.hidden || this.#checkConsent());
    this.listen(window, 'focus', () => this.#checkConsent());
    this.onDisconnect(() => clearTimeout(this.#timer));
    this.onDisconnect(() => drafts.dropSecret(this.paneId));
    this.onDisconnect(followVisibleArea());
    void this.#checkConsent();
  }

  /** Safari has had `field-sizing` only since 26.2. */
  override updated(): void {
    const { textarea } = this;
    if (!textarea) return;
    textarea.style.height = '';
    const { scrollHeight, offsetHeight, clientHeight } = textarea;
    if (scrollHeight > clientHeight) textarea.style.height = `${scrollHeight + offsetHeight - clientHeight}px`;
  }

  get #pane() {
    return { pane_id: this.paneId, question: this.question };
  }

  override render() {
    const { value, error } = this.#consent;
    if (!value?.input) return value || error ? this.#readOnly() : nothing;
    const isDisabled = this.#isSubmitting || !this.#settling.isSettled;
    return html`${this.#heldBack() ?? this.#sender.outcome()}
      <form class="line" @submit=${this.#handleSubmit}>
        ${this.#textBox()}
        <button class="button primary" aria-label="Send" aria-disabled=${isDisabled}>${icon('up')}</button>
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

  #heldBack() {
    const draft = drafts.get(this.#pane);
    const reason = this.isHeldBack && draft && mismatchOf(draft, this.question);
    if (!reason) return null;
    const sendAnyway = (event: Event) => {
      if (!this.#settling.isSettled) return;
      drafts.readdress(this.#pane);
      this.#handleSubmit(event);
    };
    return html`${problem(reason)}
      <button class="button" aria-disabled=${!this.#settling.isSettled} @click=${sendAnyway}>
        ${this.question ? 'Answer this question with it' : 'Type it into the pane'}
      </button>`;
  }

  /** Only `spellcheck` turns off the iPhone's Smart Punctuation, which makes a dash of `--` and curls quotes. */
  #textBox() {
    const text = live(drafts.get(this.#pane)?.text ?? '');
    if (this.question?.secret) {
      return html`<input class="field" type="password" autocomplete="off" spellcheck="false" aria-label="Password"
        placeholder="Password" .value=${text} @input=${this.#handleInput}>`;
    }
    return html`<textarea class="field" rows="1" aria-label="Text for the pane" placeholder=${invitationFor(this.question)}
      autocapitalize="off" autocomplete="off" autocorrect="off" spellcheck="false"
      .value=${text} @input=${this.#handleInput} @keydown=${this.#handleKeydown}></textarea>`;
  }

  #key(key: string, label: unknown) {
    const { isSettled } = this.#settling;
    const address = addressOf(this.question?.id ?? null);
    const press = (tap: MouseEvent) => {
      if (!isSettled || (!(key in ARROWS) && isSecondTap(key, tap))) return;
      this.isHeldBack = false;
      void this.#sender.send({ keys: [key], ...address });
    };
    return html`<button class="chip" aria-label=${typeof label === 'string' ? label : key} aria-disabled=${!isSettled}
      @click=${press}>${label}</button>`;
  }

  #handleInput({ target }: Event): void {
    drafts.edit(this.#pane, (target as HTMLInputElement).value);
    // What it offers is to send the text as it was.
    if (this.#sender.isOffering) this.#sender.clear();
    this.requestUpdate();
  }

  #handleSubmit(event: Event): void {
    event.preventDefault();
    const draft = drafts.get(this.#pane);
    if (!draft || this.#isSubmitting) return;
    this.isHeldBack = mismatchOf(draft, this.question) !== null;
    if (!this.isHeldBack && this.#settling.isSettled)
      void this.#sendDraft({ text: draft.text, ...addressOf(draft.question) });
  }

  async #sendDraft(request: SendRequest): Promise<void> {
    const draft = drafts.get(this.#pane);
    this.#isSubmitting = true;
    const isSent = await this.#sender.send(request);
    this.#isSubmitting = false;
    if (isSent && draft) drafts.markSent(this.paneId, draft);
    this.requestUpdate();
  }

  /** With a real keyboard Enter sends. On a phone it is the only way to type a newline. */
  #handleKeydown(event: KeyboardEvent): void {
    const isComposing = event.isComposing || event.keyCode === IME_KEY_CODE;
    const isPlainEnter = event.key === 'Enter' && !event.shiftKey && !isComposing;
    if (isPlainEnter && matchMedia('(pointer: fine)').matches) this.#handleSubmit(event);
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
