import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { PartScope } from '../../archive/erase.ts';
import { archivePath } from '../../archive/files.ts';
import { LocalArchive } from '../../archive/local-archive.ts';
import { refNumber } from '../../archive/refs.ts';
import { archiveStatus } from '../../archive/status.ts';
import { parseCutoff } from '../../archive/times.ts';
import { formatDateTime } from '../../client/format.ts';
import { stateFolder } from '../../state/paths.ts';
import { plural } from '../../text/text.ts';
import { explained, withArchive } from '../history/archive.ts';

export function parseScope({ ref, before = '' }: { ref?: string; before?: string }): Promise<PartScope> {
  return explained(() => {
    if (ref === undefined) return { type: 'before', time: parseCutoff(before, Date.now()) };
    refNumber(ref);
    return { type: 'event', ref };
  });
}

/** For when no tmux server runs, and so no daemon. Gives how many events went. */
export async function forgetInFile(socket: string, scope: PartScope): Promise<number> {
  const folder = stateFolder(socket);
  const count = await explained(() => new LocalArchive(archivePath(folder)).forget(scope));
  // They repeat the last events of panes that are gone.
  await rm(join(folder, 'checkpoint'), { recursive: true, force: true });
  return count;
}

export async function describeArchive(socket: string): Promise<string> {
  const { events, oldest } = await withArchive(socket, archiveStatus).catch(() => ({ events: 0, oldest: null }));
  return oldest === null
    ? ''
    : `${plural(events, 'archived event')} with their output, from ${formatDateTime(oldest)} on`;
}
