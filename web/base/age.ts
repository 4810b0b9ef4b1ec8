import { LitElement } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { formatAge } from '../../src/client/format.ts';

/** How long ago `since` was, kept current. */
@customElement('panelog-age')
export class Age extends LitElement {
  @property({ attribute: false }) since = 0;
  #timer: number | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
  }

  override render() {
    const age = formatAge(this.since);
    clearTimeout(this.#timer);
    if (this.isConnected) {
      this.#timer = window.setTimeout(() => this.requestUpdate(), age.endsWith('s') ? 1000 : 15_000);
    }
    return age;
  }
}
