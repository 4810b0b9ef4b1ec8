import { isUnread, newsSeqOf } from '../log/pane-log.ts';
import type { EarlierUnread } from '../protocol/responses.ts';
import type { LogEvent } from '../protocol/types.ts';
import { FILTERS, type Filter } from './rows.ts';

/** What a person has in front of them. */
export interface Viewport {
  events: readonly LogEvent[];
  /** Whether the last row is among them. */
  isAtEnd: boolean;
  filter: Filter;
}

/** As `POST …/seen` takes it. */
export interface ReadPosition {
  seq: number;
  /** The order of the first event that is still unread, if that has left the daemon's log. */
  unread_from?: string;
}

/** One log as a client holds it: every event up to `seq` that is not on an earlier page still to be loaded. */
interface HeldLog {
  readonly events: readonly LogEvent[];
  readonly earlier: string | null;
  readonly seq: number;
  readonly seenSeq: number;
  readonly earlierUnread: EarlierUnread | undefined;
}

/** One reader's way through a log. It knows what they were shown, and so how far the read position may move. */
export class ReadTracker {
  /** The read position that the "new since" divider stands for. */
  newAfter = 0;
  /** For each unread event, the `news_seq` with which it was on the screen. */
  #shown = new Map<string, number>();
  /** The same for those that the reader chose to go past. They stay unread, but no longer hold the view back. */
  #passed = new Map<string, number>();
  #dividerOrder: string | undefined;
  #isDividerDue = true;
  /** Whether the reader has the end of the whole feed in sight, and so sees events as they happen. */
  #isWatching = false;
  #news = { inputs: [] as unknown[], events: [] as LogEvent[] };

  constructor(private readonly log: HeldLog) {}

  /** The event before which the divider goes. It stays put while the feed is read. */
  get firstNewId(): string | undefined {
    const from = this.#dividerOrder;
    return from === undefined ? undefined : this.log.events.find(({ order }) => order >= from)?.id;
  }

  /** The first unread event that has not been on the screen. */
  get firstUnshown(): LogEvent | undefined {
    return this.#unread.find((event) => !isIn(this.#shown, event));
  }

  /** The event that a view which follows the end must not scroll past. */
  stopUnder(filter: Filter): LogEvent | undefined {
    const { test } = FILTERS[filter];
    return this.#unread.find((event) => test(event) && !isIn(this.#shown, event) && !isIn(this.#passed, event));
  }

  /** The reader went to the end by themselves. */
  pass(filter: Filter): void {
    for (const event of this.#unread.filter(FILTERS[filter].test)) this.#passed.set(event.id, newsSeqOf(event));
  }

  /** The reader is no longer watching, so the divider moves to the first event that they miss. */
  lookAway(): void {
    this.#isWatching = false;
    this.#isDividerDue = true;
    this.placeDivider();
  }

  /** Gives how far the reader has now read: over what they have scrolled past, and at the end over what is in sight. */
  look({ events, isAtEnd, filter }: Viewport, isLive: boolean): ReadPosition {
    const isWatching = isAtEnd && filter === 'all' && isLive;
    if (this.#isWatching && !isWatching) this.lookAway();
    this.#isWatching = isWatching;
    this.#isDividerDue &&= !isWatching;
    for (const event of events) if (this.#isUnread(event)) this.#shown.set(event.id, newsSeqOf(event));

    const stillInSight = new Set(isAtEnd ? [] : events.map(({ id }) => id));
    return this.#positionBefore(
      this.#unread.filter((event) => !isIn(this.#shown, event) || stillInSight.has(event.id)),
    );
  }

  /** A command's row may be far above its output. Whoever watched it end need not be sent back up there. */
  noteRevision(before: LogEvent, after: LogEvent): void {
    const wasSeen = !this.#isUnread(before) || isIn(this.#shown, before);
    if (this.#isWatching && wasSeen) this.#shown.set(after.id, newsSeqOf(after));
  }

  /** Call it when the events have changed. */
  placeDivider(): void {
    const first = this.#isDividerDue ? (this.#unloadedFrom ?? this.firstUnshown?.order) : undefined;
    if (first === undefined) return;
    this.#dividerOrder = first;
    this.#isDividerDue = false;
    this.newAfter = this.log.seenSeq;
  }

  #positionBefore(unread: LogEvent[]): ReadPosition {
    const { seq, seenSeq, earlierUnread } = this.log;
    if (this.#unloadedFrom !== undefined) return { seq: seenSeq };
    const firstSeq = unread.reduce((least, event) => Math.min(least, newsSeqOf(event)), seq + 1);
    // An event from an earlier page has no seq, so there only its order can say how far the reader has come.
    return { seq: Math.max(seenSeq, firstSeq - 1), unread_from: earlierUnread && unread[0]?.order };
  }

  /** Where the unread events begin, if that is on a page that has not been loaded. */
  get #unloadedFrom(): string | undefined {
    const { events, earlier, earlierUnread } = this.log;
    const from = earlierUnread?.from;
    return from !== undefined && earlier !== null && from < (events[0]?.order ?? '') ? from : undefined;
  }

  /** Scrolling asks for these at every frame. */
  get #unread(): LogEvent[] {
    const inputs = [this.log.events, this.log.seenSeq, this.log.earlierUnread];
    if (inputs.some((input, index) => input !== this.#news.inputs[index])) {
      this.#news = { inputs, events: this.log.events.filter((event) => this.#isUnread(event)) };
      const ids = new Set(this.#news.events.map(({ id }) => id));
      for (const marks of [this.#shown, this.#passed])
        for (const id of marks.keys()) if (!ids.has(id)) marks.delete(id);
    }
    return this.#news.events;
  }

  #isUnread(event: LogEvent): boolean {
    const { seenSeq, earlierUnread } = this.log;
    if (event.seq > 0) return isUnread(event, seenSeq);
    return earlierUnread !== undefined && event.order >= earlierUnread.from;
  }
}

function isIn(marks: ReadonlyMap<string, number>, event: LogEvent): boolean {
  return (marks.get(event.id) ?? -1) >= newsSeqOf(event);
}
