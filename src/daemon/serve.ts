import type { Server } from 'node:http';
import { join } from 'node:path';
import { createAdaptorServer } from '@hono/node-server';
import { PaneStore } from '../log/pane-store.ts';
import { AgentPanes } from '../pane/agent/panes.ts';
import { isStopped } from '../process/vitals.ts';
import { messageOf } from '../protocol/refusal.ts';
import { Access } from '../server/access.ts';
import { createApp } from '../server/app.ts';
import { paneRoutes } from '../server/routes/panes.ts';
import { streamRoutes } from '../server/routes/stream.ts';
import { CappedLog } from '../state/capped-log.ts';
import { keepsLock, takeLock } from '../state/daemon-lock.ts';
import { DIST } from '../state/install-paths.ts';
import { socketName, stateFolder as stateFolderOf } from '../state/paths.ts';
import { TokenStore } from '../state/token.ts';
import { announce } from '../tmux/announce.ts';
import { TmuxReader } from '../tmux/reader.ts';
import { DEFAULT_PORT } from '../tmux/settings.ts';
import { TIMED_OUT, within } from '../util/deadline.ts';
import { realSystem } from '../watch/real-system.ts';
import { Watcher } from '../watch/watcher.ts';
import { createArchiver } from './archiving.ts';
import type { Attachment, Daemon } from './feature.ts';
import { catchUp } from './features/catch-up.ts';
import { control } from './features/control.ts';
import { conversations } from './features/conversations.ts';
import { editor } from './features/editor.ts';
import { history } from './features/history.ts';
import { hooks } from './features/hooks.ts';
import { notifications } from './features/notifications.ts';
import { AlreadyRunning, DAEMON_LOG, TOKEN_CHANGED } from './lifecycle.ts';
import { listen } from './listen.ts';
import { keepHeapSmall } from './memory.ts';
import { currentBuild, type DaemonRun, runFile } from './run-file.ts';

const FEATURES = [hooks, conversations, editor, control, catchUp, notifications, history];
const TMUX_PATIENCE_MS = 10_000;
/** The archive may have megabytes still to write. `panelog stop` waits a little longer than this. */
const STOP_PATIENCE_MS = 15_000;
/** Each request checks too. Waking for this is a good part of what an idle daemon costs. */
const LOCK_CHECK_MS = 5000;

/** Makes this process the daemon of a tmux server, and gives its URL. It runs until that server or a signal ends it. */
export async function serve(socket: string): Promise<string> {
  keepHeapSmall();
  const stateFolder = stateFolderOf(socket);
  const build = currentBuild();
  const last = await runFile(stateFolder).read();
  const tmux = new TmuxReader(socket);
  const { server, asked, isAnswering } = await identifyServer(tmux, socket, last);
  if (!takeLockIn(stateFolder)) throw new AlreadyRunning();

  const log = new CappedLog(join(stateFolder, DAEMON_LOG));
  const onError = (error: unknown): void => log.write(error instanceof Error ? String(error.stack) : String(error));
  const store = new PaneStore();
  const agents = new AgentPanes();
  const archiver = await createArchiver(stateFolder, server, (message) => report({ socket, log }, message));
  const watcher = new Watcher({ system: realSystem(tmux, server, stateFolder), store, agents, archiver, onError });
  const daemon: Daemon = { socket, server, stateFolder, store, watcher, agents, archiver, log, onError };
  const attachments = FEATURES.map((feature) => feature(daemon));
  endWithServerOrSignal(daemon, attachments);

  const routes = attachments.flatMap((attachment) => attachment.routes ?? []);
  const access = await followToken(daemon);
  const app = createApp({
    access,
    onError,
    pageFolder: join(DIST, 'web'),
    routes: [paneRoutes(store, watcher), streamRoutes(store, access), ...routes],
  });
  const http = createAdaptorServer({ fetch: app.fetch }) as Server;
  endWithLock(stateFolder, http);
  // Longer than the idle time of the usual proxies, which would otherwise reuse a connection as it closes.
  http.keepAliveTimeout = 95_000;

  watcher.on('settings', ({ problems }) => {
    for (const problem of problems) report(daemon, problem);
  });
  watcher.on('problem', (problem) => report(daemon, problem));
  store.setStale(!isAnswering);
  const started = watcher.start().then(() => Promise.all(attachments.map((attachment) => attachment.start?.())));
  await within(isAnswering ? TMUX_PATIENCE_MS : 0, started.catch(onError));

  const { url, port } = await listen(http, asked, last);
  await runFile(stateFolder).write({ pid: process.pid, url, port, server, asked, build });
  log.write(`Listening on ${url} for ${socket}.`);
  if (port !== (last?.port ?? (asked.port === null ? DEFAULT_PORT : port))) report(daemon, `now at ${url}`);
  return url;
}

/** A server that is stopped says nothing, but if it is the last run's, clients can at least be told so. */
async function identifyServer(tmux: TmuxReader, socket: string, last: DaemonRun | null) {
  if (last && isStopped(last.server.pid)) return { server: last.server, asked: last.asked, isAnswering: false };
  const listing = await within(TMUX_PATIENCE_MS, tmux.list());
  if (listing === null) throw new Error(`No tmux server is running at ${socket}.`);
  if (listing === TIMED_OUT) throw new Error(`The tmux server at ${socket} does not answer.`);
  const { host, port } = listing.settings;
  return { server: listing.server, asked: { host, port }, isAnswering: true };
}

function takeLockIn(stateFolder: string): boolean {
  try {
    return takeLock(stateFolder);
  } catch (error) {
    throw new Error(`Cannot write to the state folder (set PANELOG_STATE_DIR to move it): ${messageOf(error)}`);
  }
}

async function followToken({ socket, stateFolder, onError }: Daemon): Promise<Access> {
  const tokens = new TokenStore(stateFolder);
  const access = new Access(await tokens.get(), `panelog-${socketName(socket)}`);
  onSignal(TOKEN_CHANGED, () => tokens.get().then((token) => access.setToken(token), onError));
  return access;
}

function endWithServerOrSignal({ watcher, log, onError }: Daemon, attachments: Attachment[]): void {
  let isEnding = false;
  const end = async (reason: string, exitCode = 0): Promise<void> => {
    if (isEnding) return;
    isEnding = true;
    log.write(`Stopping: ${reason}.`);
    const stopped = Promise.allSettled(attachments.map(async (attachment) => attachment.stop?.())).then(() =>
      watcher.stop(),
    );
    await within(STOP_PATIENCE_MS, stopped.catch(onError));
    process.exit(exitCode);
  };

  watcher.on('gone', () => end('the tmux server has ended'));
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) onSignal(signal, () => end(signal));
  process.on('unhandledRejection', onError);
  process.on('uncaughtException', (error) => {
    onError(error);
    void end('an internal error', 1);
  });
}

/**
 * Without its lock a daemon cannot be found, stopped or given a new token, and another may take its place. It ends at
 * once, since all that it would save on the way out is no longer its to write.
 */
function endWithLock(stateFolder: string, http: Server): void {
  const check = (): void => {
    if (!keepsLock(stateFolder)) process.exit(1);
  };
  setInterval(check, LOCK_CHECK_MS).unref();
  http.prependListener('request', check);
}

/** The listeners that `atomically` has added take any signal for the end, and delete the files being written. */
function onSignal(signal: string, handle: () => void): void {
  process.removeAllListeners(signal).on(signal, handle);
}

function report({ socket, log }: Pick<Daemon, 'socket' | 'log'>, message: string): void {
  log.write(message);
  announce(socket, message).catch(() => {});
}
