import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { archivePath } from '../../archive/files.ts';
import { LocalArchive } from '../../archive/local-archive.ts';
import { checkpointPath } from '../../checkpoint/checkpoint.ts';
import { inboxFolder } from '../../hooks/inbox.ts';
import { filesOfPane } from '../../hooks/pane-files.ts';
import { stateFolder } from '../../state/paths.ts';
import { explained } from '../history/archive.ts';

/**
 * For when no tmux server runs, and so no daemon. The files go first, which makes room on a full disk. Gives how many
 * files and events went.
 */
export async function forgetEndedPane(socket: string, paneId: string): Promise<number> {
  const folder = stateFolder(socket);
  const paths = [checkpointPath(folder, paneId), ...(await filesOfPane(folder, paneId))].filter(existsSync);
  // No later server takes the hook calls that an ended one left waiting.
  for (const path of [...paths, inboxFolder(folder)]) await rm(path, { recursive: true, force: true });
  const events = await explained(() => new LocalArchive(archivePath(folder)).forget({ type: 'pane', paneId }));
  return events + paths.length;
}
