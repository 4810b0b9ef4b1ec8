import { html, nothing, type PropertyValues } from 'lit';
import { customElement } from 'lit/decorators.js';
import { formatAgo } from '../../src/client/format.ts';
import { RequestIds } from '../../src/client/outbox.ts';
import type { Conversation, ResumeResponse } from '../../src/protocol/responses.ts';
import { paneLink } from '../app/route.ts';
import { client } from '../base/connection.ts';
import { Loader } from '../base/loader.ts';
import { refusal } from '../input/consent-hint.ts';
import { FilteredList } from './filtered-list.ts';
import './transcript-size.ts';

/** Every agent's conversations in the pane's directory, to resume in a new window. */
@customElement('panelog-conversations')
export class Conversations extends FilteredList<Conversation> {
  protected readonly noun = 'conversations';
  #resuming = new Loader<ResumeResponse>(this);
  #requestIds = new RequestIds();
  #chosenId = '';

  override connectedCallback(): void {
    super.connectedCallback();
    this.watch(client);
  }

  override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('pane') && changed.get('pane')?.cwd !== this.pane.cwd) {
      void this.items.load(client.api.conversations(this.pane.pane_id));
    }
    const opened = this.#resuming.value?.pane_id;
    if (opened && client.panes.has(opened)) location.hash = paneLink(opened);
  }

  protected override renderLead() {
    if (!client.tools.has(this.pane.tool, 'editor')) return nothing;
    return html`<panelog-transcript-size full .pane=${this.pane}></panelog-transcript-size>`;
  }

  protected textOf({ title, agent }: Conversation): string {
    return `${title} ${client.tools.label(agent)}`;
  }

  protected renderItem(conversation: Conversation) {
    const { id, agent, title, last_used } = conversation;
    const { isLoading, value, error } = this.#resuming;
    const resume = html`<button class="button" aria-label="Resume ${title}" ?disabled=${isLoading || !!value}
      @click=${() => this.#resume(conversation)}>Resume</button>`;
    return html`<div class="item line">
        <span class="grow">
          <span class="clamp">${title || id}</span>
          <span class="small">${client.tools.label(agent)} · ${formatAgo(last_used)}</span>
        </span>
        ${id === this.pane.conversation && !this.pane.closed ? html`<span class="small">In this pane</span>` : resume}
      </div>
      ${id === this.#chosenId ? refusal(error, this.pane.pane_id, 'input') : nothing}`;
  }

  #resume({ agent, id }: Conversation): void {
    this.#chosenId = id;
    void this.#resuming.load(
      this.#requestIds.once([agent, id], (requestId) => client.api.resume(this.pane.pane_id, agent, id, requestId)),
    );
  }
}
