import { byOrder } from '../log/order.ts';
import { messageOf } from '../protocol/refusal.ts';
import type { EarlierResponse, EarlierUnread, EventsResponse, HistoryEnd } from '../protocol/responses.ts';
import type { EventWithBody, LogEvent, Pane, StreamMessage } from '../protocol/types.ts';
import type { Api } from './api.ts';
import { hasStatus } from './http.ts';
import type { Liveness } from './liveness.ts';
import { Observable } from './observable.ts';
import { type ReadPosition, ReadTracker, type Viewport } from './read-tracker.ts';
import { eventAt } from './target.ts';
import { Throttle } from './timing.ts';

/** Past this many, a feed that follows the end starts again from the daemon's log. */
const MAX_FOLLOWED_EVENTS = 20_000;
/** How far to page back from a log that has rotated: to the events that we hold, or to the first unread one. */
const BRIDGE = { pages: 15, eventsEach: 1000 };
const MAX_SOUGHT_PAGES = 100;
const RELOAD_REST_MS = 100;
const SEEN_REST_MS = 1000;

interface Source {
  api: Api;
  panes: ReadonlyMap<string, Pane>;
  liveness: Liveness;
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
  /** The `events_seq` that `events` are current to. */
  seq = 0;
  /** A new one for each log. */
  reading = new ReadTracker(this);
  /** The renderer clears this while the reader has scrolled up, and then nothing is dropped. */
  isFollowing = true;

  /** From when a load is needed until one has come. Meanwhile a streamed event might have others missing before it. */
  #isBehind = true;
  /** What was streamed since the load that is under way began, unless that load is already outdated. */
  #arrivals: LogEvent[] | undefined;
  #reloading = new Throttle(RELOAD_REST_MS, () => this.#load());
  #reporting = new Throttle(SEEN_REST_MS, () => this.#reportSeen());
  #paging = Promise.resolve();
  #loaded: Pick<EventsResponse, 'seen_seq' | 'earlier_unread'> = { seen_seq: 0 };
  #position: ReadPosition = { seq: 0 };
  #isReported = true;

  constructor(
    private readonly source: Source,
    readonly paneId: string,
  ) {
    super();
  }

  get pane(): Pane | undefined {
    return this.source.panes.get(this.paneId);
  }

