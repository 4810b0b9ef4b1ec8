import { bareId } from '../../client/api.ts';
import { requestJson } from '../../client/http.ts';
import { findDaemon } from '../../daemon/lifecycle.ts';
import { stateFolder } from '../../state/paths.ts';
import { plural } from '../../text/text.ts';
import { runTmux, TmuxError } from '../../tmux/run.ts';
import { defineCommand, UsageError } from '../command.ts';
import { connect, paneIdOf } from '../connect.ts';
import { forgetInFile, parseScope } from '../forget/archived.ts';
import { forgetEndedPane } from '../forget/ended-pane.ts';
import { describeKept, removeKept } from '../forget/kept.ts';
import { emptyShellReports } from '../forget/shell-reports.ts';
import { confirm, isInteractive, print } from '../output.ts';

/** What unset variables leave of a target. tmux takes each of these for the pane that was used last. */
const NAMES_NOTHING = /^[\s:.=]*$/;

export default defineCommand({
  usage: '[PANE]',
  details: `Without a pane, everything: at a terminal it says how much that is, and asks first. What is forgotten is not
read in again. tmux's scrollback and the agents' own transcripts are not touched.`,
  options: {
    ref: { type: 'string', value: 'REF', help: 'Only this event, with its output' },
    before: { type: 'string', value: 'T', help: 'Only what is older than this: 30d, yesterday, 2026-03-02' },
    yes: { type: 'boolean', short: 'y', help: 'Do not ask' },
  },
  examples: ['panelog forget %3', 'panelog forget --ref 4k2j9x0q7m', 'panelog forget --before 30d', 'panelog forget'],
  async run({ socket, args: [target], options }) {
    const { ref, before } = options;
    if ([target, ref, before].filter((given) => given !== undefined).length > 1) {
      throw new UsageError('Give only one of PANE, --ref and --before. Nothing was forgotten.');
    }
    if (ref !== undefined || before !== undefined) return forgetEvents(socket, { ref, before });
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
  // A daemon reads only those of the panes that it finds open.
  const reports = await emptyShellReports(socket, paneId);
  if (await isLive(socket)) await requestJson(await connect(socket), `panes/${bareId(paneId)}/forget`, { body: {} });
  else if (reports + (await forgetEndedPane(socket, paneId)) === 0)
    throw new Error(`No tmux server is running, and nothing is kept of pane ${paneId}.`);
  print(`Forgot pane ${paneId}.`);
}

async function forgetEvents(socket: string, body: { ref?: string; before?: string }): Promise<void> {
  const scope = await parseScope(body);
  // The daemon may be in another time zone.
  const exact = scope.type === 'before' ? { before: new Date(scope.time).toISOString() } : body;
  const isOffline = !(await isLive(socket));
  const { events } = isOffline
    ? { events: await forgetInFile(socket, scope) }
    : await requestJson<{ events: number }>(await connect(socket), 'history/forget', { body: exact });
  // Their server has gone, so nothing will ever read them, and they may be as old as any.
  if (isOffline) await emptyShellReports(socket);
  print(`Forgot ${plural(events, 'event')}.`);
}

async function askFirst(socket: string): Promise<void> {
  print(['This erases, for good:', ...(await describeKept(socket))].join('\n  '));
  if (!(await confirm('Forget everything?'))) throw new Error('Nothing was forgotten.');
}

async function forgetEverything(socket: string): Promise<void> {
  if (await isLive(socket)) await requestJson(await connect(socket), 'forget', { body: {} });
  else await removeKept(stateFolder(socket));
  print('Forgot every pane.');
}

/** While tmux runs, only the daemon can see to it that nothing is read in again. */
async function isLive(socket: string): Promise<boolean> {
  return (await findDaemon(socket)) !== null || hasServer(socket);
}

/** Throws if there is one that does not answer. */
function hasServer(socket: string): Promise<boolean> {
  return runTmux(socket, [['list-sessions']]).then(
    () => true,
    (error) => (error instanceof TmuxError ? false : Promise.reject(error)),
  );
}
