import { byOrder } from '../log/order.ts';
import { isUnread } from '../log/pane-log.ts';
import { messageOf } from '../protocol/refusal.ts';
import type { EarlierResponse, EventsResponse, HistoryEnd } from '../protocol/responses.ts';
import type { EventWithBody, LogEvent, Pane, StreamMessage } from '../protocol/types.ts';
import type { Api } from './api.ts';
import { hasStatus } from './http.ts';
import { Observable } from './observable.ts';
import { eventAt } from './target.ts';
import { Throttle } from './timing.ts';

/** Past this many, a feed that follows the end starts again from the daemon's log. */
const MAX_FOLLOWED_EVENTS = 20_000;
/** How far to page back to join a log that rotated while we were away to the events that we hold. */
const MAX_BRIDGE_PAGES = 10;
const MAX_SOUGHT_PAGES = 100;
const RELOAD_REST_MS = 100;
const SEEN_REST_MS = 1000;

interface Source {
  api: Api;
  panes: ReadonlyMap<string, Pane>;
}

/** One pane's events: its log, what has since rotated out of it, and the earlier pages that were asked for. */
export class Feed extends Observable {
  /** Oldest first. A new array after each change. */
  events: readonly LogEvent[] = [];
  /** Empty until the first load. A reader's place means nothing once this changes. */
  logId = '';
  earlier: string | null = null;
  end: HistoryEnd | undefined;
  isLoadingEarlier = false;
  /** Why the last load failed. */
  error = '';
  /** The event before which the "new since" divider goes. It stays put while the feed is read. */
  firstNewId: string | undefined;
  /** The read position that the divider stands for. */
  newAfter = 0;
  /** The renderer clears this while the reader has scrolled up, and then nothing is dropped. */
  isFollowing = true;

  #seq = 0;
  #arrivals: LogEvent[] | undefined;
  #reloading = new Throttle(RELOAD_REST_MS, () => this.#load());
  #reporting = new Throttle(SEEN_REST_MS, () => this.#reportSeen());
  #paging = Promise.resolve();
  #seenSeq = 0;
  #revisitedAt: number | undefined;

  constructor(
    private readonly source: Source,
    readonly paneId: string,
  ) {
    super();
  }

  get pane(): Pane | undefined {
    return this.source.panes.get(this.paneId);
  }

  reload(): void {
    this.#reloading.request();
  }

  /** Resolves when a page has come: the one that is already on its way, if there is one. */
  loadEarlier(): Promise<void> {
    if (this.earlier !== null && !this.isLoadingEarlier) this.#paging = this.#loadBefore(this.earlier);
    return this.#paging;
  }

  /** Pages back, within reason, until the event is loaded. A target is an event's id, or comes from `targetOf`. */
  async find(target: string): Promise<LogEvent | undefined> {
    for (let pages = 0; ; pages++) {
      const event = eventAt(target, this.events);
      if (event || this.earlier === null || this.error || pages === MAX_SOUGHT_PAGES) return event;
      await this.loadEarlier();
    }
  }

  /** The event with its body, or as it is if the daemon has no more of it. */
  async withBody(event: LogEvent): Promise<EventWithBody> {
    try {
      return { ...(await this.source.api.event(this.paneId, event.id)), ...event };
    } catch (error) {
      if (hasStatus(error, 404)) return event;
      throw error;
    }
  }

