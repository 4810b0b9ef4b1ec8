import type { SearchHit } from '../protocol/responses.ts';
import type { LogEvent } from '../protocol/types.ts';

/** No event's id starts with this. */
const PLACE = '@';

/** What a feed is asked to show for a hit: its event or, for a line of scrollback, its place. */
export function targetOf({ event_id, order }: SearchHit): string | undefined {
  return event_id ?? (order && PLACE + order);
}

/** The event with an id; or for a place, the command that printed it, or else the output that holds it. */
export function eventAt(target: string, events: readonly LogEvent[]): LogEvent | undefined {
  if (!target.startsWith(PLACE)) return events.find(({ id }) => id === target);
  const above = events.filter(({ order }) => order <= target.slice(PLACE.length));
  return above.findLast(({ kind }) => kind === 'command') ?? above.at(-1);
}
