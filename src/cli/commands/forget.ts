import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { bareId } from '../../client/api.ts';
import { requestJson } from '../../client/http.ts';
import { findDaemon } from '../../daemon/lifecycle.ts';
import { stateFolder } from '../../state/paths.ts';
import { runTmux } from '../../tmux/run.ts';
import { defineCommand } from '../command.ts';
import { connect, paneIdOf } from '../connect.ts';

export default defineCommand({
  usage: '[PANE]',
  details:
    "Without a pane, everything. Events, screens and prompts go and are not read in again. tmux's scrollback and the\nagents' own transcripts are not touched.",
  examples: ['panelog forget %3', 'panelog forget'],
  async run({ socket, args: [target] }) {
    if (target !== undefined) {
      const paneId = await paneIdOf(socket, target);
      await requestJson(await connect(socket), `panes/${bareId(paneId)}/forget`, { body: {} });
      return console.log(`Forgot pane ${paneId}.`);
    }
    const hasServer = (await findDaemon(socket)) ?? (await runTmux(socket, [['list-sessions']]).catch(() => null));
    if (hasServer === null) await removeHistory(stateFolder(socket));
    else await requestJson(await connect(socket), 'forget', { body: {} });
    console.log('Forgot every pane.');
  },
});

/** What is about panes lies in subfolders. The token, the port and push subscriptions are files beside them. */
async function removeHistory(folder: string): Promise<void> {
  const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
  for (const entry of entries) if (entry.isDirectory()) await rm(join(folder, entry.name), { recursive: true });
}
