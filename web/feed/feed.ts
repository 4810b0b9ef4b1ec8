import { html, nothing, type PropertyValues } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Feed } from '../../src/client/feed.ts';
import { FILTERS, type Filter, filtersFor, type Row, rowsOf, toggleFold } from '../../src/client/rows.ts';
import type { EventWithBody, LogEvent } from '../../src/protocol/types.ts';
import { client, holdConnection } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import '../base/liveness.ts';
import { Loader, problem } from '../base/loader.ts';
import { theme } from '../base/theme.styles.ts';
import { ViewElement } from '../base/view.ts';
import '../input/reconstruct.ts';
import { feedStyles } from './feed.styles.ts';
import { RowWindow } from './row-window.ts';
import { rowStyles } from './rows.styles.ts';
import { dividerRow, eventRow, foldRow } from './rows.ts';
import './summary.ts';

const LOAD_EARLIER_WITHIN_PX = 400;

/**
 * One pane's live feed.
 *
 * @attr pane - The pane's id, with or without its `%`.
 * @attr event - The id of an event to open and scroll to.
 * @slot status - Replaces the badge that says whether the feed is live.
 */
@customElement('panelog-feed')
export class FeedView extends ViewElement {
  static override styles = [ViewElement.styles, theme, feedStyles, rowStyles];

  @property() pane = '';
  @property() event = '';
  @property({ type: Boolean, reflect: true }) override hidden = false;
  @property({ attribute: false }) hasSummarizer = false;
  @state() private filter: Filter = 'all';
  @state() private unfolded: ReadonlySet<string> = new Set();

  #feed: Feed | undefined;
  #window = new RowWindow(this);
  #opened = new Map<string, Loader<EventWithBody>>();
  #shown = { logId: '', dividerId: undefined as string | undefined };
  #derived = { inputs: [] as unknown[], rows: [] as Row[], filters: [] as Filter[] };

