import { css, html, nothing, type PropertyValues } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Question } from '../../src/protocol/types.ts';
import { plainText } from '../../src/text/text.ts';
import { ViewElement } from '../base/view.ts';
import { forgetTap, isSecondTap } from './double-tap.ts';
import { SendController } from './sender.ts';

/** A tap this soon after a question appeared was meant for whatever was there before. */
const SETTLE_MS = 400;

/** An open question, with a button for each of its options. */
@customElement('panelog-question')
export class QuestionView extends ViewElement {
  static override styles = [
    ViewElement.styles,
    css`
      :host { display: block; }
      .text { max-height: 24dvh; overflow-y: auto; overflow-wrap: anywhere; }
      .text p { font-size: 14px; font-weight: 600; }
      .options { display: flex; flex-wrap: wrap; gap: 6px; }
      .options:has(.button) { margin-top: 10px; }
      .options .button {
        flex: 1 1 auto;
        padding-block: 6px;
        background: var(--sunken);
        font-weight: 500;
        line-height: 1.3;
        text-align: center;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property() paneId = '';
  @property({ attribute: false }) question!: Question;
  @state() private settledId = '';
  #sender = new SendController(this);

  override willUpdate(changed: PropertyValues<this>): void {
    const { id } = this.question;
    if (!changed.has('question') || changed.get('question')?.id === id) return;
    this.#sender.reset();
    setTimeout(() => {
      if (this.question.id === id) this.settledId = id;
    }, SETTLE_MS);
  }

  override render() {
    const { text, options } = this.question;
    const [asked, ...about] = plainText(text).split('\n');
    return html`<div class="text" tabindex="0">
        <p>${asked}</p>
        ${about.length > 0 ? html`<pre>${about.join('\n')}</pre>` : nothing}
      </div>
      <div class="options" role="group" aria-label="Answers">
        ${options.map((label, index) => this.#option(plainText(label), index))}
      </div>
      ${this.#sender.outcome()}`;
  }

  #option(label: string, option: number) {
    const { id } = this.question;
    const isDisabled = this.#sender.isBusy || this.settledId !== id;
    // An answered card moves away, so the second tap may land on another pane's option.
    const choose = async (tap: MouseEvent) => {
      if (isDisabled || isSecondTap('option', tap)) return;
      if (!(await this.#sender.send({ question: id, option }))) forgetTap();
    };
    return html`<button class="button" aria-disabled=${isDisabled} @click=${choose}>${label}</button>`;
  }
}
