import { orderAfter } from '../../log/order.ts';
import { isUnread, type PaneLog } from '../../log/pane-log.ts';
import type { EventDraft, LogEvent } from '../../log/types.ts';
import { keyOf, startAlike } from '../../screen/agent/wording.ts';
import { isScreenMessage } from './screen-feed.ts';

/** More new events than this go to clients as one `reset`. */
const FEW = 16;
/** How far the screen may show a message before the transcript dates it. */
const SCREEN_LEAD_MS = 5000;

export interface Reseating {
  /** A transcript's newest events, oldest first, in a section after all that the log holds. */
  drafts: EventDraft[];
  /** An order before the first of them. */
  start: string;
  /** The events that they stand in for. */
  replaced: LogEvent[];
  /** The questions, answers and notices of this stay. */
  companions: LogEvent[];
}

/** Swaps events for a transcript's in one `reset`. What was read stays read, and companions keep their place in time. */
export function reseat(log: PaneLog, { drafts, start, replaced, companions }: Reseating): void {
  const since = drafts[0]?.ts ?? Number.POSITIVE_INFINITY;
  const firstReplaced = replaced[0]?.order;
  const moved = companions.filter(
    ({ ts, order }) => (firstReplaced && order > firstReplaced) || (ts ?? since) >= since,
  );
  if (replaced.length === 0 && moved.length === 0 && drafts.length <= FEW) {
    for (const draft of drafts) log.put(draft);
    return;
  }

  const placed = moved.map((event, index) => ({
    ...event,
    order: orderAfter(orderAt(event.ts, drafts) ?? start, index),
  }));
  const removed = new Set([...replaced, ...moved]);
  log.splice([...keepRead(drafts, replaced, log.seenSeq), ...placed], (event) => removed.has(event));
}

/** The order of the last event up to a time. An unknown time is now. */
export function orderAt(time: number | null, events: readonly EventDraft[]): string | undefined {
  return events.findLast(({ ts }) => time === null || (ts ?? 0) <= time)?.order;
}

/** The screen's messages that a transcript tells too: the first that it has, and all after that. */
export function toldBy(drafts: EventDraft[], events: LogEvent[], now: number): LogEvent[] {
  const messages = events.filter(isScreenMessage);
  const start = (drafts[0]?.ts ?? now) - SCREEN_LEAD_MS;
  const isTold = (event: LogEvent) => drafts.length === 0 || drafts.some((draft) => isTwin(draft, event));
  const first = messages.findIndex(
    (event) => (event.ts === null ? drafts.length > 0 : event.ts >= start) && isTold(event),
  );
  return first < 0 ? [] : messages.slice(first);
}

function keepRead(drafts: EventDraft[], replaced: LogEvent[], seenSeq: number): (EventDraft & { news_seq?: number })[] {
  let next = 0;
  let lastRead = -1;
  for (const event of replaced) {
    const index = drafts.findIndex((draft, at) => at >= next && isTwin(draft, event));
    if (index < 0) continue;
    next = index + 1;
    if (!isUnread(event, seenSeq)) lastRead = index;
  }
  return drafts.map((draft, index) => (index <= lastRead ? { ...draft, news_seq: seenSeq } : draft));
}

function isTwin(draft: EventDraft, event: LogEvent): boolean {
  if (!isScreenMessage(event)) return draft.id === event.id;
  return draft.kind === event.kind && startAlike(keyOf(draft.text), keyOf(event.text));
}
