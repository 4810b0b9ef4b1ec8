import { existsSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bareId } from '../../client/api.ts';
import { shellReportsFolder, stateFolder } from '../../state/paths.ts';

/**
 * Erases the commands that shells have reported and no daemon has read: one pane's under every server, or all.
 * The files stay, since a shell writes only to one that is there.
 */
export async function emptyShellReports(socket: string, paneId?: string): Promise<void> {
  const folder = shellReportsFolder(stateFolder(socket));
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    if (paneId === undefined || name.endsWith(`-${bareId(paneId)}`))
      await writeFile(join(folder, name), '', { mode: 0o600 });
  }
}
