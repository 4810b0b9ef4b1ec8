import { readDaemonAddress } from '../../state/daemon-address.ts';
import { defineCommand, jsonOption, printJson } from '../command.ts';

export default defineCommand({
  options: { json: jsonOption },
  examples: ['panelog status --json'],
  run({ socket, options }) {
    const daemon = readDaemonAddress(socket);
    if (options.json) printJson({ running: daemon !== null, pid: daemon?.pid ?? null, url: daemon?.url ?? null });
    else console.log(daemon ? `Running at ${daemon.url} (pid ${daemon.pid}).` : 'Not running.');
  },
});
