import { execa } from 'execa';
import { Refusal } from '../protocol/refusal.ts';

const TIMEOUT_MS = 5000;

export class TmuxError extends Error {}

/** Runs tmux commands as one atomic list and gives their output. Every argument arrives as it is written. */
export async function runTmux(socket: string, commands: string[][], options: { input?: string } = {}): Promise<string> {
  const args = commands.flatMap((command, index) => [...(index > 0 ? [';'] : []), ...command.map(keepSemicolon)]);
  const subprocess = execa('tmux', ['-u', '-S', socket, ...args], {
    ...(options.input === undefined ? { stdin: 'ignore' } : { input: options.input }),
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    reject: false,
  });
  // A client hands its descriptors to the server, and a stopped server holds them open after the client is killed.
  subprocess.on('exit', (_, signal) => {
    if (signal) for (const stream of subprocess.stdio) stream?.destroy();
  });

  const result = await subprocess;
  if (!result.failed) return result.stdout;
  if (result.code === 'ENOENT') throw new TmuxError('tmux is not installed, or not on PATH.');
  if (result.timedOut) throw new Refusal(503, 'stale', `The tmux server at ${socket} does not answer.`);
  throw new TmuxError(`tmux: ${result.stderr || result.shortMessage}`);
}

/** The id of the pane that a tmux target names. Without a target, the current pane. */
export async function resolvePane(socket: string, target?: string): Promise<string> {
  const targeting = target === undefined ? [] : ['-t', target];
  // display-message falls back to another pane when its target is missing, so a stricter command goes first.
  return runTmux(socket, [
    ['has-session', ...targeting],
    ['display-message', '-p', ...targeting, '#{pane_id}'],
  ]);
}

/** Makes text stand for itself in an argument that tmux expands as a format. */
export function escapeFormat(text: string): string {
  return text.replace(/#+(\[?)/g, (hashes, bracket) => (bracket ? hashes : hashes + hashes));
}

/** tmux takes a semicolon at the end of an argument as the end of the command. */
function keepSemicolon(argument: string): string {
  return argument.replace(/;$/, '\\;');
}
