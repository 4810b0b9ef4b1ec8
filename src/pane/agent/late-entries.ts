import { orderAfter } from '../../log/order.ts';
import type { PaneLog } from '../../log/pane-log.ts';
import type { LogEvent } from '../../protocol/types.ts';

/**
 * A transcript may be written after the screen has asked, so that what led to a question is logged below it. This moves
 * such a question down, along with its answer and whatever else it would pass. Only a question's time is gone by: an
 * answer is seen later than it is given, perhaps after its effects. `section` is where the transcript's events start.
 */
export function moveBelowLateEntries(log: PaneLog, section: string): void {
  const events = log.events.filter(({ order }) => order > section);
  const moved = new Map<LogEvent, string>();
  let floor = '';
  for (const event of events.filter(({ source }) => source !== 'transcript')) {
    const last = event.kind === 'question' ? lateEntriesFor(event, events).at(-1) : undefined;
    if (last && last.order > floor) floor = last.order;
    if (event.order < floor) moved.set(event, orderAfter(floor, log.seq + 1 + moved.size));
  }
  const placed = [...moved].map(([event, order]) => ({ ...event, order }));
  log.splice(placed, (event) => moved.has(event));
}

function lateEntriesFor({ order, ts: askedAt }: LogEvent, events: LogEvent[]): LogEvent[] {
  const entries = events.filter(({ source }) => source === 'transcript');
  // An entry that is dated before the last one tells only that the clock was set back.
  const since = entries.findLast((entry) => entry.order < order)?.ts ?? 0;
  const below = entries.filter((entry) => entry.order > order);
  const end = below.findIndex(({ ts }) => ts === null || ts < since || ts >= (askedAt ?? 0));
  const late = end < 0 ? below : below.slice(0, end);
  // Many agents record a call only once it is allowed. It reads as well below its question, and a move costs a `reset`.
  return late.length === 1 && late[0]?.kind === 'tool' ? [] : late;
}
