import { existsSync } from 'node:fs';
import { readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bareId } from '../../client/api.ts';
import { shellReportsFolder, stateFolder } from '../../state/paths.ts';

/**
 * Erases the commands that shells have reported and no daemon has read: one pane's under every server, or all.
 * The files stay, since a shell writes only to one that is there. Gives how many had any.
 */
export async function emptyShellReports(socket: string, paneId?: string): Promise<number> {
  const folder = shellReportsFolder(stateFolder(socket));
  const names = existsSync(folder) ? await readdir(folder) : [];
  let count = 0;
  for (const name of names.filter((name) => paneId === undefined || name.endsWith(`-${bareId(paneId)}`))) {
    const path = join(folder, name);
    // A daemon removes the file of a pane that closes.
    if (!(await stat(path).catch(() => null))?.size) continue;
    await writeFile(path, '', { mode: 0o600 });
    count++;
  }
  return count;
}
