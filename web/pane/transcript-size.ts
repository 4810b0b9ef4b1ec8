import { css, html, nothing, type PropertyValues } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { describeTranscript } from '../../src/client/describe.ts';
import { formatBytes } from '../../src/client/format.ts';
import type { TranscriptSizeResponse } from '../../src/protocol/responses.ts';
import type { Pane } from '../../src/protocol/types.ts';
import { paneLink } from '../app/route.ts';
import { client } from '../base/connection.ts';
import { Loader } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';

/** How large a Claude Code conversation is and what cleaning would save: as two figures, or `full` in a sentence. */
@customElement('panelog-transcript-size')
export class TranscriptSize extends ViewElement {
  static override styles = [
    ViewElement.styles,
    css`
      a { display: grid; align-content: center; min-height: 44px; padding: 0 6px; text-align: right; }
      a.small { font-size: 12px; line-height: 1.3; }
      section { margin-top: 12px; padding: 10px 14px; border-radius: 10px; background: var(--sunken); font-size: 14px; }
    `,
  ];

  @property({ attribute: false }) pane!: Pane;
  @property({ type: Boolean }) full = false;
  #size = new Loader<TranscriptSizeResponse>(this);

  /** Measuring reads the whole transcript, so it is done once a turn. */
  override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has('pane')) return;
    const old = changed.get('pane');
    const { pane_id, conversation, activity } = this.pane;
    const hasTurnEnded = activity === 'idle' && old?.activity !== 'idle';
    if (!conversation) this.#size.clear();
    else if (conversation !== old?.conversation || hasTurnEnded) {
      void this.#size.load(client.api.transcriptSize(pane_id));
    }
  }

  override render() {
    const size = this.#size.value;
    if (!size || this.#size.error) return nothing;
    const { pane_id } = this.pane;
    if (this.full) {
      return html`<section aria-label="This conversation">
        <p>This conversation is ${describeTranscript(size)}.</p>
        <p class="small" ?hidden=${size.saving.bytes === 0}>Clean it in the popup, or with <code>panelog transcript clean</code>.</p>
      </section>`;
    }
    return html`<a class="small" href=${paneLink(pane_id, 'conversations')} title=${describeTranscript(size)}>
      <span>${formatBytes(size.bytes)}</span>
      <span ?hidden=${size.saving.bytes === 0}>can save ${formatBytes(size.saving.bytes)}</span>
    </a>`;
  }
}
