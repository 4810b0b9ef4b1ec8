import { resolvePane } from '../../tmux/run.ts';
import { defineCommand } from '../command.ts';
import { launchPopup } from '../popup/launch.ts';

export default defineCommand({
  usage: '[PANE]',
  details: 'This is what the key bindings open, run in the current terminal. Press ? in it for the keys.',
  options: { overview: { type: 'boolean', help: 'Start with all panes, ordered by need' } },
  examples: ['panelog popup', 'panelog popup work:2.1', 'panelog popup --overview'],
  async run({ socket, args: [target], options }) {
    const paneId = await resolvePane(socket, target);
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      throw new Error('The popup needs a terminal. "panelog log" and "panelog digest" print the same as text.');
    }
    launchPopup(socket, options.overview ? undefined : paneId);
  },
});
