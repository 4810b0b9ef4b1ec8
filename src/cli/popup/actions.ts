import { ApiError } from '../../client/http.ts';
import type { Actions } from '../../popup/actions.ts';
import type { SendRequest } from '../../protocol/responses.ts';
import { readDaemonAddress } from '../../state/daemon-address.ts';
import { CLI_BUNDLE } from '../../state/install-paths.ts';
import { popupCommands } from '../../tmux/popup-commands.ts';
import type { ProcessOutcome } from './subprocess.ts';

const CLIENT = '--client=popup';

/** The popup's actions, each done by tmux or by a `panelog` subcommand. */
export function actionsFor(socket: string): Actions {
  const panelog = (args: string[], input?: string) => run(process.execPath, [CLI_BUNDLE, '-S', socket, ...args], input);
  const report = async (args: string[], input?: string) => reportIn(await panelog([...args, '--json'], input));

  return {
    findDaemon: () => readDaemonAddress(socket),
    startDaemon: () => panelog(['start']).then(check),

    ...popupCommands(socket, (...call) => run(...call).then(check)),

    send: (pane, request) =>
      report(['send', pane, '--force', ...sendFlags(request)], 'text' in request ? request.text : ''),
    paste: (pane, text) =>
      report(['send', pane, '--force', CLIENT, '--no-question', '--append', '--text', '-', '--no-enter'], text),
    probe: (pane) => report(['probe', pane, '--force']),
    resume: ({ agent, id }, directory) => panelog(['resume', `--dir=${directory}`, '--', agent, id]).then(check),

    analyzeTranscript: (pane) => report(['transcript', 'analyze', pane]),
    cleanTranscript: (file, { isLive, isDryRun }) =>
      report(['transcript', 'clean', file, ...flag('--live', isLive), ...flag('--dry-run', isDryRun)]),
    undoClean: (file, { isLive }) => report(['transcript', 'undo', file, ...flag('--live', isLive)]),
  };
}

/** Imported late: opening the popup runs no program. */
async function run(file: string, args: string[], input?: string): Promise<ProcessOutcome> {
  return (await import('./subprocess.ts')).runToEnd(file, args, input);
}

function sendFlags(request: SendRequest): string[] {
  const { if_typed, typed } = request;
  const common = [
    CLIENT,
    'question' in request ? `--question=${request.question}` : '--no-question',
    ...(if_typed ? [`--${if_typed}`, `--typed=${typed}`] : []),
  ];
  if ('text' in request) return [...common, '--text', '-'];
  if ('keys' in request) return [...common, '--keys', request.keys.join(',')];
  return [...common, '--option', String(request.option)];
}

function flag(name: string, isSet: boolean): string[] {
  return isSet ? [name] : [];
}

/** A report counts even with a failing exit code, as when a probe could not put the pane back. */
function reportIn(outcome: ProcessOutcome) {
  const report = outcome.stdout ? JSON.parse(outcome.stdout) : undefined;
  if (report?.error) throw new ApiError(0, report.error.code, report.error.message, { typed: report.error.typed });
  if (!report) check(outcome);
  return report;
}

function check({ isSuccess, stdout, stderr }: ProcessOutcome): string {
  if (isSuccess) return stdout;
  throw new Error(stderr.replace(/^panelog: /, '').trim() || 'It failed without saying why.');
}
