import { css, html, nothing } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';

const IN_BROWSER = 'Then scan its code, or paste its link here.';
/** On an iPhone a scanned code opens Safari, whose cookies the app does not see. */
const IN_APP = 'Point the camera at its code, copy the link rather than open it, and paste it here.';

/**
 * Asks for the link again. A home-screen app has no address bar to open it in.
 *
 * @fires panelog-pair - With the token as its detail.
 */
@customElement('panelog-pairing')
export class Pairing extends ViewElement {
  static override styles = [
    ViewElement.styles,
    css`
      :host { display: grid; flex: 1; place-items: center; overflow-y: auto; }
      main { display: grid; gap: 14px; width: min(100%, 400px); padding: 24px 24px 12vh; }
      h1 { font-size: 24px; letter-spacing: -0.02em; }
      p { color: var(--muted); }
      code { padding: 2px 6px; border-radius: 6px; background: var(--line); color: var(--text); }
      form { display: grid; gap: 10px; }
    `,
  ];

  @property() error = '';
  @query('input') private input!: HTMLInputElement;

  override render() {
    return html`<main>
      <img src="icon.svg" alt="" width="56" height="56">
      <h1>Pair with panelog</h1>
      <p>Run <code>panelog pair</code> where tmux is. ${isInstalled() ? IN_APP : IN_BROWSER}</p>
      <form @submit=${this.#handleSubmit}>
        <input class="field" aria-label="Link or token" placeholder="Link or token" required
          autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false">
        <button class="button primary">Pair</button>
        ${'clipboard' in navigator ? html`<button type="button" class="button" @click=${this.#handlePaste}>Paste link</button>` : nothing}
      </form>
      ${problem(this.error)}
    </main>`;
  }

  #handleSubmit(event: Event): void {
    event.preventDefault();
    this.#pair(this.input.value);
  }

  /** Only a link is sent unseen: the clipboard may hold anything. */
  async #handlePaste(): Promise<void> {
    const copied = await navigator.clipboard.readText().catch(() => '');
    this.error = tokenIn(copied) ? '' : 'There is no pairing link to paste. Copy it, or put it in the field.';
    if (!this.error) this.#pair(copied);
  }

  #pair(text: string): void {
    const typed = text.trim();
    this.dispatchEvent(new CustomEvent('panelog-pair', { detail: tokenIn(typed) ?? typed }));
  }
}

function isInstalled(): boolean {
  return matchMedia('(display-mode: standalone)').matches || Reflect.get(navigator, 'standalone') === true;
}

export function tokenIn(link: string): string | undefined {
  return /#token=([^&\s]+)/.exec(link)?.[1];
}
