import { css, html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { messageOf } from '../../src/protocol/refusal.ts';
import { icon } from '../base/icons.ts';
import { Loader } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import { renewPush, subscribeToPush, unsubscribeFromPush } from './push.ts';

/** The bell that turns notifications on and off for this browser. */
@customElement('panelog-push-toggle')
export class PushToggle extends ViewElement {
  static override styles = [
    ViewElement.styles,
    css`
      :host { position: relative; }
      [aria-pressed='true'] svg { fill: color-mix(in srgb, currentColor 30%, transparent); }
      div {
        position: absolute;
        top: 48px;
        right: 4px;
        z-index: 1;
        width: 290px;
        padding: 6px 2px 6px 14px;
        border: 1px solid var(--line);
        border-radius: 12px;
        background: var(--surface);
        box-shadow: 0 8px 24px #0003;
        font-size: 14px;
      }
    `,
  ];

  #isOn = new Loader<boolean>(this);
  #isNoteOpen = false;

  override connectedCallback(): void {
    super.connectedCallback();
    void this.#isOn.load(renewPush());
  }

  override render() {
    const { value: isOn = false, isLoading } = this.#isOn;
    return html`<button class="icon-button" aria-label="Notifications" aria-pressed=${isOn} @click=${this.#handleClick}>
        ${icon('bell')}
      </button>
      ${this.#isNoteOpen && !isLoading ? this.#note() : nothing}`;
  }

  #note() {
    const { value: isOn, error } = this.#isOn;
    const state = isOn ? 'You will be told when a pane starts waiting or a long job ends.' : 'Notifications are off.';
    return html`<div class="line">
      <p class="grow" role="status">${error ? messageOf(error) : state}</p>
      <button class="icon-button" aria-label="Close" @click=${this.#handleClose}>${icon('close')}</button>
    </div>`;
  }

  #handleClick(): void {
    this.#isNoteOpen = true;
    void this.#isOn.load(
      this.#isOn.value ? unsubscribeFromPush().then(() => false) : subscribeToPush().then(() => true),
    );
  }

  #handleClose(): void {
    this.#isNoteOpen = false;
    this.requestUpdate();
  }
}
