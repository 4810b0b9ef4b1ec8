import { html, nothing, type PropertyValues } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Feed } from '../../src/client/feed.ts';
import { formatUnread } from '../../src/client/format.ts';
import { OpenedEvent } from '../../src/client/opened-event.ts';
import { resolvePaneTarget } from '../../src/client/pane-target.ts';
import {
  eventsShownBy,
  FILTERS,
  type Filter,
  filtersFor,
  type Row,
  rowsOf,
  toggleFold,
} from '../../src/client/rows.ts';
import type { Sought } from '../../src/client/target.ts';
import type { LogEvent } from '../../src/protocol/types.ts';
import { archivedLink, eventLink } from '../app/route.ts';
import { client, DAEMON_URL, holdConnection } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import '../base/liveness.ts';
import { problem } from '../base/loader.ts';
import { theme } from '../base/theme.styles.ts';
import { ViewElement } from '../base/view.ts';
import '../input/reconstruct.ts';
import { scrollBlockTo } from './event-body.ts';
import { feedStyles } from './feed.styles.ts';
import { RowWindow } from './row-window.ts';
import { rowStyles } from './rows.styles.ts';
import { dividerRow, eventRow, foldRow } from './rows.ts';
import { VisibleRows } from './visible-rows.ts';
import './summary.ts';

/**
 * One pane's live feed.
 *
 * @attr pane - The pane's id, with or without its `%`, or its address, such as `work:0.1`.
 * @attr event - The id of an event to open and scroll to.
 * @slot status - Replaces the badge that says whether the feed is live.
 */
@customElement('panelog-feed')
export class FeedView extends ViewElement {
  static override styles = [ViewElement.styles, theme, feedStyles, rowStyles];

  @property() pane: string | number = '';
  @property() event = '';
  @property({ type: Boolean, reflect: true }) override hidden = false;
  @property({ attribute: false }) hasSummarizer = false;
  /** What to highlight in `event`. */
  @property({ attribute: false }) sought: Sought | undefined;
  @state() private filter: Filter = 'all';
  @state() private unfolded: ReadonlySet<string> = new Set();
  /** What became of `event`: its id once it is found, or why it was not. */
  @state() private revealed: { id?: string; problem?: string } = {};

