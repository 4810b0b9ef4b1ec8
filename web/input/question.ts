import { css, html, type PropertyValues } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { plainText } from '../../src/log/text.ts';
import type { Question } from '../../src/log/types.ts';
import { View } from '../base/view.ts';
import { Sender } from './sender.ts';

/** A tap this soon after one question replaced another was meant for the one before. */
const SETTLE_MS = 500;

/** An open question, with a button for each of its options. */
@customElement('panelog-question')
export class QuestionView extends View {
  static override styles = [
    View.styles,
    css`
      :host { display: block; }
      .text { max-height: 22dvh; overflow-y: auto; font-size: 14px; white-space: pre-wrap; overflow-wrap: anywhere; }
      .options { display: flex; flex-wrap: wrap; gap: 6px; }
      .options .button { flex: 1 1 auto; padding-block: 6px; background: var(--sunken); font-weight: 500; text-align: center; line-height: 1.3; overflow-wrap: anywhere; }
      .options:has(.button) { margin-top: 10px; }
    `,
  ];

  @property() paneId = '';
  @property({
    attribute: false,
    hasChanged: (now?: Question, old?: Question) => JSON.stringify(now) !== JSON.stringify(old),
  })
  question!: Question;
  #sender = new Sender(this);
  #replacedAt = Number.NEGATIVE_INFINITY;

  override willUpdate(changed: PropertyValues<this>): void {
    const old = changed.get('question');
    if (!old || old.id === this.question.id) return;
    this.#replacedAt = performance.now();
    this.#sender.reset();
  }

  override render() {
    const { text, options } = this.question;
    return html`<p class="text" tabindex="0">${plainText(text)}</p>
      <div class="options" role="group" aria-label="Answers">
        ${options.map((label, index) => this.#option(plainText(label), index))}
      </div>
      ${this.#sender.outcome()}`;
  }

  #option(label: string, option: number) {
    const choose = ({ detail: taps }: MouseEvent) => {
      if (taps > 1 || performance.now() - this.#replacedAt < SETTLE_MS) return;
      void this.#sender.send({ question: this.question.id, option });
    };
    return html`<button class="button" aria-disabled=${this.#sender.isBusy} @click=${choose}>${label}</button>`;
  }
}
