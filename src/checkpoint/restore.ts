import * as v from 'valibot';
import { gapAfter } from '../archive/gaps.ts';
import type { ArchivedLog } from '../archive/pane-logs.ts';
import { byOrder, orderOf } from '../log/order.ts';
import { type ArchivedState, archivedStateSchema, type PaneCheckpoint, type SavedPane } from './schemas.ts';

export function stateOf(log: ArchivedLog | null): ArchivedState | null {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), archivedStateSchema), log?.state);
  return parsed.success ? parsed.output : null;
}

/** The checkpoint and the archive are written apart, so a kill leaves the archive ahead, and its fault the other. */
export function mergeSaved(checkpoint: PaneCheckpoint | null, log: ArchivedLog | null): SavedPane | null {
  const isSameLog = !checkpoint || checkpoint.log.log_id === log?.logId;
  const archived = isSameLog ? stateOf(log)?.checkpoint : undefined;
  const archivedSeq = archived?.log.events_seq ?? 0;
  const newest = checkpoint && checkpoint.log.events_seq >= archivedSeq ? checkpoint : archived;
  if (!newest) return null;

  const events = new Map((archived ? log?.events : [])?.map((event) => [event.id, event]));
  const later = (checkpoint?.log.events ?? []).filter(({ ref, seq }) => !ref || seq > archivedSeq);
  for (const event of later) if (event.seq >= (events.get(event.id)?.seq ?? 0)) events.set(event.id, event);
  const unarchived = later.filter(({ ref }) => ref || isFromBeforeArchive(newest));
  const [first] = unarchived;
  // A fault lasted longer than the checkpoint reaches back.
  if (first?.ref && first === checkpoint?.log.events[0] && checkpoint.log.has_earlier) {
    const lastArchived = (archived && log?.events.at(-1)?.order) || orderOf({ era: 0, address: 0 });
    const gap = gapAfter(newest.log.log_id, { order: lastArchived, seq: first.seq }, first.ts, 'unarchived');
    events.set(gap.id, gap);
    unarchived.unshift(gap);
  }
  return {
    ...newest,
    log: { ...newest.log, events: [...events.values()].sort(byOrder) },
    unarchived,
    savedAt: Math.max(newest.last_activity_at ?? 0, archived ? (log?.savedAt ?? 0) : 0) || undefined,
  };
}

export function isFromBeforeArchive(checkpoint: PaneCheckpoint): boolean {
  return checkpoint.is_private === undefined;
}
