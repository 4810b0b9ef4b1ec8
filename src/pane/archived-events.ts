/** What the archive adds to a pane's log. A fault of the archive only leaves that out. */
import type { PartScope } from '../archive/erase.ts';
import { refOf } from '../archive/refs.ts';
import { asEarlier } from '../log/pane-log.ts';
import type { HistoryEventWithBody } from '../protocol/history.ts';
import type { EventDraft, LogEvent } from '../protocol/types.ts';
import type { WatchedPane } from './watched-pane.ts';

export async function archivedBefore(
  { archive, record }: WatchedPane,
  order: string,
  count: number,
): Promise<LogEvent[]> {
  const events = await archive?.ask('eventsBefore', record.log.id, order, count).catch(() => null);
  return (events ?? []).map((event) => ({ ...asEarlier(event), ref: event.ref }));
}

/** The failures that have left the log before anybody read them. */
export async function earlierFailures({ archive, record: { log } }: WatchedPane): Promise<LogEvent[]> {
  const oldest = log.events[0]?.order;
  if (!log.earlierUnread || oldest === undefined) return [];
  const failures = await archive?.ask('unreadFailures', log.id, oldest, log.seenSeq).catch(() => null);
  return failures?.filter(({ order }) => order >= (log.earlierUnread?.from ?? '~')) ?? [];
}

export async function openArchived({ archive, record }: WatchedPane, id: string): Promise<HistoryEventWithBody | null> {
  const ref = record.log.get(id)?.ref ?? refOf(record.log.id, { id, ts: null, source: 'screen' });
  return (await archive?.ask('open', ref).catch(() => null)) ?? null;
}

/** Events that were read again from scrollback or a transcript, less those that the user had forgotten. */
export async function withoutForgotten<Event extends EventDraft>(
  { archive, record }: WatchedPane,
  events: Event[],
): Promise<Event[]> {
  const named = events.map((event) => ({ ref: refOf(record.log.id, event), ts: event.ts }));
  const forgotten = new Set(named.length > 0 ? await archive?.ask('forgottenAmong', named).catch(() => []) : []);
  return events.filter((_, index) => !forgotten.has(named[index]?.ref ?? ''));
}

/** Takes out of the log, and out of memory, what the archive has just forgotten. */
export async function forgetInLog(pane: WatchedPane, scope: PartScope): Promise<void> {
  const { record, archiving } = pane;
  const events = [...record.log.events];
  const kept = new Set(await withoutForgotten(pane, events));
  const isUndatedAndUnkept = ({ ts, ref }: LogEvent): boolean => scope.type === 'before' && ts === null && !ref;
  const isOld = ({ ts }: LogEvent): boolean => scope.type === 'before' && ts !== null && ts < scope.time;
  const gone = new Set(
    events.filter((event) => !kept.has(event) || isOld(event) || isUndatedAndUnkept(event)).map(({ id }) => id),
  );
  if (gone.size === 0) return;
  record.log.splice([], ({ id }) => gone.has(id));
  archiving.recorder.forget(events.filter(({ id }) => gone.has(id)));
  for (const id of gone) record.putBody(id, { text: '' });
  record.snapshots.clear();
  record.setStatus({ ...record.status, headline: '' }, record.stateSince);
}
