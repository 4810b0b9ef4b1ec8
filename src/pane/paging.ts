import { byOrder, orderOf, placeOf } from '../log/order.ts';
import { asEarlier, type PaneLog, uncutCommand } from '../log/pane-log.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { EarlierResponse, EventsResponse, HistoryEnd, Paged, ScrollbackResponse } from '../protocol/responses.ts';
import type { EventWithBody, LogEvent } from '../protocol/types.ts';
import type { Line } from '../screen/screen.ts';
import { clip, MAX_EVENT_TEXT } from '../text/text.ts';
import { archivedBefore, openArchived, withoutForgotten } from './archived-events.ts';
import type { PaneHistory } from './history.ts';
import type { WatchedPane } from './watched-pane.ts';

const END_MESSAGES: Record<HistoryEnd['reason'], string> = {
  start: "This is the start of the pane's history.",
  trimmed: 'tmux has dropped everything older. A higher history-limit keeps more.',
  cleared: 'The scrollback was cleared here.',
  alternate_screen: 'A full-screen program draws in place, so tmux kept none of what it showed before.',
  closed: 'The pane is closed, and its scrollback went with it.',
  forgotten: 'Everything older was forgotten on request.',
};

/** The log, with the cursor from which earlier pages go on. */
export function logPage(pane: WatchedPane, afterSeq = 0): EventsResponse {
  const { log } = pane.record;
  const oldest = log.events[0]?.order;
  const isWhole = oldest === undefined || (pane.history?.isLogWhole && !log.hasEvicted);
  return {
    log_id: log.id,
    events_seq: log.seq,
    seen_seq: log.seenSeq,
    earlier_unread: log.earlierUnread,
    events: log.events.filter(({ seq }) => seq > afterSeq),
    ...(isWhole ? ending(pane, oldest) : { earlier: cursorAt(pane, oldest) }),
  };
}

/**
 * The events before a cursor, merged by order: the archive's, and those that it lacks, the shell's from scrollback and
 * an agent's from its transcript.
 */
export async function earlierPage(pane: WatchedPane, cursor: string, limit: number): Promise<EarlierResponse> {
  const order = parseCursor(pane, cursor);
  const history = await pane.whenRead();
  const archived = await archivedBefore(pane, order, limit + 1);
  const fromAgent = (await history?.agents.earlier(order, limit)) ?? [];
  const isAllAgent = fromAgent.length >= limit && samePlace(fromAgent[0]?.order ?? '', order);
  const canRead = history && !isAllAgent && !pane.record.isClosed;
  const fromShell = canRead ? await history.shell.earlier(order, limit) : { events: [], isAll: true };

  // Where one source has more to give, the others' older events must wait for it.
  const reach = [
    fromShell.isAll ? '' : fromShell.events[0]?.order,
    fromAgent.length < limit ? '' : fromAgent[0]?.order,
    archived.length <= limit ? '' : archived[0]?.order,
  ];
  const derived = [...fromShell.events, ...fromAgent].map(asEarlier);
  const merged = withoutDoubles(archived, derived).filter((event) =>
    reach.every((oldest = '') => event.order >= oldest),
  );
  const page = merged.slice(-limit);
  const oldest = page[0]?.order;
  const isAll = fromShell.isAll && fromAgent.length < limit && merged.length <= limit && archived.length <= limit;
  return {
    events: await withoutForgotten(pane, page),
    ...(isAll || oldest === undefined ? ending(pane, oldest ?? order) : { earlier: cursorAt(pane, oldest) }),
  };
}

/** Output that is derived again falls into other passages than it did live, so their ids do not show the doubles. */
function withoutDoubles(archived: LogEvent[], derived: LogEvent[]): LogEvent[] {
  const ids = new Set(archived.flatMap(({ id, meta }) => [id, meta?.entry]));
  const all = [...archived, ...derived.filter(({ id }) => !ids.has(id))].sort(byOrder);
  let isInArchivedRun = false;
  return all.filter(({ kind, ref, source }) => {
    if (ref || kind === 'command') isInArchivedRun = ref !== undefined;
    return ref || source !== 'scrollback' || !isInArchivedRun;
  });
}

