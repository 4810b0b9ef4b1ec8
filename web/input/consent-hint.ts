import { css, html } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { Consent, ConsentResponse } from '../../src/protocol/responses.ts';
import { client } from '../base/connection.ts';
import '../base/copy-button.ts';
import { hasStatus } from '../../src/client/http.ts';
import { messageOf } from '../../src/protocol/refusal.ts';
import { Loader, problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';

const LEADS: Record<Consent, string> = {
  input: 'To let this page type into the pane, run this where tmux is:',
  probe: 'This presses keys in the pane and then restores it. To allow that, run this where tmux is:',
};

/** The line that gives consent. Only tmux can give it, so all that the page can do is show it. */
@customElement('panelog-consent-hint')
export class ConsentHint extends ViewElement {
  static override styles = [
    ViewElement.styles,
    css`
      :host { display: block; text-align: left; }
      .line { padding-left: 12px; border-radius: 10px; background: var(--sunken); }
      code { padding: 8px 0; font-size: 12px; overflow-wrap: anywhere; user-select: all; }
    `,
  ];

  @property() paneId = '';
  @property() permission: Consent = 'input';
  #consent = new Loader<ConsentResponse>(this);

  override connectedCallback(): void {
    super.connectedCallback();
    void this.#consent.load(client.api.consent(this.paneId));
  }

  override render() {
    return this.#consent.render(({ commands }) => {
      const command = commands[this.permission];
      return html`<p class="note" role="alert">${LEADS[this.permission]}</p>
        <div class="line"><code class="grow">${command}</code><panelog-copy .text=${command}></panelog-copy></div>`;
    });
  }
}

/** Why an action failed: the line to run if it lacked consent, and otherwise the daemon's reason. */
export function refusal(error: unknown, paneId: string, permission: Consent) {
  if (!hasStatus(error, 403)) return problem(error ? messageOf(error) : '');
  return html`<panelog-consent-hint .paneId=${paneId} .permission=${permission}></panelog-consent-hint>`;
}