  /** The read position, with what this client has yet to report. */
  get seenSeq(): number {
    const shared = this.pane?.log_id === this.logId ? this.pane.seen_seq : 0;
    return Math.max(shared, this.#loaded.seen_seq, this.#position.seq);
  }

  get earlierUnread(): EarlierUnread | undefined {
    const unread = this.#loaded.earlier_unread;
    return unread && unread.through_seq > this.seenSeq ? unread : undefined;
  }

  reload(): void {
    this.#isBehind = true;
    this.#arrivals = undefined;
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

  /** A sentence for when `find` has found nothing. */
  get whyNotFound(): string {
    if (this.error) return this.error;
    if (this.earlier !== null) return 'That event is too far back to show in the feed.';
    return `That event is gone. ${this.end?.message ?? ''}`.trim();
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

  /** The renderer says what is on a visible screen. Nothing else moves the read position, which every client shares. */
  look(viewport: Viewport): void {
    const isLive = this.source.liveness === 'live' && !this.#isBehind;
    this.#changeReading(() => this.#moveTo(this.reading.look(viewport, isLive)));
  }

  /** The feed is not visible, or not connected. */
  lookAway(): void {
    this.#changeReading(() => this.reading.lookAway());
  }

  /** The reader asks for all that is loaded to count as read, shown or not. */
  markAllRead(): void {
    this.#moveTo({ seq: this.seq });
    this.changed();
  }

  take({ type, data }: StreamMessage): void {
    if (type === 'status' || data.pane_id !== this.paneId) return;
    if (type === 'event') this.#takeEvent(data.event);
    if (type === 'removed' || (type === 'reset' && data.forgotten)) this.#clear();
    const isOutdated = type === 'pane' && (this.#isBehind || data.log_id !== this.logId);
    if (type === 'reset' || type === 'removed' || (isOutdated && !this.#arrivals)) this.reload();
  }

  dispose(): void {
    this.#reloading.stop();
    this.#reporting.stop();
    void this.#reportSeen();
  }

  #takeEvent(event: LogEvent): void {
    this.#arrivals?.push(event);
    if (this.#isBehind) return;
    this.#upsert(event);
    this.reading.placeDivider();
    if (this.#isOverfull) this.reload();
    this.changed();
  }

  get #isOverfull(): boolean {
    return this.isFollowing && this.events.length > MAX_FOLLOWED_EVENTS;
  }

  #upsert(event: LogEvent): void {
    if (event.seq <= this.seq) return;
    this.seq = event.seq;
    const index = this.events.findLastIndex(({ order }) => order <= event.order);
    const revised = this.events[index]?.id === event.id ? this.events[index] : undefined;
    if (revised) this.reading.noteRevision(revised, event);
    this.events = revised ? this.events.with(index, event) : this.events.toSpliced(index + 1, 0, event);
  }

  async #load(): Promise<void> {
    const arrivals: LogEvent[] = [];
    this.#arrivals = arrivals;
    try {
      const log = await this.source.api.events(this.paneId);
      const isContinued = log.log_id === this.logId && !this.#isOverfull;
      const span = await this.#bridge(log, isContinued ? this.events.at(-1) : undefined);
      if (log.log_id !== this.logId) this.#beginLog(log.log_id);
      this.#show(isContinued ? this.#withHeld(span) : span);
      this.seq = log.events_seq;
      this.#loaded = { seen_seq: log.seen_seq, earlier_unread: log.earlier_unread };
      // A daemon that was killed comes back with the log as it was last saved.
      if (this.#position.seq > this.seq) this.#position = { seq: this.seq };
      this.error = '';
      this.#isBehind = this.#arrivals !== arrivals;
      for (const event of arrivals) this.#upsert(event);
      this.reading.placeDivider();
    } catch (error) {
      this.error = messageOf(error);
      if (hasStatus(error, 404) || (this.pane && this.pane.log_id !== this.logId)) this.#clear();
    }
    this.#arrivals = undefined;
    this.changed();
  }

  /** The pane was forgotten or hidden, so nothing of it may stay on the screen. */
  #clear(): void {
    this.#beginLog('');
    this.changed();
  }

  #beginLog(logId: string): void {
    this.logId = logId;
    this.seq = 0;
    this.#show({ events: [], earlier: null });
    this.reading = new ReadTracker(this);
    this.#loaded = { seen_seq: 0 };
    this.#position = { seq: 0 };
    this.#isReported = true;
  }

  async #loadBefore(before: string): Promise<void> {
    this.isLoadingEarlier = true;
    this.error = '';
    this.changed();
    try {
      const page = await this.source.api.earlier(this.paneId, before);
      if (this.earlier === before) this.#show(joinPages(page, this.events));
      this.reading.placeDivider();
    } catch (error) {
      this.error = messageOf(error);
    }
    this.isLoadingEarlier = false;
    this.changed();
  }

  /** Pages back from the log as far as its first unread event, or to the held events if a reader is among them. */
  async #bridge(log: EventsResponse, newestHeld: LogEvent | undefined): Promise<EarlierResponse> {
    const unreadFrom = log.earlier_unread?.from;
    const keepsHeld = newestHeld && (!this.isFollowing || (unreadFrom !== undefined && unreadFrom <= newestHeld.order));
    const reach = keepsHeld ? newestHeld.order : unreadFrom;
    let span: EarlierResponse = log;
    for (let pages = 0; pages < BRIDGE.pages; pages++) {
      if (reach === undefined || span.earlier === null || (span.events[0]?.order ?? '') <= reach) break;
      // The log is of use without its past, and load earlier can try again.
      const page = await this.source.api.earlier(this.paneId, span.earlier, BRIDGE.eventsEach).catch(() => null);
      if (!page) break;
      span = joinPages(page, span.events);
    }
    return span;
  }

  /** What we hold from before the span is kept only if it leads up to the span with nothing missing. */
  #withHeld(span: EarlierResponse): EarlierResponse {
    // A page knows less of an event than we do, who had it live, so the two join as late as they can.
    const held = new Map(this.events.map(({ id }, index) => [id, index]));
    const start = Math.max(
      0,
      span.events.findLastIndex(({ id, seq }) => seq === 0 && held.has(id)),
    );
    const joint = held.get(span.events[start]?.id ?? '') ?? 0;
    // Events before the start of history were removed, and not rotated out. Only a reader among them keeps them.
    if (joint === 0 || (start === 0 && span.earlier === null && this.isFollowing)) return span;
    const events = [...this.events.slice(0, joint), ...span.events.slice(start)];
    return { events, earlier: this.earlier, end: this.end };
  }

  #show({ events, earlier, end }: EarlierResponse): void {
    this.events = events;
    this.earlier = earlier;
    this.end = end;
  }

  /** Looking happens at every frame, and seldom changes what is drawn. */
  #changeReading(change: () => void): void {
    const drawn = () => [this.reading.firstNewId, this.reading.firstUnshown?.id].join();
    const before = drawn();
    change();
    if (drawn() !== before) this.changed();
  }

  #moveTo(position: ReadPosition): void {
    if (position.seq > this.seenSeq || (position.unread_from ?? '') > (this.#position.unread_from ?? '')) {
      this.#position = position;
      this.#isReported = false;
    }
    if (!this.#isReported && this.source.liveness !== 'offline') this.#reporting.request();
  }

  async #reportSeen(): Promise<void> {
    if (this.#isReported) return;
    const position = this.#position;
    const reported = () => {
      this.#isReported ||= position === this.#position;
    };
    // After a failure, the next look tries again.
    await this.source.api.seen(this.paneId, position.seq, this.logId, position.unread_from).then(reported, () => {});
  }
}

function joinPages(page: EarlierResponse, later: readonly LogEvent[]): EarlierResponse {
  const known = new Set(later.map(({ id }) => id));
  const events = [...page.events.filter(({ id }) => !known.has(id)), ...later];
  return { ...page, events: events.sort(byOrder) };
}
