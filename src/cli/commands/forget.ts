import { bareId } from '../../client/api.ts';
import { requestJson } from '../../client/http.ts';
import { findDaemon } from '../../daemon/lifecycle.ts';
import { stateFolder } from '../../state/paths.ts';
import { runTmux, TmuxError } from '../../tmux/run.ts';
import { defineCommand, UsageError } from '../command.ts';
import { connect, paneIdOf } from '../connect.ts';
import { describeKept, removeKept } from '../forget/kept.ts';
import { confirm, isInteractive, print } from '../output.ts';

/** What unset variables leave of a target. tmux takes each of these for the pane that was used last. */
const NAMES_NOTHING = /^[\s:.=]*$/;

export default defineCommand({
  usage: '[PANE]',
  details: `Without a pane, everything: at a terminal it says how much that is, and asks first. What is forgotten is not
read in again. tmux's scrollback and the agents' own transcripts are not touched.`,
  options: { yes: { type: 'boolean', short: 'y', help: 'Do not ask' } },
  examples: ['panelog forget %3', 'panelog forget'],
  async run({ socket, args: [target], options }) {
    if (target !== undefined) return forgetPane(socket, target);
    if (isInteractive() && !options.yes) await askFirst(socket);
    await forgetEverything(socket);
  },
});

async function forgetPane(socket: string, target: string): Promise<void> {
  if (NAMES_NOTHING.test(target)) {
    throw new UsageError(`"${target}" names no pane, so nothing was forgotten. Is a variable unset?`);
  }
  const paneId = await paneIdOf(socket, target);
  await requestJson(await connect(socket), `panes/${bareId(paneId)}/forget`, { body: {} });
  print(`Forgot pane ${paneId}.`);
}

async function askFirst(socket: string): Promise<void> {
  print(['This erases, for good:', ...(await describeKept(socket))].join('\n  '));
  if (!(await confirm('Forget everything?'))) throw new Error('Nothing was forgotten.');
}

/** While tmux runs, only the daemon can see to it that nothing is read in again. */
async function forgetEverything(socket: string): Promise<void> {
  if ((await findDaemon(socket)) || (await hasServer(socket))) {
    await requestJson(await connect(socket), 'forget', { body: {} });
  } else await removeKept(stateFolder(socket));
  print('Forgot every pane.');
}

/** Throws if there is one that does not answer. */
function hasServer(socket: string): Promise<boolean> {
  return runTmux(socket, [['list-sessions']]).then(
    () => true,
    (error) => (error instanceof TmuxError ? false : Promise.reject(error)),
  );
}
