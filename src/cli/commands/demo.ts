import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { processBirth } from '../../process/vitals.ts';
import { shellQuote } from '../../text/shell-quote.ts';
import { defineCommand } from '../command.ts';
import { type Address, linkTo, play } from '../demo/play.ts';
import { DemoSandbox } from '../demo/sandbox.ts';
import { print, printJson } from '../output.ts';

const CHECK_MS = 500;

export default defineCommand({
  details:
    'It has five scripted windows, and a scripted week of history to search.\nYour own tmux server, state and agents are not touched. On a terminal it attaches, and detaching ends it.\nOtherwise it runs until Ctrl-C. Either way it leaves nothing behind.',
  options: { json: { type: 'boolean', help: 'Do not attach; print {socket, state_dir, url, token}' } },
  examples: ['panelog demo'],
  async run({ options }) {
    const interrupted = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
    const sandbox = new DemoSandbox();
    const attaches = process.stdin.isTTY && process.stdout.isTTY && !options.json;
    if (attaches) print('Setting up the demo…');
    try {
      await sandbox.furnish();
      // Inside tmux, the outer server would take the usual prefix for itself.
      const address = await play(sandbox, attaches && process.env.TMUX ? 'C-g' : 'C-b');
      if (options.json) printJson({ socket: sandbox.socket, state_dir: sandbox.stateRoot, ...address });
      else if (!attaches) print(directions(sandbox, address));
      await Promise.race([interrupted, attaches ? sandbox.tmux.attach() : serverEnded(sandbox)]);
    } finally {
      await sandbox.strike();
    }
  },
});

function directions({ socket }: DemoSandbox, address: Address): string {
  return [
    'The demo is running. Ctrl-C ends it.',
    `  Browser    ${linkTo(address)}`,
    `  Terminal   ${shellQuote('tmux', '-S', socket, 'attach')}`,
  ].join('\n');
}

async function serverEnded(sandbox: DemoSandbox): Promise<void> {
  const pid = Number(await sandbox.tmux.run('display-message', '-p', '#{pid}'));
  while (processBirth(pid) !== null) await delay(CHECK_MS);
}
