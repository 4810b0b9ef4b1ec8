import { withoutEchoes } from '../log/echoes.ts';
import { hasFailed } from '../log/need.ts';
import type { EventKind, LogEvent } from '../protocol/types.ts';
import { plural } from '../text/text.ts';
import { isMessage, totalChanges } from './describe.ts';

const MIN_FOLDED_RUN = 3;

const ofKind =
  (...kinds: EventKind[]) =>
  (event: LogEvent) =>
    kinds.includes(event.kind);

export const FILTERS = {
  all: { label: 'All', test: () => true },
  messages: { label: 'Messages', test: isMessage },
  commands: { label: 'Commands', test: isCommand },
  output: { label: 'Output', test: ofKind('output') },
  tools: { label: 'Tools', test: ofKind('tool') },
  edits: { label: 'Edits', test: isEdit },
  questions: { label: 'Questions', test: ofKind('question', 'answer') },
  failures: { label: 'Failures', test: hasFailed },
} satisfies Record<string, { label: string; test(event: LogEvent): boolean }>;

export type Filter = keyof typeof FILTERS;

/** What a renderer draws, top to bottom. An event's row has the event's id as its key. */
export type Row =
  | { type: 'event'; key: string; event: LogEvent; isInFold: boolean }
  | { type: 'fold'; key: string; events: LogEvent[]; isOpen: boolean }
  | { type: 'divider'; key: string; ts: number | null };

export interface RowOptions {
  filter?: Filter;
  firstNewId?: string;
  /** A run of tool calls is open if any of its events is in here, so it stays open as it grows at either end. */
  unfolded?: ReadonlySet<string>;
}

export function rowsOf(events: readonly LogEvent[], { filter = 'all', firstNewId, unfolded }: RowOptions): Row[] {
  const rows: Row[] = [];
  let run: LogEvent[] = [];
  const endRun = () => {
    if (run.length > 0) addRun(rows, run, unfolded);
    run = [];
  };
  const shown = new Map(withoutEchoes(events.filter(FILTERS[filter].test)).map((event) => [event.id, event]));
  for (const { id, ts } of events) {
    if (id === firstNewId) {
      endRun();
      rows.push({ type: 'divider', key: 'divider', ts });
    }
    const event = shown.get(id);
    if (!event) continue;
    if (filter === 'all' && event.kind === 'tool' && !event.meta?.running) {
      run.push(event);
    } else {
      endRun();
      rows.push({ type: 'event', key: event.id, event, isInFold: false });
    }
  }
  endRun();
  return rows;
}

function addRun(rows: Row[], events: LogEvent[], unfolded?: ReadonlySet<string>): void {
  const isInFold = events.length >= MIN_FOLDED_RUN;
  const isOpen = !isInFold || events.some(({ id }) => unfolded?.has(id));
  if (isInFold) rows.push({ type: 'fold', key: `fold:${events[0]?.id}`, events, isOpen });
  if (!isOpen) return;
  for (const event of events) rows.push({ type: 'event', key: event.id, event, isInFold });
}

/** The `unfolded` set after opening or closing a fold. */
export function toggleFold(unfolded: ReadonlySet<string>, fold: Row & { type: 'fold' }): Set<string> {
  const next = new Set(unfolded);
  for (const { id } of fold.events) {
    if (fold.isOpen) next.delete(id);
    else next.add(id);
  }
  return next;
}

/** Where a row is now, though it may have been folded away or its fold may have grown. -1 if it is gone. */
export function findRow(rows: readonly Row[], key: string): number {
  const index = rows.findLastIndex((row) => row.key === key);
  if (index >= 0) return index;
  const eventId = key.replace(/^fold:/, '');
  return rows.findIndex((row) => row.type === 'fold' && row.events.some(({ id }) => id === eventId));
}

/** A fold that is closed stands for its events. */
export function eventsShownBy(row: Row): LogEvent[] {
  if (row.type === 'event') return [row.event];
  return row.type === 'fold' && !row.isOpen ? row.events : [];
}

/** The filters that would show something. */
export function filtersFor(events: readonly LogEvent[]): Filter[] {
  return (Object.keys(FILTERS) as Filter[]).filter((name) => name === 'all' || events.some(FILTERS[name].test));
}

export function describeFold(events: readonly LogEvent[]) {
  const files = events.filter(isEdit).flatMap(({ file }) => file ?? []);
  return {
    title: plural(events.length, 'tool call'),
    files: [...new Set(files.map(({ path }) => path.split('/').at(-1) ?? ''))],
    ...totalChanges(files),
    failures: events.filter(hasFailed).length,
  };
}

/** A transcript's shell call is written as one, `$ npm test`. A hook gives only the tool's name. */
function isCommand({ kind, text, meta }: LogEvent): boolean {
  return kind === 'command' || (kind === 'tool' && (text.startsWith('$ ') || meta?.tool === 'Bash'));
}

function isEdit({ file }: LogEvent): boolean {
  return file?.added !== undefined || file?.removed !== undefined;
}
