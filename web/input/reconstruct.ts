import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { ProbeResponse } from '../../src/protocol/responses.ts';
import { client } from '../base/connection.ts';
import { Loader, problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import { refusal } from './consent-hint.ts';

/** Runs a probe, which reads the history that the pane's program keeps for itself. */
@customElement('panelog-reconstruct')
export class Reconstruct extends ViewElement {
  @property() paneId = '';
  #probe = new Loader<ProbeResponse>(this);

  override render() {
    const { isLoading, error, value } = this.#probe;
    return html`<button class="text-button" ?disabled=${isLoading} @click=${this.#handleClick}>
        ${isLoading ? 'Reconstructing…' : 'Reconstruct history'}
      </button>
      ${refusal(error, this.paneId, 'probe')}${value ? outcome(value) : nothing}`;
  }

  #handleClick(): void {
    this.#probe.clear();
    void this.#probe.load(client.api.probe(this.paneId));
  }
}

function outcome({ restored, message }: ProbeResponse) {
  return restored ? html`<p class="note" role="status">${message}</p>` : problem(message);
}
