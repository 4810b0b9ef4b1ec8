import { execa } from 'execa';
import { Refusal } from '../protocol/refusal.ts';

const TIMEOUT_MS = 5000;

const REFUSED = /^error connecting to .*\((Operation not permitted|Permission denied)\)/;

export class TmuxError extends Error {}

export class SocketRefused extends TmuxError {
  constructor(socket: string) {
    super(`This process is not allowed to connect to the tmux server at ${socket}. The socket is another user's, or a
sandbox such as Codex's forbids it. An agent in a sandbox can read panes through "panelog mcp": see "panelog mcp --help".`);
  }
}

/** Where a sandbox refuses connections, tmux and the daemon only seem not to be running. */
export async function assertMayConnect(socket: string): Promise<void> {
  const failure = await runTmux(socket, [['has-session']]).catch((error) => error);
  if (failure instanceof SocketRefused) throw failure;
}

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
  if (REFUSED.test(result.stderr)) throw new SocketRefused(socket);
  throw new TmuxError(`tmux: ${result.stderr || result.shortMessage}`);
}

/** The id of the pane that a tmux target names, or the name of a window in any session. Without a target, the current pane. */
export async function resolvePane(socket: string, target?: string): Promise<string> {
  const named = target !== undefined && !/^[%@$]\d+$|:/.test(target) && (await paneOfWindowNamed(socket, target));
  if (named) return named;
  const targeting = target === undefined ? [] : ['-t', target];
  // display-message falls back to another pane when its target is missing, so a stricter command goes first.
  return runTmux(socket, [
    ['has-session', ...targeting],
    ['display-message', '-p', ...targeting, '#{pane_id}'],
  ]);
}

/** `dev`, or `dev.1`. A session of that name comes first, and then a window in the current session. */
async function paneOfWindowNamed(socket: string, target: string): Promise<string | undefined> {
  const listing = await runTmux(socket, [
    ['display-message', '-p', '#{session_name}'],
    [
      'list-panes',
      '-a',
      '-F',
      '#{pane_id}:#{pane_active}:#{pane_index}:#{window_index}:#{session_name}:#{window_name}',
    ],
  ]);
  const [current, ...rows] = listing.split('\n');
  const panes = rows.map((row) => {
    const [id, active, index, window, session, ...name] = row.split(':');
    return { id, isActive: active === '1', index, session, place: `${session}:${window}`, name: name.join(':') };
  });
  if (panes.some(({ session }) => session === target || session === target.replace(/\.\d+$/, ''))) return undefined;

  const named = panes.filter(
    ({ name, index, isActive }) => (isActive && name === target) || `${name}.${index}` === target,
  );
  // Outside tmux, the current session is just the one that was used last.
  const near = named.filter(({ session }) => session === current && process.env.TMUX);
  const found = near.length > 0 ? near : named;
  if (new Set(found.map(({ id }) => id)).size <= 1) return found[0]?.id;
  throw new TmuxError(
    `Several windows are named "${target}". Name one of ${found.map(({ place }) => place).join(', ')}.`,
  );
}

/** Makes text stand for itself in an argument that tmux expands as a format. */
export function escapeFormat(text: string): string {
  return text.replace(/#+(\[?)/g, (hashes, bracket) => (bracket ? hashes : hashes + hashes));
}

/** tmux takes a semicolon at the end of an argument as the end of the command. */
function keepSemicolon(argument: string): string {
  return argument.replace(/;$/, '\\;');
}
