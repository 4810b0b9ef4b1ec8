import { AlreadyRunning, type StartFailure } from '../../daemon/lifecycle.ts';
import { serve } from '../../daemon/serve.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { defineCommand } from '../command.ts';
import { print, warn } from '../output.ts';

export default defineCommand({
  details: 'It ends with its tmux server, or on Ctrl-C.',
  examples: ['panelog -L work serve'],
  async run({ socket }) {
    try {
      print(`Listening on ${await serve(socket)}`);
      if (process.connected) process.disconnect();
    } catch (error) {
      // To a `start` that spawned this, a rival that won is as good.
      if (process.connected && error instanceof AlreadyRunning) process.exit(0);
      const failure: StartFailure = { error: messageOf(error) };
      warn(`panelog: ${failure.error}`);
      if (process.connected) await new Promise((resolve) => process.send?.(failure, resolve));
      process.exit(1);
    }
  },
});