  /** Moves the read position, which every client shares, past what is loaded. */
  markSeen(): void {
    if (this.#seq <= this.#readThrough) return;
    this.#seenSeq = this.#seq;
    this.#reporting.request();
  }

  /** The reader is back: moves the divider to whatever happened meanwhile. */
  revisit(): void {
    this.#revisitedAt = this.#readThrough;
    this.reload();
  }

  take({ type, data }: StreamMessage): void {
    if (type === 'status' || data.pane_id !== this.paneId) return;
    if (type === 'event') this.#takeEvent(data.event);
    if (type === 'reset' || (type === 'pane' && data.log_id !== this.logId && !this.#arrivals)) this.reload();
  }

  dispose(): void {
    this.#reloading.stop();
    this.#reporting.stop();
  }

  #takeEvent(event: LogEvent): void {
    this.#arrivals?.push(event);
    if (!this.logId) return;
    this.#upsert(event);
    if (this.#isOverfull && !this.#arrivals) this.reload();
    this.changed();
  }

  get #isOverfull(): boolean {
    return this.isFollowing && this.events.length > MAX_FOLLOWED_EVENTS;
  }

  get #readThrough(): number {
    return Math.max(this.#seenSeq, this.pane?.seen_seq ?? 0);
  }

  #placeDivider(seenSeq: number | undefined): void {
    if (seenSeq === undefined) return;
    this.newAfter = seenSeq;
    this.firstNewId = this.events.find((event) => isUnread(event, seenSeq))?.id;
    this.#revisitedAt = undefined;
  }

  #upsert(event: LogEvent): void {
    if (event.seq <= this.#seq) return;
    this.#seq = event.seq;
    let index = this.events.findLastIndex(({ order }) => order <= event.order);
    const isRevision = this.events[index]?.id === event.id;
    if (!isRevision) index++;
    this.events = this.events.toSpliced(index, isRevision ? 1 : 0, event);
  }

  async #load(): Promise<void> {
    const arrivals: LogEvent[] = [];
    this.#arrivals = arrivals;
    try {
      const log = await this.source.api.events(this.paneId);
      const isSameLog = log.log_id === this.logId;
      this.#show(isSameLog && !this.#isOverfull ? this.#withHeld(await this.#bridge(log)) : log);
      this.logId = log.log_id;
      this.#seq = log.events_seq;
      this.error = '';
      for (const event of arrivals) this.#upsert(event);
      this.#seenSeq = isSameLog ? Math.min(this.#seenSeq, log.events_seq) : 0;
      this.#placeDivider(isSameLog ? this.#revisitedAt : this.#readThrough);
    } catch (error) {
      this.error = messageOf(error);
      if (hasStatus(error, 404)) this.#show({ events: [], earlier: null });
    }
    this.#arrivals = undefined;
    this.changed();
  }

  async #loadBefore(before: string): Promise<void> {
    this.isLoadingEarlier = true;
    this.error = '';
    this.changed();
    try {
      const page = await this.source.api.earlier(this.paneId, before);
      if (this.earlier === before) this.#show(joinPages(page, this.events));
    } catch (error) {
      this.error = messageOf(error);
    }
    this.isLoadingEarlier = false;
    this.changed();
  }

  /** Pages back from the log until it meets the held events, so that a reader up there stays where they are. */
  async #bridge(log: EventsResponse): Promise<EarlierResponse> {
    const newestHeld = this.events.at(-1)?.order;
    let span: EarlierResponse = log;
    for (let pages = 0; pages < MAX_BRIDGE_PAGES && !this.isFollowing; pages++) {
      if (!newestHeld || span.earlier === null || (span.events[0]?.order ?? '') <= newestHeld) break;
      span = joinPages(await this.source.api.earlier(this.paneId, span.earlier), span.events);
    }
    return span;
  }

  /** What we hold from before the span is kept only if it leads up to the span with nothing missing. */
  #withHeld(span: EarlierResponse): EarlierResponse {
    const joint = this.events.findIndex(({ id }) => id === span.events[0]?.id);
    // Events before the start of history were removed, and not rotated out. Only a reader among them keeps them.
    if (joint <= 0 || (span.earlier === null && this.isFollowing)) return span;
    return { events: [...this.events.slice(0, joint), ...span.events], earlier: this.earlier, end: this.end };
  }

  #show({ events, earlier, end }: EarlierResponse): void {
    this.events = events;
    this.earlier = earlier;
    this.end = end;
  }

  async #reportSeen(): Promise<void> {
    await this.source.api.seen(this.paneId, this.#seenSeq, this.logId).catch(() => {
      this.#seenSeq = 0;
    });
  }
}

function joinPages(page: EarlierResponse, later: readonly LogEvent[]): EarlierResponse {
  const known = new Set(later.map(({ id }) => id));
  const events = [...page.events.filter(({ id }) => !known.has(id)), ...later];
  return { ...page, events: events.sort(byOrder) };
}
