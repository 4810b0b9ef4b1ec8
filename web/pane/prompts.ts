import { css, html, nothing, type PropertyValues } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { formatAgo } from '../../src/client/format.ts';
import { Throttle } from '../../src/client/timing.ts';
import type { PromptSummary, StoredPrompt } from '../../src/protocol/responses.ts';
import { plainText } from '../../src/text/text.ts';
import { client } from '../base/connection.ts';
import '../base/copy-button.ts';
import { icon } from '../base/icons.ts';
import { Loader } from '../base/loader.ts';
import { FilteredList } from './filtered-list.ts';

const REFRESH_REST_MS = 3000;

/** What was asked of the agent in a pane, newest first. */
@customElement('panelog-prompts')
export class PromptsElement extends FilteredList<PromptSummary> {
  static override styles = [
    ...FilteredList.styles,
    css`
      .item svg { color: var(--muted); }
      [aria-expanded='true'] svg { rotate: 180deg; }
      .full { padding: 10px 12px; border-radius: 10px; background: var(--sunken); white-space: pre-wrap; overflow-wrap: anywhere; }
    `,
  ];

  protected readonly noun = 'prompts';
  @state() private openId = '';
  #prompt = new Loader<StoredPrompt>(this);
  #refreshing = new Throttle(REFRESH_REST_MS, () => this.items.load(client.api.prompts(this.pane.pane_id)));

  override connectedCallback(): void {
    super.connectedCallback();
    this.onDisconnect(() => this.#refreshing.stop());
  }

  override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('pane') && changed.get('pane')?.events_seq !== this.pane.events_seq) this.#refreshing.request();
  }

  protected textOf({ preview }: PromptSummary): string {
    return preview;
  }

  protected renderItem({ id, ts, preview }: PromptSummary) {
    const isOpen = id === this.openId;
    return html`<button class="item line" aria-expanded=${isOpen} @click=${() => this.#toggle(id)}>
        <span class="grow"><span class="clamp">${preview}</span><span class="small">${formatAgo(ts)}</span></span>
        ${icon('expand')}
      </button>
      ${isOpen ? this.#prompt.render(fullPrompt) : nothing}`;
  }

  #toggle(id: string): void {
    this.openId = id === this.openId ? '' : id;
    this.#prompt.clear();
    if (this.openId) void this.#prompt.load(client.api.prompt(this.pane.pane_id, id));
  }
}

function fullPrompt({ text, redacted }: StoredPrompt) {
  return html`<p class="full">${plainText(text)}</p>
    <div class="line">
      <span class="small grow">${redacted ? 'A secret was taken out before this was stored, so a copy will lack it.' : ''}</span>
      <panelog-copy .text=${text}></panelog-copy>
    </div>`;
}
