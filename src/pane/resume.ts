/** Carries a pane's log on from where the last daemon left it. */
import type { SavedPane } from '../checkpoint/schemas.ts';
import { orderOf, placeOf } from '../log/order.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import type { EventDraft, EventMeta, LogEvent } from '../protocol/types.ts';
import { Eras } from '../screen/eras.ts';
import { type FoundEnd, findEnd } from '../screen/saved-end.ts';
import type { Line } from '../screen/screen.ts';
import { Prompts } from '../screen/shell/prompts.ts';
import type { ShellReport } from '../screen/shell/reports.ts';
import { FIRST_ADDRESS } from '../screen/tracker.ts';
import { type Capture, MAX_ROWS_PER_CAPTURE } from '../tmux/capture.ts';
import type { ReaderParts } from './pane-reader.ts';
import type { EventCollector } from './shell/derive.ts';

/** Once, and only after a downtime with much output, tmux is asked for more rows than usual. */
const MAX_ROWS = 50_000;

/** Where a pane goes on from its saved log. */
export interface Continuation {
  saved: SavedPane;
  /** It reaches up to the saved end, or else as far as it can. */
  capture: Capture;
  origin: number;
  eras: Eras;
  /** The lines from this address on have not been read. */
  newFrom: number;
  /** Something may have run that the pane no longer shows. */
  hasLoss: boolean;
}

export async function findContinuation(saved: SavedPane, first: Capture, parts: ReaderParts): Promise<Continuation> {
  let capture = first;
  for (const rows of [MAX_ROWS_PER_CAPTURE, MAX_ROWS]) {
    if (capture.excerpt.firstRow === 0 || isFoundForSure(saved, capture)) break;
    capture = await parts.capture(rows, 0);
  }
  const found = findEnd(saved, capture.excerpt);
  const { origin, intactUntil }: FoundEnd = found ?? { origin: FIRST_ADDRESS, intactUntil: 0 };
  const eras = new Eras(saved.eras);
  const isErased = (event: LogEvent): boolean =>
    event.kind === 'command' && (addressIn(eras, event) ?? -1) >= intactUntil;
  const hasLoss =
    !found || found.isErased || saved.log.events.some(isErased) || (intactUntil === origin && origin < saved.address);
  if (intactUntil < saved.address) eras.beginAt(intactUntil);
  return { saved, capture, origin, eras, newFrom: found ? intactUntil : origin, hasLoss };
}

/** The address from which lines are needed: those of a command that was running, or whose output the archive lacks. */
export function firstNeeded({ saved, eras, newFrom }: Continuation): number {
  const running = saved.log.events.findLast(({ kind, meta }) => kind === 'command' && meta?.running);
  const needed = [...(running ? [running] : []), ...saved.unarchived];
  return Math.min(
    newFrom,
    saved.undecided_from ?? newFrom,
    ...needed.map((event) => (event.kind === 'command' ? addressIn(eras, event) : null) ?? newFrom),
  );
}

/** The address from which a line can be that of a command whose report waited. One may have been read before Enter. */
export function firstUnlogged({ saved, eras, newFrom }: Continuation): number {
  const last = saved.log.events.at(-1);
  return Math.min(newFrom, last ? (addressIn(eras, last) ?? newFrom) + 1 : 0);
}

/** The prompts that the saved commands were typed at. Some are known for prompts only once a cursor has rested there. */
export function savedPrompts({ saved }: Continuation, lines: readonly Line[]): string[] {
  const texts = new Map(lines.map((line) => [orderOf(line), line.text]));
  return saved.log.events.flatMap(({ id, kind, text }) => {
    const line = kind === 'command' ? texts.get(id) : undefined;
    const [start] = text.split(/\n|…|\[redacted\]/);
    if (!line || !start || !line.includes(start)) return [];
    return Prompts.guess(line.slice(0, line.lastIndexOf(start)), { isTypedOn: false }) ?? [];
  });
}

/** Output that was read before and has no command in sight would come again, in passages of other lengths. */
export function withoutReadOutput(lines: Line[], { newFrom }: Continuation, isPrompt: (line: Line) => boolean): Line[] {
  const start = lines.findIndex((line) => line.address >= newFrom || isPrompt(line));
  return start === -1 ? [] : lines.slice(start);
}

/** Scrollback shows a paste's later commands as bare lines. Gives the saved id of each, by the order of its line. */
export function findPasted({ saved }: Continuation, lines: readonly Line[]): Map<string, string> {
  const indexes = new Map(lines.map((line, index) => [orderOf(line), index]));
  const pasted = new Map<string, string>();
  let previous: number | undefined;
  for (const { id, text } of saved.log.events.filter(({ kind }) => kind === 'command')) {
    // One that was reported after its line had been read has an id of its own.
    const index = indexes.get(id) ?? (previous === undefined ? -1 : previous + 1);
    const line = lines[index];
    const isPasted = line !== undefined && index - 1 === previous && line.text.trim() === text;
    if (isPasted) pasted.set(orderOf(line), id);
    previous = isPasted ? index : indexes.get(id);
  }
  return pasted;
}

/** Brings the saved commands up to date with what scrollback, and their shell, say of them. */
export function reviseSaved(
  { saved }: Continuation,
  { drafts }: EventCollector,
  { log }: PaneRecord,
  [report]: readonly ShellReport[],
): void {
  for (const event of saved.log.events.filter(({ kind }) => kind === 'command')) {
    const twin = drafts.get(event.id);
    const meta = event.meta?.running
      ? { ...event.meta, running: undefined, ...twin?.meta, ...exitOf(event, report) }
      : event.meta;
    // What is stored holds no secrets, but the user may see what the pane still shows, unless that is cut short.
    const text = twin && !event.text.startsWith(twin.text) ? twin.text : event.text;
    if (log.get(event.id) || event.meta?.running) log.put({ ...event, text, meta });
  }
}

/** Whether scrollback alone gives a command more output than it was seen to end with. */
export function isMisread({ saved }: Continuation, id: string, twin: EventDraft | undefined): boolean {
  const event = saved.log.events.find((candidate) => candidate.id === id);
  if (event?.kind !== 'command' || event.meta?.running || saved.unarchived.includes(event)) return false;
  return (twin?.meta?.lines ?? 0) > (event.meta?.lines ?? 0);
}

/** What ran while no daemon did. */
export function unseen({ saved, eras, newFrom }: Continuation, { drafts }: EventCollector): EventDraft[] {
  const from = orderOf(eras.placeAt(Math.min(newFrom, saved.undecided_from ?? newFrom)));
  return [...drafts.values()].filter(({ order, source }) => order >= from || source === 'hook');
}

/** The first report that waited is the end of the reported command that was running, if that has ended. */
function exitOf({ source, ts }: LogEvent, report: ShellReport | undefined): EventMeta {
  if (source !== 'hook' || report?.kind !== 'end') return {};
  const measured = report.time && ts !== null ? Math.max(0, report.time.earliest - ts) : undefined;
  return { exit_code: report.exitCode, duration_ms: report.durationMs ?? measured };
}

/** A match could be a later repeat of the same lines, until the row where they were is in the capture too. */
function isFoundForSure(saved: SavedPane, { excerpt }: Capture): boolean {
  return saved.bookmark.row > excerpt.firstRow && findEnd(saved, excerpt) !== null;
}

/** Null if the event's line has since been drawn over. */
function addressIn(eras: Eras, { order }: LogEvent): number | null {
  const place = placeOf(order);
  return place && eras.placeAt(place.address).era === place.era ? place.address : null;
}
