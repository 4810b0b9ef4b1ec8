import { formatClock } from '../../client/format.ts';
import { type Row, type RowOptions, rowsOf } from '../../client/rows.ts';
import type { LogEvent } from '../../protocol/types.ts';
import { type StyledLine, span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import { faint, rule } from '../widgets/chrome.ts';

/** How many rows without a time to look past for the day that went before. */
const DAY_LOOKBACK = 20;

export type FeedRow = Exclude<Row, { type: 'divider' }>;

/** The rows that can be selected, and the index of the one under the "new since" divider, or -1. */
export interface FeedRows {
  rows: FeedRow[];
  firstNew: number;
}

export function feedRowsOf(events: readonly LogEvent[], options: RowOptions): FeedRows {
  const all = rowsOf(events, options);
  const rows = all.filter((row) => row.type !== 'divider');
  const divider = all.findIndex((row) => row.type === 'divider');
  return { rows, firstNew: divider < rows.length ? divider : -1 };
}

export function eventsOf(row: FeedRow): LogEvent[] {
  return row.type === 'fold' ? row.events : [row.event];
}

export function dividersAbove({ rows, firstNew }: FeedRows, index: number, width: number): StyledLine[] {
  const [event, ...before] = rows
    .slice(Math.max(0, index - DAY_LOOKBACK), index + 1)
    .map((row) => eventsOf(row)[0])
    .reverse();
  if (!event) return [];
  if (index === firstNew) {
    const label = event.ts === null ? 'New' : `New since ${formatClock(event.ts)}`;
    return [rule(width, [span(label, STYLE.accent)], [], STYLE.accent)];
  }
  const dayBefore = dayOf(before.find((other) => other?.ts)?.ts ?? Date.now());
  if (event.ts !== null && dayOf(event.ts) !== dayBefore) return [rule(width, faint(dayOf(event.ts)))];
  if (before[0]?.historical && !event.historical) return [rule(width, faint('Seen live from here'))];
  return event.kind === 'prompt' && index > 0 ? [[]] : [];
}

function dayOf(ts: number): string {
  return new Date(ts).toDateString().slice(0, 10).replace(' 0', ' ');
}