/** Raw lines before a cursor, or just above the screen. */
export async function scrollbackPage(
  pane: WatchedPane,
  cursor: string | undefined,
  count: number,
): Promise<ScrollbackResponse> {
  const order = cursor === undefined ? null : parseCursor(pane, cursor);
  if (order === null) await pane.refresh();
  const history = await pane.whenRead();
  if (!history || pane.record.isClosed) return { lines: [], ...ending(pane, order ?? undefined) };

  const before = (order === null ? null : placeOf(order)) ?? history.screenTop;
  let lines: Line[] = [];
  for await (const batch of history.linesUpFrom({ ...before, address: before.address - 1 })) {
    lines = [...batch, ...lines];
    if (lines.length > count) break;
  }
  const page = lines.slice(-count);
  const oldest = orderOf(page[0] ?? before);
  return {
    lines: page.map(({ text }) => text),
    ...(lines.length > count ? { earlier: cursorAt(pane, oldest) } : ending(pane, oldest)),
  };
}

/** An event with its body, from the log or from wherever a page of earlier events had it. */
export async function openEvent(
  pane: WatchedPane,
  id: string,
  options: { mayAskTmux: boolean },
): Promise<EventWithBody | null> {
  const live = await openLive(pane, id, options);
  const logged = pane.record.log.get(id);
  // What the pane still has is not redacted, so it comes first unless something has been cut from it.
  if (logged && live?.body !== undefined && !live.body.includes('…')) return live;
  const archived = await openArchived(pane, id);
  if (!archived) return live && (logged || (await withoutForgotten(pane, [live])).length > 0) ? live : null;

  const { text, body, body_format, failed, pane_id, log_id, session, window_index, window_name, ...event } = archived;
  // The archive gives the text of an event that has no body, such as a question, in its place.
  if (logged && live?.body === undefined && body === text && text === logged.text) return live;
  const isLiveWhole = live?.body !== undefined && (!live.body.includes('…') || live.body.length >= body.length);
  const full_text = live?.full_text ?? uncutCommand(archived);
  return {
    ...event,
    text: clip(text, MAX_EVENT_TEXT),
    ...logged,
    full_text,
    body_format,
    body: isLiveWhole ? live.body : body,
  };
}

async function openLive(
  pane: WatchedPane,
  id: string,
  { mayAskTmux }: { mayAskTmux: boolean },
): Promise<EventWithBody | null> {
  const { record, history } = pane;
  const shell = mayAskTmux && !record.isClosed ? history?.shell : undefined;
  const logged = await withFullText(record.log, id, shell);

  const kept = record.body(id);
  if (logged && kept) return { ...logged, body: (await shell?.fullText(kept).catch(() => null)) ?? kept.text };
  if (logged?.meta?.lines === 0) return { ...logged, body: '' };
  const derived = (await history?.agents.open(id)) ?? (await shell?.open(id));
  if (!logged) return derived ?? null;
  const isOfShell = logged.kind === 'command' || logged.kind === 'output';
  const body = isOfShell && derived?.meta?.lines !== logged.meta?.lines ? await shell?.outputOf(logged) : undefined;
  return { ...derived, ...logged, ...(body !== undefined && { body }) };
}

/** The log keeps only its newest long commands whole. Scrollback may have the others. */
async function withFullText(
  log: PaneLog,
  id: string,
  shell?: PaneHistory['shell'],
): Promise<EventWithBody | undefined> {
  const event = log.get(id);
  if (event?.kind !== 'command' || !event.text.endsWith('…')) return event;
  return { ...event, full_text: log.fullText(id) ?? (await shell?.open(id).catch(() => null))?.full_text };
}

function cursorAt({ record }: WatchedPane, order: string): string {
  return `${record.log.id}.${order}`;
}

function parseCursor({ record }: WatchedPane, cursor: string): string {
  const [, logId, order = ''] = /^([\da-f]{12})\.([\w.~-]{1,400})$/.exec(cursor) ?? [];
  if (!placeOf(order)) {
    throw new Refusal(400, 'bad_cursor', '"before" must be the "earlier" cursor of a previous page.');
  }
  if (logId !== record.log.id) {
    throw new Refusal(409, 'stale_cursor', 'The cursor is from an earlier log of this pane. Fetch its events again.');
  }
  return order;
}

function samePlace(left: string, right: string): boolean {
  const [one, other] = [placeOf(left), placeOf(right)];
  return one?.era === other?.era && one?.address === other?.address;
}

function ending(pane: WatchedPane, oldest: string | undefined): Paged {
  const reason = whyHistoryEnds(pane, oldest);
  return { earlier: null, end: { reason, message: END_MESSAGES[reason] } };
}

function whyHistoryEnds(
  { record, history, forgottenAt }: WatchedPane,
  oldest: string | undefined,
): HistoryEnd['reason'] {
  if (forgottenAt !== null) return 'forgotten';
  if (!history) return 'start';
  if (record.isClosed) return history.isLogWhole && !record.log.hasEvicted ? 'start' : 'closed';
  return history.endAbove(oldest === undefined ? null : placeOf(oldest));
}
