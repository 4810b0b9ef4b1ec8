import { html, nothing, type PropertyValues } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { type Archived, archivedProjects } from '../../src/client/archived.ts';
import { EVERYTHING, type HistoryChoice, isNarrowed } from '../../src/client/history-filter.ts';
import { HistoryList } from '../../src/client/history-list.ts';
import { type HistoryRoute, historyLink, OVERVIEW_LINK } from '../app/route.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import '../base/liveness.ts';
import { problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import { listStyles } from '../pane/list.styles.ts';
import { filterChips } from './filters.ts';
import { historyStyles } from './history.styles.ts';
import { historyRow } from './row.ts';

const LOAD_WITHIN_PX = 600;

/** The archive, newest first, searched as you type. Scrolling moves a window of pages through it. */
@customElement('panelog-history')
export class HistoryElement extends ViewElement {
  static override styles = [ViewElement.styles, listStyles, historyStyles];

  @property({ attribute: false }) route!: HistoryRoute;
  @query('input[type=search]') private input!: HTMLInputElement;
  @query('.scroller') private scroller!: HTMLElement;
  #list!: HistoryList;
  #projects!: Archived<string[]>;
  #shownChoice: HistoryChoice | undefined;
  /** The first row in sight before an update, and where it stood. */
  #anchor: { row: Element; top: number } | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#list = new HistoryList(client);
    this.#projects = archivedProjects(client);
    for (const model of [this.#list, this.#projects]) {
      this.watch(model);
      this.onDisconnect(() => model.dispose());
    }
  }

  override willUpdate(changed: PropertyValues<this>): void {
    const { choice } = this.route;
    const isOtherChoice = changed.has('route') && historyLink(choice) !== historyLink(this.#list.choice);
    if (isOtherChoice || !this.hasUpdated) this.#list.choose(choice);
    this.#anchor = this.hasUpdated ? this.#firstInSight() : undefined;
  }

  override updated(): void {
    const { answered } = this.#list;
    const { row, top = 0 } = this.#anchor ?? {};
    const shift = row?.isConnected ? row.getBoundingClientRect().top - top : 0;
    if (answered !== this.#shownChoice) this.scroller.scrollTop = 0;
    else if (shift !== 0) this.scroller.scrollTop += shift;
    this.#shownChoice = answered;
    this.#anchor = undefined;
    // The reader may have come to an edge while another request was under way.
    this.#loadNearEdges();
  }

  override focus(): void {
    this.input?.focus();
  }

  override render() {
    const list = this.#list;
    const { choice, events } = list;
    const rows = repeat(
      events,
      ({ ref }) => ref,
      (event, index) => historyRow(event, events[index - 1]),
    );
    return html`<header class="bar column">
        <a class="icon-button" href=${OVERVIEW_LINK} aria-label="All panes">${icon('back')}</a>
        <form class="grow" role="search" @submit=${this.#handleSubmit}>
          <input class="field" type="search" aria-label="Search history" placeholder="Search history" enterkeyhint="search"
            autocapitalize="off" spellcheck="false" .value=${live(choice.text)} @input=${() => this.#choose({ text: this.input.value })}>
        </form>
        <panelog-liveness></panelog-liveness>
      </header>
      ${filterChips(choice, this.#projects.value ?? [], (change) => this.#choose(change))}
      <div class="scroller" aria-busy=${list.isLoading} @scroll=${this.#loadNearEdges}>
        <div class="column">
          ${list.hasLater ? more('Later', () => list.loadLater()) : nothing}
          <ul class="items">${rows}</ul>
          ${problem(list.error)}
          ${list.hasEarlier ? more('Earlier', () => list.loadEarlier()) : this.#end()}
        </div>
      </div>`;
  }

  #end() {
    const { choice, events, error, isLoading } = this.#list;
    if (error) return more('Try again', () => this.#list.reload());
    if (isLoading && events.length === 0) return html`<p class="empty" role="status">Searching…</p>`;
    const why = choice.text.trim() || isNarrowed(choice) ? 'Nothing matches.' : 'Nothing is archived yet.';
    return html`${events.length === 0 ? html`<p class="empty" role="status">${why}</p>` : nothing}
      ${isNarrowed(choice) ? more('Clear the filters', () => this.#choose({ ...EVERYTHING, text: choice.text })) : nothing}`;
  }

  #choose(change: Partial<HistoryChoice>): void {
    this.#list.choose(change);
    history.replaceState(null, '', historyLink(this.#list.choice));
  }

  #firstInSight(): { row: Element; top: number } | undefined {
    const edge = this.scroller.getBoundingClientRect().top;
    const row = [...this.scroller.querySelectorAll('.item')].find((item) => item.getBoundingClientRect().bottom > edge);
    // At the very top, newer events should come into sight.
    const isAtNewest = this.scroller.scrollTop === 0 && !this.scroller.querySelector('.more:first-child');
    return row && !isAtNewest ? { row, top: row.getBoundingClientRect().top } : undefined;
  }

  #handleSubmit(event: Event): void {
    event.preventDefault();
    this.input.blur();
    this.#choose({});
  }

  #loadNearEdges(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    if (this.#list.error) return;
    if (scrollTop < LOAD_WITHIN_PX) this.#list.loadLater();
    if (scrollHeight - scrollTop - clientHeight < LOAD_WITHIN_PX) this.#list.loadEarlier();
  }
}

function more(label: string, load: () => void) {
  return html`<button class="text-button more" @click=${load}>${label}</button>`;
}
