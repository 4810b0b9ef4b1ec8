import { startDaemon } from '../../daemon/lifecycle.ts';
import { installLauncher } from '../../state/launcher.ts';
import { defineCommand } from '../command.ts';
import { print } from '../output.ts';

export default defineCommand({
  details: 'A running daemon is left alone, unless panelog was updated or @panelog-host or @panelog-port has changed.',
  examples: ['panelog start', 'panelog -L work start'],
  async run({ socket }) {
    const { url, pid } = await startDaemon(socket);
    await installLauncher();
    print(`Running at ${url} (pid ${pid}).`);
  },
});
