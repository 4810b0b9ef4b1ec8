import { css, html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { LIVENESS_LABELS } from '../../src/client/describe.ts';
import { client } from './connection.ts';
import { ViewElement } from './view.ts';

/** Says whether the page is live or stale. */
@customElement('panelog-liveness')
export class LivenessBadge extends ViewElement {
  static override styles = [
    ViewElement.styles,
    css`
      :host { flex: none; }
      p { gap: 6px; padding: 0 10px; color: var(--tone); font-size: 13px; font-weight: 600; }
    `,
  ];

  override connectedCallback(): void {
    super.connectedCallback();
    this.watch(client);
  }

  override render() {
    const { liveness, isReady } = client;
    const isStale = liveness !== 'live' && liveness !== 'unpaired' && (isReady || liveness === 'offline');
    return html`<p class="line" role="status" data-tone=${liveness === 'live' ? 'finished' : 'waiting'}>
      <span class="dot"></span>${isStale ? 'Stale' : LIVENESS_LABELS[liveness]}
    </p>`;
  }
}
