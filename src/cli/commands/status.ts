import { findDaemon } from '../../daemon/lifecycle.ts';
import { assertMayConnect } from '../../tmux/run.ts';
import { defineCommand, jsonOption } from '../command.ts';
import { print, printJson } from '../output.ts';

export default defineCommand({
  options: { json: jsonOption },
  examples: ['panelog status --json'],
  async run({ socket, options }) {
    const daemon = await findDaemon(socket);
    if (!daemon) await assertMayConnect(socket);
    if (options.json) printJson({ running: daemon !== null, pid: daemon?.pid ?? null, url: daemon?.url ?? null });
    else print(daemon ? `Running at ${daemon.url} (pid ${daemon.pid}).` : 'Not running.');
  },
});
