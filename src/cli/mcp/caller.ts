/** Agents start an MCP server with few of their own variables, often without $TMUX. The processes above it still have them. */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf } from '../../process/ancestors.ts';
import { processes } from '../../process/system.ts';
import { lockHolder } from '../../state/daemon-lock.ts';
import { resolveSocket, stateFolder, stateRoot } from '../../state/paths.ts';
import { runTmux } from '../../tmux/run.ts';
import { attempt } from '../../util/attempt.ts';

/** What says which tmux server and which state folder are meant. */
const PLACE_VARIABLES = ['TMUX', 'TMUX_TMPDIR', 'PANELOG_STATE_DIR', 'XDG_STATE_HOME'];

/** The server that was named, or that the agent runs in; else the default one, or the only one that has a daemon. */
export async function callersSocket(named: string | undefined): Promise<string> {
  if (!process.env.TMUX) await inheritPlace(named);
  const socket = named ?? resolveSocket({});
  if (named || process.env.TMUX || lockHolder(stateFolder(socket)) !== null) return socket;
  const [only, ...others] = await socketsWithDaemons();
  return only && others.length === 0 && !(await hasServer(socket)) ? only : socket;
}

/** The pane that this process runs under, or else the one that its environment names. */
export async function callersPane(socket: string): Promise<string | undefined> {
  const pids = [process.pid, ...ancestorsOf(process.pid, 0)];
  const panes = await runTmux(socket, [['list-panes', '-a', '-F', '#{pane_id} #{pane_pid}']]).catch(() => '');
  const above = panes.split('\n').find((row) => pids.includes(Number(row.split(' ')[1])));
  return above?.split(' ')[0] ?? (process.env.TMUX && socket === resolveSocket({}) ? process.env.TMUX_PANE : undefined);
}

/** From the nearest process above that runs in tmux. With a named server only the agent itself can have a say. */
async function inheritPlace(named: string | undefined): Promise<void> {
  for (const pid of ancestorsOf(process.pid, 0).slice(0, named ? 1 : undefined)) {
    const environment = await processes.environment(pid);
    const variable = (name: string) =>
      environment.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1);
    if (!variable('TMUX')) continue;

    const socket = resolveSocket({}, { TMUX: variable('TMUX') });
    if (!existsSync(socket) || socket !== (named ?? socket)) return;
    for (const name of PLACE_VARIABLES) if (variable(name)) process.env[name] ||= variable(name);
    return;
  }
}

/** A daemon is started as `cli.js -S SOCKET serve`. */
async function socketsWithDaemons(): Promise<string[]> {
  const folders = (attempt(() => readdirSync(stateRoot())) ?? []).map((name) => join(stateRoot(), name));
  const sockets = folders.map(async (folder) => {
    const pid = attempt(() => lockHolder(folder));
    const socket = pid ? / -S (.+) serve$/.exec((await processes.argv(pid)).join(' '))?.[1] : undefined;
    return socket && stateFolder(socket) === folder ? [socket] : [];
  });
  return (await Promise.all(sockets)).flat();
}

async function hasServer(socket: string): Promise<boolean> {
  return existsSync(socket) && (await runTmux(socket, [['has-session']]).catch(() => null)) !== null;
}
