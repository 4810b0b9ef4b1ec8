import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { paneLabel } from '../../src/protocol/pane-names.ts';
import type { Pane } from '../../src/protocol/types.ts';
import { plainText } from '../../src/text/text.ts';
import { OVERVIEW_LINK, type PaneRoute, paneLink, type RouteTab, TABS } from '../app/route.ts';
import '../base/age.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import '../base/liveness.ts';
import { ViewElement } from '../base/view.ts';
import '../input/composer.ts';
import '../input/question.ts';
import '../feed/feed.ts';
import { whereabouts } from '../overview/card.ts';
import './conversations.ts';
import { paneStyles } from './pane.styles.ts';
import './prompts.ts';
import './screen.ts';
import './transcript-size.ts';

const ACTIVITY_LABELS = { idle: 'Idle', running: 'Working', waiting: 'Waiting' };

/** One pane: its tabs, and beneath them its open question and the means to answer. */
@customElement('panelog-pane')
export class PaneElement extends ViewElement {
  static override styles = [ViewElement.styles, paneStyles];

  @property({ attribute: false }) route!: PaneRoute;
  @property({ attribute: false }) hasSummarizer = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.watch(client);
  }

  override firstUpdated(): void {
    this.renderRoot.querySelector('header')?.focus();
  }

  override render() {
    const { paneId } = this.route;
    const pane = client.panes.get(paneId);
    return html`<header class="bar" tabindex="-1">
        <a class="icon-button back" href=${OVERVIEW_LINK} aria-label="All panes">${icon('back')}</a>
        <div class="grow">${pane ? heading(pane) : html`<h2>${paneId}</h2>`}</div>
        ${pane && client.tools.has(pane.tool, 'editor') ? html`<panelog-transcript-size .pane=${pane}></panelog-transcript-size>` : nothing}
        <panelog-liveness></panelog-liveness>
      </header>
      ${pane ? this.#body(pane) : html`<p class="empty">${client.isReady ? 'This pane is gone, or is not watched.' : 'Loading…'}</p>`}`;
  }

  #body(pane: Pane) {
    const { tab, event, sought } = this.route;
    const link = ([name, label]: [string, string]) =>
      html`<a href=${paneLink(pane.pane_id, name as RouteTab)} aria-current=${name === tab ? 'page' : nothing}>${label}</a>`;
    // The feed stays behind the other tabs: it keeps its place, and tells the daemon that this pane is being viewed.
    // The others start again with each log, so that they keep nothing that was forgotten.
    return html`<nav aria-label="Views of the pane">${Object.entries(TABS).map(link)}</nav>
      <panelog-feed class="tab" ?hidden=${tab !== 'feed'} .pane=${pane.pane_id} .event=${event} .sought=${sought}
        .hasSummarizer=${this.hasSummarizer}><span slot="status"></span></panelog-feed>
      ${keyed(pane.log_id, otherTab(tab, pane))}${pane.closed ? nothing : footer(pane, tab)}`;
  }
}

function heading(pane: Pane) {
  const { closed, activity, state_since } = pane;
  return html`<h2 class="line" data-tone=${closed ? 'closed' : activity}>
      <span class="dot"></span><span class="ellipsis">${plainText(paneLabel(pane))}</span>
    </h2>
    <p class="small ellipsis">
      ${closed ? 'Closed' : html`${ACTIVITY_LABELS[activity]} <panelog-age .since=${state_since}></panelog-age>`}
      · ${whereabouts(pane)}
    </p>`;
}

function otherTab(tab: RouteTab, pane: Pane) {
  if (tab === 'screen') return html`<panelog-screen class="tab" .paneId=${pane.pane_id}></panelog-screen>`;
  if (tab === 'prompts') return html`<panelog-prompts class="tab" .pane=${pane}></panelog-prompts>`;
  return tab === 'feed' ? nothing : html`<panelog-conversations class="tab" .pane=${pane}></panelog-conversations>`;
}

function footer({ pane_id, question }: Pane, tab: RouteTab) {
  return html`<footer class=${question ? 'asking' : ''} ?hidden=${tab !== 'feed' && tab !== 'screen'}>
    <div class="column">
      ${question ? html`<panelog-question .paneId=${pane_id} .question=${question}></panelog-question>` : nothing}
      <panelog-composer .paneId=${pane_id} .question=${question}></panelog-composer>
    </div>
  </footer>`;
}
