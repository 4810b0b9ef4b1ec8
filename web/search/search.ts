import { css, html, nothing, type PropertyValues } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { paneOf } from '../../src/client/archived.ts';
import { formatClock } from '../../src/client/format.ts';
import { Search } from '../../src/client/search.ts';
import { soughtOf, targetOf } from '../../src/client/target.ts';
import { paneAddress, paneLabel } from '../../src/protocol/pane-names.ts';
import type { SearchHit } from '../../src/protocol/responses.ts';
import { plainText } from '../../src/text/text.ts';
import { archivedLink, eventLink, OVERVIEW_LINK, searchLink } from '../app/route.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import '../base/liveness.ts';
import { problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import { listStyles } from '../pane/list.styles.ts';

/** It outlives the view, so that Back from a hit finds the results as they were. */
const search = new Search(client);

/** Searches every pane as you type. */
@customElement('panelog-search')
export class SearchElement extends ViewElement {
  static override styles = [
    ViewElement.styles,
    listStyles,
    css`
      :host { background: var(--surface); }
      form .field { background: var(--sunken); }
      .status { min-height: 44px; }
      .item { display: block; padding: 10px 0; }
      .item pre { font-size: 12px; }
      .item pre.context { color: var(--muted); overflow: hidden; text-overflow: ellipsis; white-space: pre; }
      .item .line { margin-bottom: 4px; }
      @media (min-width: 900px) {
        header.bar { padding: 0 14px; }
        header a, panelog-liveness { display: none; }
      }
    `,
  ];

  @property({ attribute: false }) route!: { query: string };
  @query('input') private input!: HTMLInputElement;

  override connectedCallback(): void {
    super.connectedCallback();
    this.watch(search);
    this.watch(client);
    this.onDisconnect(() => search.cancel());
  }

  override willUpdate(changed: PropertyValues<this>): void {
    const isAnswered = this.route.query === search.query && search.isComplete;
    if (changed.has('route') && !isAnswered) void search.find(this.route.query);
  }

  override firstUpdated(): void {
    if (search.hits.length === 0) this.focus();
  }

  override focus(): void {
    this.input?.focus();
  }

  override render() {
    return html`<header class="bar column">
        <a class="icon-button" href=${OVERVIEW_LINK} aria-label="All panes">${icon('back')}</a>
        <form class="grow" role="search" @submit=${this.#handleSubmit}>
          <input class="field" type="search" aria-label="Search all panes" placeholder="Search all panes" enterkeyhint="search"
            autocapitalize="off" spellcheck="false" .value=${live(search.query)} @input=${this.#find} @keydown=${this.#handleKeydown}>
        </form>
        <panelog-liveness></panelog-liveness>
      </header>
      <div class="scroller">
        <div class="column">
          <div class="status line">
            <p class="small grow" role="status">${describeProgress()}</p>
            <button class="text-button" ?hidden=${!search.isSearching} @click=${() => search.cancel()}>Stop</button>
          </div>
          ${problem(search.error)}
          <ul class="items">${search.hits.map(drawHit)}</ul>
        </div>
      </div>`;
  }

  #find(): void {
    history.replaceState(null, '', searchLink(this.input.value));
    void search.find(this.input.value);
  }

  #handleSubmit(event: Event): void {
    event.preventDefault();
    this.#find();
  }

  #handleKeydown({ key }: KeyboardEvent): void {
    if (key === 'Escape' && this.input.value === '') location.hash = OVERVIEW_LINK;
  }
}

function describeProgress(): string {
  const { query, hits, isSearching, isTruncated, isComplete, error } = search;
  if (query.trim() === '') return 'Looks in logs, scrollback, transcripts and the archive, closed panes too.';
  if (isSearching) return 'Searching…';
  const found = `${hits.length || 'No'} ${hits.length === 1 ? 'match' : 'matches'}`;
  if (isTruncated) return `${found}, and there may be more. Type more to narrow them down.`;
  if (error) return '';
  return isComplete ? found : `${found} before the search was stopped`;
}

function drawHit(hit: SearchHit) {
  const { pane_id, text, match, before, after, source, ref, kind, ts } = hit;
  const [start, end] = match;
  const pane = paneOf(hit, client.panes);
  const sought = soughtOf(hit);
  const link = source === 'archive' && ref ? archivedLink(ref, sought) : eventLink(pane_id, targetOf(hit), sought);
  const facts = [pane && paneAddress(pane), pane?.closed && 'closed', source === 'log' ? kind : source];
  const piece = (from: number, to?: number) => plainText(text.slice(from, to));
  return html`<li>
    <a class="item" href=${link}>
      <span class="line">
        <b class="ellipsis">${plainText(pane ? paneLabel(pane) : source === 'archive' ? 'History' : pane_id)}</b>
        <span class="small grow ellipsis">${facts.filter(Boolean).join(' · ')}</span>
        <span class="small">${ts === null ? nothing : formatClock(ts)}</span>
      </span>
      <pre class="context">${plainText(before.join('\n'))}</pre>
      <pre>${piece(0, start)}<mark>${piece(start, end)}</mark>${piece(end)}</pre>
      <pre class="context">${plainText(after.join('\n'))}</pre>
    </a>
  </li>`;
}
