import { css, html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { wordingOf } from '../../src/client/question.ts';
import type { Question } from '../../src/protocol/types.ts';
import { plainText, plural } from '../../src/text/text.ts';
import { problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import { forgetTap, isSecondTap } from './double-tap.ts';
import { outcomeStyles, SendController } from './sender.ts';
import { Settling } from './settling.ts';

/** An open question in full, with a button for each of its options. */
@customElement('panelog-question')
export class QuestionView extends ViewElement {
  static override styles = [
    ViewElement.styles,
    outcomeStyles,
    css`
      :host { display: flex; flex-direction: column; }
      :host > * { flex: none; }
      /* Where room is short, the text gives way and the buttons do not. */
      .text { flex: 0 1 auto; min-height: 1.4em; max-height: 24dvh; overflow-y: auto; overflow-wrap: anywhere; }
      .text.whole { flex: none; max-height: none; }
      .text p { font-size: 14px; font-weight: 600; }
      .more { align-self: start; padding: 0; }
      .options { display: flex; flex-wrap: wrap; gap: 6px; }
      .options:has(.button) { margin-top: 10px; }
      :is(.more, .note) + .options { margin-top: 0; }
      .options .button {
        flex: 1 1 auto;
        flex-direction: column;
        gap: 0;
        max-width: 100%;
        padding-block: 6px;
        background: var(--sunken);
        font-weight: 500;
        line-height: 1.3;
        text-align: center;
        overflow-wrap: anywhere;
      }
      .options:has(.small) .button { flex-basis: 100%; }
      .options .small { font-weight: 400; }
    `,
  ];

  @property() paneId = '';
  @property({ attribute: false }) question!: Question;
  @state() private unfoldedId = '';
  @state() private isOverflowing = false;
  #sender = new SendController(this);
  #settling = new Settling(this);
  #resizes = new ResizeObserver(() => this.#measure());

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
    this.onDisconnect(() => this.#resizes.disconnect());
  }

  override updated(): void {
    this.#measure();
  }

  override render() {
    const { id, options } = this.question;
    const { asked, about, warning } = wordingOf(this.question);
    const isUnfolded = this.unfoldedId === id;
    const text = html`<div class="text ${isUnfolded ? 'whole' : ''}" tabindex="0">
      <p>${asked}</p>
      ${about ? html`<pre>${about}</pre>` : nothing}
    </div>`;
    // A new question starts from its top.
    return html`${keyed(id, text)}
      ${isUnfolded || this.isOverflowing ? this.#foldButton(isUnfolded, about) : nothing}${problem(warning)}
      <div class="options" role="group" aria-label="Answers">${options.map((label, index) => this.#option(label, index))}</div>
      ${this.#sender.outcome()}`;
  }

  #foldButton(isUnfolded: boolean, about: string) {
    const toggle = () => {
      this.unfoldedId = isUnfolded ? '' : this.question.id;
    };
    const label = isUnfolded ? 'Show less' : `Show all (${plural(about.split('\n').length, 'line')})`;
    return html`<button class="text-button more" aria-expanded=${isUnfolded} @click=${toggle}>${label}</button>`;
  }

  #option(label: string, option: number) {
    const { id, descriptions } = this.question;
    const description = plainText(descriptions?.[option] ?? '');
    const isDisabled = this.#sender.isBusy || !this.#settling.isSettled;
    // An answered card moves away, so the second tap may land on another pane's option.
    const choose = async (tap: MouseEvent) => {
      if (isDisabled || isSecondTap('option', tap)) return;
      if (!(await this.#sender.send({ question: id, option }))) forgetTap();
    };
    return html`<button class="button" aria-disabled=${isDisabled} @click=${choose}>${plainText(label)}${
      description ? html`<span class="small">${description}</span>` : nothing
    }</button>`;
  }

  #measure(): void {
    const text = this.renderRoot.querySelector('.text');
    this.isOverflowing = text !== null && text.scrollHeight > text.clientHeight + 1;
  }
}
