import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { processBirth } from '../../process/vitals.ts';
import { shellQuote } from '../../text/shell-quote.ts';
import { defineCommand, printJson } from '../command.ts';
import { type Address, linkTo, play } from '../demo/play.ts';
import { Stage } from '../demo/stage.ts';

const CHECK_MS = 500;

export default defineCommand({
  details:
    'Your own tmux server, state and agents are not touched. On a terminal it attaches, and detaching ends it.\nOtherwise it runs until Ctrl-C. Either way it leaves nothing behind.',
  options: { json: { type: 'boolean', help: 'Do not attach; print {socket, state_dir, url, token}' } },
  examples: ['panelog demo'],
  async run({ options }) {
    const interrupted = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
    const stage = new Stage();
    const attaches = process.stdin.isTTY && process.stdout.isTTY && !options.json;
    if (attaches) console.log('Setting up the demo…');
    try {
      await stage.furnish();
      // Inside tmux, the outer server would take the usual prefix for itself.
      const address = await play(stage, attaches && process.env.TMUX ? 'C-g' : 'C-b');
      if (options.json) printJson({ socket: stage.socket, state_dir: stage.stateRoot, ...address });
      else if (!attaches) console.log(directions(stage, address));
      await Promise.race([interrupted, attaches ? stage.tmux.attach() : serverEnded(stage)]);
    } finally {
      await stage.strike();
    }
  },
});

function directions({ socket }: Stage, address: Address): string {
  return [
    'The demo is running. Ctrl-C ends it.',
    `  Browser    ${linkTo(address)}`,
    `  Terminal   ${shellQuote('tmux', '-S', socket, 'attach')}`,
  ].join('\n');
}

async function serverEnded(stage: Stage): Promise<void> {
  const pid = Number(await stage.tmux.run('display-message', '-p', '#{pid}'));
  while (processBirth(pid) !== null) await delay(CHECK_MS);
}
