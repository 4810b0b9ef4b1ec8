/** What becomes, at a daemon's start, of the panes that the last one knew and tmux no longer has. */
import type { LogChanges } from '../archive/changes.ts';
import type { ArchivedLog } from '../archive/pane-logs.ts';
import { refOf } from '../archive/refs.ts';
import type { StoredCheckpoint } from '../checkpoint/checkpoint.ts';
import { isFromBeforeArchive } from '../checkpoint/restore.ts';
import type { ArchivedState, PaneMarks } from '../checkpoint/schemas.ts';
import { lineOf } from '../log/digest.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import type { Tool } from '../protocol/types.ts';
import { type ListedPane, type Listing, serverName } from '../tmux/listing.ts';
import type { Archiver } from './archiver.ts';

const UNKNOWN_ORIGIN = { session: '', window_index: 0, window_name: '' };

/** Archives and closes their logs. Gives those that closed so lately that they are still to be listed. */
export async function settleEndedPanes(
  archiver: Archiver,
  { panes, settings }: Listing,
  { checkpoints, date, most }: { checkpoints: StoredCheckpoint[]; date: number; most: number },
): Promise<ArchivedLog[]> {
  const { server } = archiver;
  const open = panes.map(({ id }) => id);
  const older = checkpoints.filter(({ pane }) => isFromBeforeArchive(pane) && settings.isArchiveOn);
  const ended = older.filter((stored) => serverName(stored.server) !== server || !open.includes(stored.paneId));
  await archiver.add(ended.map((stored) => importOf(stored, settings.recordPrompts)));

  await archiver.attempt('settleLogs', server, open, date);
  const closed = await archiver.attempt('closedPanes', server, date - settings.keepClosedSeconds * 1000, most);
  const logs = await Promise.all((closed ?? []).map((id) => archiver.loadLog(id, settings.maxEvents)));
  return logs.filter((log) => log !== null);
}

/** Such a checkpoint has no bodies, and does not say where its pane was. */
function importOf({ server, paneId, pane }: StoredCheckpoint, keepsPrompts: boolean): LogChanges {
  const logId = pane.log.log_id;
  const savedAt = pane.last_activity_at ?? pane.state_since;
  const kept = pane.log.events.filter(({ kind }) => keepsPrompts || kind !== 'prompt');
  const events = kept.map((event, index) => ({
    event: { ...event, ref: refOf(logId, event), body: event.meta?.preview },
    origin: UNKNOWN_ORIGIN,
    cwd: '',
    at: kept.slice(index).find(({ ts }) => ts !== null)?.ts ?? savedAt,
  }));
  return { logId, server: serverName(server), paneId, savedAt, closedAt: savedAt, events, removed: [] };
}

/** A pane that has closed, as tmux last listed it. */
export function listedAs(id: string, { location }: ArchivedState): ListedPane {
  const names = { session: location.session, windowIndex: location.window_index, windowName: location.window_name };
  return {
    id,
    ...names,
    paneIndex: 0,
    windowPanes: 1,
    tty: '',
    watch: 'on',
    archive: 'on',
    problems: [],
    isDead: true,
    isAttached: false,
    historySize: 0,
    pulse: '',
  };
}

export function restoreClosed(
  record: PaneRecord,
  state: ArchivedState,
  { events }: ArchivedLog,
  { seen }: PaneMarks,
): void {
  const { checkpoint, location, tool } = state;
  const last = events.findLast(({ kind }) => ['command', 'prompt', 'reply'].includes(kind));
  record.log.restore({ ...checkpoint.log, events });
  if (seen?.log_id === record.log.id) record.log.markSeen(seen.seq);
  record.move({ cwd: location.cwd });
  record.setStatus({ ...record.status, tool: tool as Tool, headline: last ? lineOf(last) : '' }, record.stateSince);
  record.setClocks({ lastActivityAt: checkpoint.last_activity_at });
}
