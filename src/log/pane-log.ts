import type { EarlierUnread } from '../protocol/responses.ts';
import type { EventDraft, LogEvent } from '../protocol/types.ts';
import { clip, detached, MAX_EVENT_TEXT, plainText, randomId } from '../text/text.ts';
import { RecentMap } from '../util/recent-map.ts';
import type { RecordListener } from './listener.ts';
import { byOrder, laterOrder, orderAfter, orderOf } from './order.ts';

export const DEFAULT_MAX_EVENTS = 300;
const BYTES_PER_EVENT = (256 * 1024) / DEFAULT_MAX_EVENTS;
const LONG_COMMANDS = { count: 20, length: 128 * 1024 };

export type LogChange = { type: 'event'; event: LogEvent } | { type: 'reset' } | { type: 'seen' };

/** With the `news_seq` of the event that it stands in for, a draft stays as read or unread as that was. */
export type Replacement = EventDraft & Pick<LogEvent, 'news_seq'>;

interface SavedLog {
  log_id: string;
  events_seq: number;
  seen_seq: number;
  earlier_unread?: EarlierUnread;
  events: LogEvent[];
  has_earlier?: boolean;
}

/** One pane's newest events, in order, bounded in count and bytes. */
export class PaneLog {
  id = randomId();
  seq = 0;
  seenSeq = 0;
  earlierUnread: EarlierUnread | undefined;
  /** Takes what was forgotten out of an event on its way in. */
  withoutForgotten = (draft: EventDraft): EventDraft => draft;
  listener: RecordListener | undefined;
  #events: LogEvent[] = [];
  #byId = new Map<string, LogEvent>();
  #longCommands = new RecentMap<string, string>(LONG_COMMANDS.count);
  #bytes = 0;
  #evictedThrough = '';
  #cwd = '';

  constructor(
    private maxEvents: number,
    private readonly onChange: (change: LogChange) => void,
  ) {}

  get events(): readonly LogEvent[] {
    return this.#events;
  }

  get capacity(): number {
    return this.maxEvents;
  }

  get hasEvicted(): boolean {
    return this.#evictedThrough !== '';
  }

  get unread(): LogEvent[] {
    return this.#events.filter((event) => isUnread(event, this.seenSeq));
  }

  get(id: string): LogEvent | undefined {
    return this.#byId.get(id);
  }

  /** All of a recent command whose text was cut. */
  fullText(id: string): string | undefined {
    return this.#longCommands.get(id);
  }

  /** Adds an event, or revises the one with its id. A draft that changes nothing, or has aged out, is ignored. */
  put(draft: EventDraft): void {
    const isAppend = this.#byId.has(draft.id) || draft.order > (this.#events.at(-1)?.order ?? '');
    const event = this.#store(this.withoutForgotten(draft));
    if (!event) return;
    this.#evict();
    this.onChange(isAppend ? { type: 'event', event } : { type: 'reset' });
  }

  /** Adds an event that has no position of its own, such as a question or a notice, after the newest one. */
  append(draft: Omit<EventDraft, 'id' | 'order'>, notBefore = orderOf({ era: 0, address: 0 })): EventDraft {
    const newest = this.#events.at(-1)?.order ?? this.#evictedThrough;
    const order = orderAfter(laterOrder(newest, notBefore), this.seq + 1);
    const placed = { ...draft, id: order, order };
    this.put(placed);
    return placed;
  }

  /** Removes some events and adds others, wherever they sort, as one `reset`. */
  splice(drafts: readonly Replacement[], shouldRemove: (event: LogEvent) => boolean = () => false): void {
    const seqBefore = this.seq;
    for (const event of this.#events.filter(shouldRemove)) {
      this.#remove(event);
      this.#longCommands.delete(event.id);
      this.listener?.noteRemoval(event);
      this.seq++;
    }
    for (const draft of drafts.toSorted(byOrder)) {
      this.#store(draft);
      this.#evict();
    }
    if (this.seq !== seqBefore) this.onChange({ type: 'reset' });
  }

  markSeen(seq: number): void {
    const seenSeq = Math.min(seq, this.seq);
    if (seenSeq <= this.seenSeq) return;
    this.seenSeq = seenSeq;
    if (seenSeq >= (this.earlierUnread?.through_seq ?? 0)) this.earlierUnread = undefined;
    this.onChange({ type: 'seen' });
  }

  /** Of the events that have left the log, those before an order have been read. */
  markSeenBefore(order: string): void {
    const unread = this.earlierUnread;
    if (unread) this.earlierUnread = { ...unread, from: laterOrder(unread.from, order) };
  }

  resize(maxEvents: number): void {
    this.maxEvents = maxEvents;
    this.#evict();
  }

