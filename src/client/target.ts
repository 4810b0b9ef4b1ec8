import type { Passage, SearchHit } from '../protocol/responses.ts';
import type { LogEvent } from '../protocol/types.ts';
import { escapeRegExp, hashText } from '../text/text.ts';

/** No event's id starts with this. */
const PLACE = '@';

/** A hit's line may be cut, but never this close to the match. */
const SURROUNDINGS = 30;

/** What a hit matched, and a hash of the text around it, which tells it from other matches in the same event. */
export interface Sought {
  match: string;
  near: string;
}

/** What a feed is asked to show for a hit: its event or, for a line of scrollback, its place. */
export function targetOf({ event_id, order }: SearchHit): string | undefined {
  return event_id ?? (order && PLACE + order);
}

export function soughtOf({ text, match: [start, end] }: Passage): Sought {
  return { match: text.slice(start, end), near: surroundingsOf(text, start, end) };
}

/** Where a text has what was sought: in the same surroundings if it can, or else first. */
export function findMatch(text: string, { match, near }: Sought): [start: number, end: number] | undefined {
  let first: [number, number] | undefined;
  for (const { index, 0: found } of match === '' ? [] : text.matchAll(new RegExp(escapeRegExp(match), 'giu'))) {
    if (surroundingsOf(text, index, index + found.length) === near) return [index, index + found.length];
    first ??= [index, index + found.length];
  }
  return first;
}

/** The event with an id; or for a place, the command that printed it, or else the output that holds it. */
export function eventAt(target: string, events: readonly LogEvent[]): LogEvent | undefined {
  if (!target.startsWith(PLACE)) return events.find(({ id }) => id === target);
  const above = events.filter(({ order }) => order <= target.slice(PLACE.length));
  return above.findLast(({ kind }) => kind === 'command') ?? above.at(-1);
}

function surroundingsOf(text: string, start: number, end: number): string {
  const before = text
    .slice(Math.max(0, start - SURROUNDINGS), start)
    .split('\n')
    .at(-1);
  const [after] = text.slice(end, end + SURROUNDINGS).split('\n');
  return hashText(`${before?.trim()}\n${after?.trim()}`);
}
