import { ArchiveFault, asRefusal } from '../../archive/faults.ts';
import { archivePath, damagedFiles } from '../../archive/files.ts';
import { openForReading } from '../../archive/schema.ts';
import { archiveStatus } from '../../archive/status.ts';
import { formatBytes, formatDateTime } from '../../client/format.ts';
import type { ArchiveStatus } from '../../protocol/history.ts';
import { stateFolder } from '../../state/paths.ts';
import { plural } from '../../text/text.ts';
import { askDaemon } from '../ask-daemon.ts';
import { type CheckResult, ok, warning } from './finding.ts';

const DAEMON_PATIENCE_MS = 5000;

/** A fault of the archive is a warning: all else works without it. */
export async function checkArchive(socket: string): Promise<CheckResult[]> {
  const path = archivePath(stateFolder(socket));
  // Only the daemon knows whether writing fails.
  const told = await askDaemon<ArchiveStatus>(socket, 'history/status', { patienceMs: DAEMON_PATIENCE_MS });
  const { events, bytes, oldest, fault } = told?.fault ? told : readFile(path);
  const kept =
    oldest === null
      ? `Nothing is kept yet in ${path}`
      : `${formatBytes(bytes)}, ${plural(events, 'event')}, the oldest from ${formatDateTime(oldest)}, in ${path}`;
  const damaged = damagedFiles(path).map((file) =>
    warning('Archive', `A damaged file was set aside: ${file}`, 'Try "sqlite3 FILE .recover" on it, or delete it.'),
  );
  return [fault ? warning('Archive', `${fault.message} It is ${path}`, fault.fix) : ok('Archive', kept), ...damaged];
}

function readFile(path: string): ArchiveStatus {
  try {
    return archiveStatus(openForReading(path));
  } catch (error) {
    const fault = asRefusal(error);
    if (!(fault instanceof ArchiveFault)) throw error;
    return { events: 0, bytes: 0, oldest: null, fault };
  }
}