  save(count: number): SavedLog {
    const left = this.#events.slice(0, -count);
    return {
      log_id: this.id,
      events_seq: this.seq,
      seen_seq: this.seenSeq,
      earlier_unread: left.reduce((unread, event) => this.#including(unread, event), this.earlierUnread),
      events: this.#events.slice(-count),
      has_earlier: left.length > 0 || this.hasEvicted,
    };
  }

  /** Becomes the saved log or, without one, a new and empty log. */
  restore(saved: SavedLog = { log_id: randomId(), events_seq: 0, seen_seq: 0, events: [] }): void {
    this.id = saved.log_id;
    this.seq = saved.events_seq;
    this.seenSeq = saved.seen_seq;
    this.earlierUnread = saved.earlier_unread;
    this.#events = [];
    this.#byId.clear();
    this.#longCommands.clear();
    this.#bytes = 0;
    this.#evictedThrough = '';
    for (const event of saved.events) this.#insert(event);
    this.#evict();
    this.onChange({ type: 'reset' });
  }

  #store(draft: Replacement): LogEvent | null {
    const previous = this.get(draft.id);
    const next = { ...tidy(draft), order: previous?.order ?? draft.order };
    if (!previous && draft.order <= this.#evictedThrough) {
      // A command may end long after its output has pushed it out of the log.
      if (draft.kind === 'command') this.listener?.noteEvent({ ...next, seq: this.seq }, draft.text, undefined);
      return null;
    }
    if (previous && hasSameContent(previous, next)) return null;

    const seq = ++this.seq;
    const hasEnded = previous?.meta?.running && !next.meta?.running;
    const event = { ...next, seq, news_seq: previous && !hasEnded ? previous.news_seq : (draft.news_seq ?? seq) };
    if (previous) this.#remove(previous);
    const uncut = uncutCommand(draft);
    if (uncut) this.#longCommands.set(draft.id, uncut);
    return this.#insert({ ...event, ref: this.listener?.noteEvent(event, draft.text, previous) });
  }

  #insert(original: LogEvent): LogEvent {
    // The round trip measures the event, and frees it from the capture that its strings were cut from.
    const json = JSON.stringify(original);
    const event: LogEvent = JSON.parse(json);
    // One string each, not many equal ones.
    if (event.id === event.order) event.id = event.order;
    if (event.cwd === this.#cwd) event.cwd = this.#cwd;
    this.#cwd = event.cwd ?? this.#cwd;
    this.#events.splice(this.#events.findLastIndex(({ order }) => order <= event.order) + 1, 0, event);
    this.#byId.set(event.id, event);
    this.#bytes += byteLength(json);
    return event;
  }

  #remove(event: LogEvent): void {
    this.#events.splice(this.#events.indexOf(event), 1);
    this.#bytes -= byteLength(JSON.stringify(event));
    this.#byId.delete(event.id);
  }

  #evict(): void {
    while (this.#events.length > this.maxEvents || this.#bytes > this.maxEvents * BYTES_PER_EVENT) {
      const [oldest, next] = this.#events;
      if (!oldest || !next) return;
      this.#evictedThrough = oldest.order;
      this.earlierUnread = this.#including(this.earlierUnread, oldest);
      this.#remove(oldest);
    }
  }

  #including(unread: EarlierUnread | undefined, leaving: LogEvent): EarlierUnread | undefined {
    if (!isUnread(leaving, this.seenSeq)) return unread;
    const from = unread && unread.from < leaving.order ? unread.from : leaving.order;
    return { from, through_seq: Math.max(unread?.through_seq ?? 0, newsSeqOf(leaving)) };
  }
}

const encoder = new TextEncoder();

function byteLength(text: string): number {
  return /[^ -~]/.test(text) ? encoder.encode(text).length : text.length;
}

export function isUnread(event: LogEvent, seenSeq: number): boolean {
  return !event.historical && newsSeqOf(event) > seenSeq;
}

export function newsSeqOf({ news_seq, seq }: LogEvent): number {
  return news_seq ?? seq;
}

/** An event as a page of earlier history shows it. */
export function asEarlier(draft: EventDraft): LogEvent {
  return { ...tidy(draft), historical: true, seq: 0 };
}

/** All of a command that is too long for an event's text. */
export function uncutCommand({ kind, text }: EventDraft): string | undefined {
  const isCut = kind === 'command' && text.length > MAX_EVENT_TEXT;
  return isCut ? detached(clip(plainText(text), LONG_COMMANDS.length)) : undefined;
}

function tidy({ id, order, ts, kind, text, source, historical, cwd, file, meta }: EventDraft): EventDraft {
  return { id, order, ts, kind, text: clip(plainText(text), MAX_EVENT_TEXT), source, historical, cwd, file, meta };
}

function hasSameContent(event: LogEvent, draft: EventDraft): boolean {
  return JSON.stringify(tidy(event)) === JSON.stringify(draft);
}
