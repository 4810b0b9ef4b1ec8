import { spawn } from 'node:child_process';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isStopped, processBirth } from '../process/vitals.ts';
import { lockHolder } from '../state/daemon-lock.ts';
import { CLI_BUNDLE } from '../state/install-paths.ts';
import { lastingNode } from '../state/launcher.ts';
import { stateFolder, stateRoot } from '../state/paths.ts';
import { describeServer } from '../tmux/describe-server.ts';
import { isSameServer } from '../tmux/listing.ts';
import { assertMayConnect } from '../tmux/run.ts';
import { SMALL_MALLOC } from './memory.ts';
import { currentBuild, type DaemonRun, runFile } from './run-file.ts';

export const DAEMON_LOG = 'daemon.log';
/** Tells the daemon to read its token again. */
export const TOKEN_CHANGED = 'SIGUSR2';

const START_PATIENCE_MS = 30_000;
const STOP_PATIENCE_MS = 17_000;
const ANSWER_PATIENCE_MS = 5000;
const CHECK_MS = 15;

export class AlreadyRunning extends Error {
  override message = 'The daemon of this tmux server is already running.';
}

/** What a daemon tells the `start` that spawned it, when it cannot come up. */
export interface StartFailure {
  error: string;
}

/** The daemon of a socket, if it is up and listening. */
export async function findDaemon(socket: string): Promise<DaemonRun | null> {
  const folder = stateFolder(socket);
  const run = await runFile(folder).read();
  return run && run.pid === lockHolder(folder) ? run : null;
}

/** Resolves once a daemon of this build, for this server and its options, is listening. */
export async function startDaemon(socket: string): Promise<DaemonRun> {
  const running = await findDaemon(socket);
  if (running && (await isCurrent(running, socket)) && (await answers(running))) return running;
  const last = await runFile(stateFolder(socket)).read();
  if (!last || !isStopped(last.server.pid)) await assertMayConnect(socket);
  if (running) await endProcess(running.pid);

  let attempt: Attempt | null = null;
  for (const deadline = performance.now() + START_PATIENCE_MS; performance.now() < deadline; await delay(CHECK_MS)) {
    const run = await findDaemon(socket);
    if (run) return run;
    if (attempt?.failure) throw new Error(attempt.failure);
    // Whoever holds the lock may be a rival that is starting, or the last daemon on its way out.
    if ((!attempt || attempt.hasEnded) && lockHolder(stateFolder(socket)) === null) attempt = spawnDaemon(socket);
  }
  throw new Error(`The daemon did not start. See ${join(stateFolder(socket), DAEMON_LOG)}.`);
}

/** False if there was none. */
export async function stopDaemon(socket: string): Promise<boolean> {
  const pid = lockHolder(stateFolder(socket));
  if (pid !== null) await endProcess(pid);
  return pid !== null;
}

async function isCurrent({ build, server, asked }: DaemonRun, socket: string): Promise<boolean> {
  const listing = isStopped(server.pid) ? null : await describeServer(socket).catch(() => null);
  if (!listing) return processBirth(server.pid) !== null;
  const { host, port } = listing.settings;
  return build === currentBuild() && isSameServer(server, listing.server) && host === asked.host && port === asked.port;
}

function answers({ url }: DaemonRun): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = request(url, { method: 'HEAD', agent: false, signal: AbortSignal.timeout(ANSWER_PATIENCE_MS) });
    probe
      .on('response', () => resolve(true))
      .on('error', () => resolve(false))
      .end();
  });
}

interface Attempt {
  failure: string | null;
  hasEnded: boolean;
}

function spawnDaemon(socket: string): Attempt {
  const attempt: Attempt = { failure: null, hasEnded: false };
  const child = spawn(lastingNode(), [CLI_BUNDLE, '-S', socket, 'serve'], {
    cwd: '/',
    env: { ...SMALL_MALLOC, ...process.env, PANELOG_STATE_DIR: stateRoot(), TMUX_PANE: undefined },
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  child.on('message', ({ error }: StartFailure) => {
    attempt.failure = error;
  });
  child.on('close', (code, signal) => {
    attempt.hasEnded = true;
    if (code !== 0) attempt.failure ??= `The daemon ended (${signal ?? code}) as it started.`;
  });
  child.unref();
  child.channel?.unref();
  return attempt;
}

async function endProcess(pid: number): Promise<void> {
  const birth = processBirth(pid);
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    try {
      process.kill(pid, signal);
      process.kill(pid, 'SIGCONT');
    } catch {
      return;
    }
    for (const deadline = performance.now() + STOP_PATIENCE_MS; performance.now() < deadline; await delay(CHECK_MS)) {
      if (birth === null || processBirth(pid) !== birth) return;
    }
  }
  throw new Error(`The daemon (pid ${pid}) will not stop.`);
}
