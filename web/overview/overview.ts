import { html, nothing, type PropertyValues } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { NEED_LABELS } from '../../src/client/describe.ts';
import type { Overview, PaneGroup } from '../../src/client/overview.ts';
import type { PaneDigest } from '../../src/protocol/responses.ts';
import '../app/push-toggle.ts';
import { historyLink, OVERVIEW_LINK, paneLink, searchLink } from '../app/route.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import '../base/liveness.ts';
import { ViewElement } from '../base/view.ts';
import { card } from './card.ts';
import { overviewStyles } from './overview.styles.ts';

/** Every pane, most in need first. Beside an open pane it is `compact`: a list without the summaries. */
@customElement('panelog-overview')
export class OverviewElement extends ViewElement {
  static override styles = [ViewElement.styles, overviewStyles];

  @property({ attribute: false }) overview!: Overview;
  @property({ type: Boolean }) compact = false;
  @property() selected = '';
  /** The panes whose summaries are open. A card is made anew when it moves to another group, so it cannot know. */
  #opened = new Set<string>();

  override connectedCallback(): void {
    super.connectedCallback();
    this.watch(this.overview);
  }

  override willUpdate(): void {
    for (const id of this.#opened) if (!client.panes.get(id)?.unread) this.#opened.delete(id);
  }

  /** Coming back from a pane, the keyboard carries on from its card. */
  override updated(changed: PropertyValues<this>): void {
    const left = changed.get('selected');
    if (!left || this.compact) return;
    this.renderRoot.querySelector<HTMLElement>(`.head[href="${paneLink(left)}"]`)?.focus({ preventScroll: true });
  }

  override render() {
    return html`<header class="bar page">
        <h1 class="grow"><a class="line" href=${OVERVIEW_LINK}><img src="icon.svg" alt="" width="24" height="24">panelog</a></h1>
        <panelog-liveness></panelog-liveness>
        <a class="icon-button" href=${searchLink()} aria-label="Search" aria-keyshortcuts="/">${icon('search')}</a>
        <a class="icon-button" href=${historyLink()} aria-label="History">${icon('history')}</a>
        ${client.isReady ? html`<panelog-push-toggle></panelog-push-toggle>` : nothing}
      </header>
      <div class="scroller"><div class="page groups">${this.#groups()}</div></div>`;
  }

  #groups() {
    if (!this.overview.isReady) {
      const isOffline = client.liveness === 'offline';
      return html`<p class="empty">${isOffline ? 'Your panes will appear when panelog can be reached.' : 'Loading…'}</p>`;
    }
    const { groups } = this.overview;
    if (groups.length === 0) return html`<p class="empty">No pane is being watched.</p>`;
    return repeat(
      groups,
      ({ need }) => need,
      (group) => this.#group(group),
    );
  }

  #group({ need, panes }: PaneGroup) {
    const cards = repeat(
      panes,
      ({ pane_id }) => pane_id,
      (pane) => this.#card(pane),
    );
    return html`<section data-tone=${need} aria-labelledby=${need} data-count=${Math.min(panes.length, 3)}>
      <h2 class="line" id=${need}><span class="dot"></span>${NEED_LABELS[need]} <span class="small">${panes.length}</span></h2>
      <ul class="cards">${cards}</ul>
    </section>`;
  }

  #card(pane: PaneDigest) {
    const id = pane.pane_id;
    const onToggle = (isOpen: boolean) => {
      if (isOpen) this.#opened.add(id);
      else this.#opened.delete(id);
      this.requestUpdate();
    };
    return card(pane, { isSelected: id === this.selected, isOpen: this.#opened.has(id), onToggle });
  }
}