  #feed: Feed | undefined;
  #paneProblem = '';
  #window = new RowWindow(this, {
    onNearTop: () => void this.#feed?.loadEarlier(),
    onReachEnd: () => this.#feed?.reading.pass(this.filter),
  });
  #visibleRows = new VisibleRows(this, (keys) => this.#look(keys));
  #opened = new Map<string, OpenedEvent>();
  #logId = '';
  #derived = { inputs: [] as unknown[], rows: [] as Row[], filters: [] as Filter[] };

  override connectedCallback(): void {
    super.connectedCallback();
    this.onDisconnect(holdConnection());
    this.onDisconnect(() => this.#openFeed(undefined));
    this.watch(client);
    this.listen(document, 'visibilitychange', () => document.hidden || this.#feed?.reload());
    this.requestUpdate();
  }

  override willUpdate(changed: PropertyValues<this>): void {
    if (this.isConnected && (changed.has('pane') || !this.#feed)) this.#choosePane();
    const feed = this.#feed;
    const logId = feed?.logId ?? '';
    const isNewLog = logId !== this.#logId;
    this.#logId = logId;
    if (isNewLog) {
      for (const id of this.#opened.keys()) this.#close(id);
      this.#window.follow();
    }
    if (isNewLog || changed.has('event') || changed.has('sought')) {
      this.revealed = {};
      if (feed && logId && this.event) void this.#reveal(feed, this.event);
    }
    this.#derive(feed?.events ?? [], feed?.reading.firstNewId);
  }

  override updated(): void {
    if (this.#feed) this.#feed.isFollowing = this.#window.isFollowing;
  }

  override render() {
    const { rows, filters } = this.#derived;
    const drawn = this.#window.slice(rows, () => this.#feed?.reading.stopUnder(this.filter)?.id);
    return html`
      <div class="toolbar">
        <div class="column line">
          <div class="filters grow" role="group" aria-label="Show only">${filters.map((name) => this.#chip(name))}</div>
          <slot name="status"><panelog-liveness></panelog-liveness></slot>
        </div>
      </div>
      ${this.revealed.problem ? html`<div class="missing">${problem(this.revealed.problem)}</div>` : nothing}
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
      ${this.#feed ? this.#shortcut(this.#feed) : nothing}
    `;
  }

  /** The way to the end or, once there, back to what the reader went past without seeing it. */
  #shortcut(feed: Feed) {
    const button = (way: 'up' | 'down', label: string, go: () => void) =>
      html`<button class="button primary latest" @click=${go}>${icon(way)}${label}</button>`;
    const unread = this.filter === 'all' && feed.pane?.unread ? formatUnread(feed.pane) : '';
    if (this.#window.isFollowing) {
      const missed = unread && !feed.reading.stopUnder('all') && feed.reading.firstUnshown;
      return missed ? button('up', 'First unread', () => this.#window.goTo(missed.id)) : nothing;
    }
    return button('down', unread ? `Skip ${unread} new` : 'Latest', () => {
      if (unread) feed.markAllRead();
      feed.reading.pass(this.filter);
      this.#window.follow();
    });
  }

  #chip(name: Filter) {
    const choose = () => {
      this.filter = name;
      this.#feed?.lookAway();
      this.#window.follow();
    };
    return html`<button class="chip" aria-pressed=${name === this.filter} @click=${choose}>${FILTERS[name].label}</button>`;
  }

  #top() {
    const feed = this.#feed;
    if (client.liveness === 'unpaired') {
      return problem('This browser is not paired. Open the link from “panelog pair”.');
    }
    if (!feed) return problem(this.#paneProblem);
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
    return html`<panelog-summary .paneId=${this.#feed?.paneId} .cursor=${cursor} .afterSeq=${afterSeq}></panelog-summary>`;
  }

  #row(row: Row) {
    if (row.type === 'divider') return dividerRow(row, this.#summary(undefined, this.#feed?.reading.newAfter));
    if (row.type === 'event') return this.#eventRow(row);
    return foldRow(row, () => {
      this.#window.hold();
      this.unfolded = toggleFold(this.unfolded, row);
    });
  }

  #eventRow(row: Row & { type: 'event' }) {
    const opened = this.#opened.get(row.key);
    const { ref } = row.event;
    const link = opened && this.#feed && DAEMON_URL + (ref ? archivedLink(ref) : eventLink(this.#feed.paneId, row.key));
    const sought = row.key === this.revealed.id ? this.sought : undefined;
    return eventRow(row, opened, () => this.#toggleEvent(row.event), { link, sought });
  }

  /** An address is looked up once it can be, and the feed then stays with that pane wherever it moves. */
  #choosePane(): void {
    const target = String(this.pane ?? '').trim();
    const found = resolvePaneTarget(target, client.panes.values());
    this.#paneProblem = 'problem' in found && target && client.isReady ? found.problem : '';
    this.#openFeed('paneId' in found ? found.paneId : undefined);
  }

  #openFeed(paneId: string | undefined): void {
    if (paneId === this.#feed?.paneId) return;
    if (this.#feed) client.closeFeed(this.#feed);
    for (const id of this.#opened.keys()) this.#close(id);
    this.#feed = paneId === undefined ? undefined : client.openFeed(paneId);
    this.#feed?.subscribe(() => this.requestUpdate());
  }

  /** Scrolling renders too, and must not walk ten thousand events each time. */
  #derive(events: readonly LogEvent[], firstNewId: string | undefined): void {
    const { filter, unfolded } = this;
    const inputs = [events, firstNewId, filter, unfolded];
    if (inputs.every((input, index) => input === this.#derived.inputs[index])) return;
    const filters = this.#logId ? [...new Set([...filtersFor(events), filter])] : [];
    this.#derived = { inputs, filters, rows: rowsOf(events, { filter, firstNewId, unfolded }) };
  }

  #look(keys: string[]): void {
    const rows = this.#window.drawn.filter(({ key }) => keys.includes(key));
    const last = this.#derived.rows.findLast(({ type }) => type !== 'divider');
    const isAtEnd = last !== undefined && keys.includes(last.key);
    if (rows.length === 0) this.#feed?.lookAway();
    else this.#feed?.look({ events: rows.flatMap(eventsShownBy), isAtEnd, filter: this.filter });
  }

  async #reveal(feed: Feed, target: string): Promise<void> {
    const event = await feed.find(target);
    if (feed !== this.#feed || target !== this.event) return;
    this.revealed = event ? { id: event.id } : { problem: feed.whyNotFound };
    if (!event) return;
    this.filter = 'all';
    this.unfolded = new Set([...this.unfolded, event.id]);
    this.#close(event.id);
    this.#open(feed, event);
    this.#window.goTo(event.id);
  }

  #toggleEvent(event: LogEvent): void {
    this.#window.hold();
    if (this.#opened.has(event.id)) this.#close(event.id);
    else if (this.#feed) this.#open(this.#feed, event);
  }

  #open(feed: Feed, event: LogEvent): void {
    const opened = new OpenedEvent(feed, event);
    this.#opened.set(event.id, opened);
    opened.subscribe(() => this.requestUpdate());
    const unsubscribe = opened.subscribe(async () => {
      unsubscribe();
      this.#window.hold();
      await this.updateComplete;
      const row = this.renderRoot.querySelector(`[data-key="${CSS.escape(event.id)}"]`);
      if (row) this.#showOpened(row);
    });
  }

  /** As much of a row as fits, or the match in it. */
  #showOpened(row: Element): void {
    const mark = row.querySelector('.details mark') ?? row.querySelector('mark');
    if (mark) scrollBlockTo(mark);
    this.#window.bringIntoView(mark ?? row);
  }

  #close(id: string): void {
    this.#opened.get(id)?.dispose();
    this.#opened.delete(id);
  }

  #handleScroll(): void {
    this.#visibleRows.lookSoon();
    this.#window.handleScroll();
  }
}
