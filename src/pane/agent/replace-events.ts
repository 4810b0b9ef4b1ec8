import type { Entry } from '../../agents/agent.ts';
import { orderAfter } from '../../log/order.ts';
import { isUnread, type PaneLog, type Replacement } from '../../log/pane-log.ts';
import type { EventDraft, LogEvent } from '../../protocol/types.ts';
import { saysAlike } from '../../screen/agent/wording.ts';
import { isScreenMessage } from './screen-feed.ts';

/** More new events than this go to clients as one `reset`. */
const FEW = 16;
/** How far the screen may show a message before the transcript dates it. */
const SCREEN_LEAD_MS = 5000;

interface EventSwap {
  /** A transcript's newest events, oldest first, in a section after all that the log holds. */
  drafts: EventDraft[];
  /** An order before the first of them. */
  start: string;
  /** The events that they stand in for. */
  replaced: LogEvent[];
  /** The questions, answers and notices of this run. */
  companions: LogEvent[];
}

/** Swaps events for a transcript's in one `reset`. What was read stays read, and companions keep their place in time. */
export function replaceEvents(log: PaneLog, { drafts, start, replaced, companions }: EventSwap): void {
  const since = drafts[0]?.ts ?? Number.POSITIVE_INFINITY;
  const firstReplaced = replaced[0]?.order;
  const moved = companions.filter(
    ({ ts, order }) => (firstReplaced && order > firstReplaced) || (ts ?? since) >= since,
  );
  if (replaced.length === 0 && moved.length === 0 && drafts.length <= FEW) {
    for (const draft of drafts) log.put(draft);
    return;
  }

  // An answer is seen later than it is given, perhaps after its effects, so it stays with its question.
  const timeOf = (event: LogEvent) => (moved.find(({ id }) => id === event.meta?.question) ?? event).ts;
  const placed = moved.map((event, index) => ({
    ...event,
    order: orderAfter(orderAt(timeOf(event), drafts) ?? start, index),
  }));
  const removed = new Set([...replaced, ...moved]);
  log.splice([...keepRead(drafts, replaced, log.seenSeq), ...placed], (event) => removed.has(event));
}

/** The order of the last event up to a time. An unknown time is now. */
export function orderAt(time: number | null, events: readonly EventDraft[]): string | undefined {
  return events.findLast(({ ts }) => time === null || (ts ?? 0) <= time)?.order;
}

/** The ids of the screen's messages that a transcript tells too: the first that it has, and all after that. */
export function toldBy(entries: Entry[], messages: EventDraft[], now: number): Set<string> {
  const start = (entries[0]?.ts ?? now) - SCREEN_LEAD_MS;
  const isTold = (message: EventDraft) =>
    entries.length === 0
      ? (message.ts ?? 0) >= start
      : (message.ts ?? start) >= start && entries.some((entry) => saysAlike(entry, message));
  const first = messages.findIndex(isTold);
  return new Set(first < 0 ? [] : messages.slice(first).map(({ id }) => id));
}

function keepRead(drafts: EventDraft[], replaced: LogEvent[], seenSeq: number): Replacement[] {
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
  return isScreenMessage(event) ? saysAlike(draft, event) : draft.id === event.id;
}
