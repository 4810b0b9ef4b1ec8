import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { hashText } from '../text/text.ts';

export function stateRoot(env: NodeJS.ProcessEnv = process.env): string {
  if (env.PANELOG_STATE_DIR) return resolve(env.PANELOG_STATE_DIR);
  return join(env.XDG_STATE_HOME || join(env.HOME || homedir(), '.local/state'), 'panelog');
}

/** The folder for everything about one tmux socket. It outlives the servers that come and go on that socket. */
export function stateFolder(socket: string, env: NodeJS.ProcessEnv = process.env): string {
  return join(stateRoot(env), socketName(socket));
}

/** Where the shell integration leaves its reports. */
export function shellReportsFolder(folder: string): string {
  return join(folder, 'shell');
}

export function shellReportsPath(folder: string, serverPid: number, paneId: string): string {
  return join(shellReportsFolder(folder), `${serverPid}-${paneId.slice(1)}`);
}

export function launcherPath(): string {
  return join(stateRoot(), 'bin/panelog');
}

/** A name for a socket that is safe in a path and in a cookie. */
export function socketName(socket: string): string {
  const name = basename(socket).replace(/[^\w-]/g, '_');
  return `${name.slice(0, 32)}-${hashText(socket)}`;
}

/** The socket that tmux itself would choose, given `-S`, `-L` and the environment. */
export function resolveSocket(choice: { path?: string; name?: string }, env: NodeJS.ProcessEnv = process.env): string {
  const inherited = choice.name ? undefined : env.TMUX?.replace(/,\d+,-?\d+$/, '');
  const folder = join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`);
  return canonical(resolve(choice.path || inherited || join(folder, choice.name ?? 'default')));
}

/** Resolves symbolic links in as much of a path as exists, so that one socket has one name. */
function canonical(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return join(canonical(dirname(path)), basename(path));
  }
}
