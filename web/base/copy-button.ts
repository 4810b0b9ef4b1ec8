import { html } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { icon } from './icons.ts';
import { ViewElement } from './view.ts';

const CONFIRMATION_MS = 1500;

@customElement('panelog-copy')
export class CopyButton extends ViewElement {
  @property({ attribute: false }) text = '';
  @property({ attribute: false }) label = 'Copy';
  @state() private outcome: 'Copied' | 'Not copied' | undefined;

  override render() {
    return html`<button class="text-button" aria-live="polite" @click=${this.#handleClick}>
      ${icon(this.outcome === 'Copied' ? 'answer' : 'copy')}${this.outcome ?? this.label}
    </button>`;
  }

  async #handleClick(): Promise<void> {
    this.outcome = (await copy(this.text)) ? 'Copied' : 'Not copied';
    setTimeout(() => {
      this.outcome = undefined;
    }, CONFIRMATION_MS);
  }
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain HTTP on a private network has no Clipboard API.
    const field = document.body.appendChild(document.createElement('textarea'));
    field.value = text;
    field.select();
    const isCopied = document.execCommand('copy');
    field.remove();
    return isCopied;
  }
}
