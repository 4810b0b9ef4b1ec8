import { findDaemon } from '../../daemon/lifecycle.ts';
import { defineCommand, jsonOption, printJson } from '../command.ts';

export default defineCommand({
  options: { json: jsonOption },
  examples: ['panelog status --json'],
  async run({ socket, options }) {
    const daemon = await findDaemon(socket);
    if (options.json) printJson({ running: daemon !== null, pid: daemon?.pid ?? null, url: daemon?.url ?? null });
    else console.log(daemon ? `Running at ${daemon.url} (pid ${daemon.pid}).` : 'Not running.');
  },
});