  override connectedCallback(): void {
    super.connectedCallback();
    this.onDisconnect(holdConnection());
    this.onDisconnect(() => this.#openFeed(''));
    this.watch(client);
    this.listen(document, 'visibilitychange', () => document.hidden || this.#feed?.revisit());
    if (this.hasUpdated) this.#openFeed(this.pane);
  }

  override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('pane') && this.isConnected) this.#openFeed(this.pane);
    const feed = this.#feed;
    if (!feed?.logId) return;
    const isNewLog = feed.logId !== this.#shown.logId;
    if (isNewLog) this.#opened.clear();
    if (isNewLog || (this.#window.isFollowing && feed.firstNewId !== this.#shown.dividerId)) this.#goToNews(feed);
    if (this.event && (isNewLog || changed.has('event'))) void this.#reveal(feed, this.event);
    this.#shown = { logId: feed.logId, dividerId: feed.firstNewId };
    this.#derive(feed);
    this.#refreshOpened(feed);
  }

  override updated(): void {
    if (!this.#feed) return;
    this.#feed.isFollowing = this.#window.isFollowing;
    const isRead = this.#window.isFollowing && this.filter === 'all' && !this.hidden && client.liveness === 'live';
    if (isRead) this.#feed.markSeen();
  }

  override render() {
    const { rows, filters } = this.#derived;
    const drawn = this.#window.slice(rows);
    return html`
      <div class="toolbar">
        <div class="column line">
          <div class="filters grow" role="group" aria-label="Show only">${filters.map((name) => this.#chip(name))}</div>
          <slot name="status"><panelog-liveness></panelog-liveness></slot>
        </div>
      </div>
      <div class="scroller" tabindex="0" role="region" aria-label="Events" @scroll=${this.#handleScroll}>
        <div class="top column">${this.#top()}</div>
        <div class="above"></div>
        <ol class="rows column">${repeat(
          drawn,
          ({ key }) => key,
          (row) => this.#row(row),
        )}</ol>
        <div class="below"></div>
      </div>
      <button class="button primary latest" ?hidden=${this.#window.isFollowing} @click=${() => this.#window.goToEnd()}>
        ${icon('down')}${this.#feed?.pane?.unread ? `${this.#feed.pane.unread} new` : 'Latest'}
      </button>
    `;
  }

  #chip(name: Filter) {
    const choose = () => {
      this.filter = name;
      this.#window.goToEnd();
    };
    return html`<button class="chip" aria-pressed=${name === this.filter} @click=${choose}>${FILTERS[name].label}</button>`;
  }

  #top() {
    const feed = this.#feed;
    if (client.liveness === 'unpaired') {
      return problem('This browser is not paired. Open the link from “panelog pair”.');
    }
    if (!feed) return nothing;
    if (!feed.logId) return feed.error ? problem(feed.error) : html`<p class="empty">Loading…</p>`;
    const holdTop = () => this.#window.holdTop();
    if (feed.earlier === null) {
      // A transcript already holds all that a probe could find.
      const canProbe = feed.pane && !feed.pane.closed && !feed.pane.conversation;
      return html`${problem(feed.error)}
        <p class="note">${feed.end?.message ?? 'This is the start of the history.'}</p>
        ${canProbe ? html`<panelog-reconstruct .paneId=${feed.paneId} @click=${holdTop}></panelog-reconstruct>` : nothing}
        ${feed.events.length === 0 ? html`<p class="empty">Nothing has happened here yet.</p>` : nothing}`;
    }
    return html`${problem(feed.error)}
      <button class="text-button" aria-disabled=${feed.isLoadingEarlier} @click=${() => feed.loadEarlier()}>
        ${icon('up')}Load earlier
      </button>
      <div class="column" @click=${holdTop}>${this.#summary(feed.earlier)}</div>`;
  }

  #summary(cursor?: string, afterSeq?: number) {
    if (!this.hasSummarizer) return nothing;
    return html`<panelog-summary .paneId=${this.pane} .cursor=${cursor} .afterSeq=${afterSeq}></panelog-summary>`;
  }

  #row(row: Row) {
    if (row.type === 'divider') return dividerRow(row, this.#summary(undefined, this.#feed?.newAfter));
    if (row.type === 'event') return eventRow(row, this.#opened.get(row.key), () => this.#toggleEvent(row.event));
    return foldRow(row, () => {
      this.#window.hold();
      this.unfolded = toggleFold(this.unfolded, row);
    });
  }

  #openFeed(pane: string): void {
    if (this.#feed) client.closeFeed(this.#feed);
    this.#feed = pane ? client.openFeed(pane) : undefined;
    this.#feed?.subscribe(() => this.requestUpdate());
    this.#shown.logId = '';
    this.#derived = { inputs: [], rows: [], filters: [] };
    this.requestUpdate();
  }

  /** Scrolling renders too, and must not walk ten thousand events each time. */
  #derive({ events, firstNewId }: Feed): void {
    const { filter, unfolded } = this;
    const inputs = [events, firstNewId, filter, unfolded];
    if (inputs.every((input, index) => input === this.#derived.inputs[index])) return;
    const filters = [...new Set([...filtersFor(events), filter])];
    this.#derived = { inputs, filters, rows: rowsOf(events, { filter, firstNewId, unfolded }) };
  }

  #goToNews({ firstNewId }: Feed): void {
    if (firstNewId) this.#window.goTo('divider');
    else this.#window.goToEnd();
  }

  async #reveal(feed: Feed, target: string): Promise<void> {
    const event = await feed.find(target);
    if (!event || feed !== this.#feed || target !== this.event) return;
    const { id } = event;
    this.filter = 'all';
    this.unfolded = new Set([...this.unfolded, id]);
    if (!this.#opened.has(id)) void this.#toggleEvent(event);
    this.#window.goTo(id);
  }

  async #toggleEvent(event: LogEvent): Promise<void> {
    this.#window.hold();
    if (this.#opened.delete(event.id) || !this.#feed) return;
    const details = new Loader<EventWithBody>(this);
    this.#opened.set(event.id, details);
    await details.load(this.#feed.withBody(event).finally(() => this.#window.hold()));
    await this.updateComplete;
    this.renderRoot.querySelector(`[data-key="${CSS.escape(event.id)}"]`)?.scrollIntoView({ block: 'nearest' });
  }

  /** An open event's body grows with it. */
  #refreshOpened(feed: Feed): void {
    for (const [id, details] of this.#opened) {
      if (!details.value || details.isLoading || details.error) continue;
      const event = feed.events.findLast((candidate) => candidate.id === id);
      if (event && event.seq > details.value.seq) void details.load(feed.withBody(event));
    }
  }

  #handleScroll({ target }: Event): void {
    const hasMovedUp = this.#window.handleScroll();
    if (hasMovedUp && (target as Element).scrollTop < LOAD_EARLIER_WITHIN_PX) void this.#feed?.loadEarlier();
  }
}
