import { css, html, nothing, type PropertyValues } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { SummaryResponse } from '../../src/protocol/responses.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import { Loader } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';

/** Asks the summarizer, on request, about what came after a read position, or before an `earlier` cursor. */
@customElement('panelog-summary')
export class Summary extends ViewElement {
  static override styles = [
    ViewElement.styles,
    css`
      :host { display: grid; justify-items: center; }
      section { justify-self: stretch; padding: 10px 14px; border-radius: 10px; background: var(--sunken); text-align: left; }
      ul { padding-left: 18px; font-size: 14px; list-style: disc; overflow-wrap: anywhere; }
    `,
  ];

  @property() paneId = '';
  @property() cursor: string | undefined;
  @property({ attribute: false }) afterSeq: number | undefined;
  #summary = new Loader<SummaryResponse>(this);

  override willUpdate(changed: PropertyValues<this>): void {
    if (changed.size > 0) this.#summary.clear();
  }

  override render() {
    const ask = () => this.#summary.load(client.api.summary(this.paneId, this.cursor, this.afterSeq));
    return html`<button class="text-button" ?hidden=${this.#summary.isLoading || !!this.#summary.value} @click=${ask}>
        ${icon('reply')}${this.cursor ? 'Summarize earlier' : 'Summarize what is new'}
      </button>
      ${this.#summary.render(drawSummary)}`;
  }
}

function drawSummary({ milestones, generated, fallback_reason }: SummaryResponse) {
  return html`<section aria-label="Summary">
    <p class="small">${generated ? 'Generated summary' : 'Built-in summary'}</p>
    <ul>${milestones.map(({ text }) => html`<li>${text}</li>`)}</ul>
    ${milestones.length === 0 ? html`<p>Nothing to summarize.</p>` : nothing}
    ${fallback_reason ? html`<p class="small">${fallback_reason}</p>` : nothing}
  </section>`;
}
