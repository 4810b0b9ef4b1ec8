import { Api } from '../client/api.ts';
import type { DaemonAccess } from '../client/follow-pane.ts';
import type { HttpOptions } from '../client/http.ts';
import { findDaemon, startDaemon } from '../daemon/lifecycle.ts';
import { runFile } from '../daemon/run-file.ts';
import { lightFetch } from '../popup/light-fetch.ts';
import { processBirth } from '../process/vitals.ts';
import { stateFolder } from '../state/paths.ts';
import { TokenStore } from '../state/token.ts';
import { resolvePane } from '../tmux/run.ts';
import { UsageError } from './command.ts';

/** Long enough for whoever stopped the daemon to start it again. */
const RESTART_AFTER_MS = 3000;

/** How to reach the daemon, which is started if it is not running. */
export async function connect(socket: string): Promise<Required<Pick<HttpOptions, 'url' | 'token'>>> {
  const { url } = (await findDaemon(socket)) ?? (await startDaemon(socket));
  return { url, token: await new TokenStore(stateFolder(socket)).get() };
}

/** Like `connect`, for a client that outlasts the daemon. With `mayRestart` it starts one that stays away. */
export async function lastingAccess(
  socket: string,
  { mayRestart = true, isBackground = true } = {},
): Promise<DaemonAccess & { http: HttpOptions }> {
  const http: HttpOptions = { ...(await connect(socket)), fetch: lightFetch, isBackground };
  const server = (await runFile(stateFolder(socket)).read())?.server.pid;
  const birth = server && processBirth(server);
  return {
    api: new Api(http),
    http,
    async reconnect(absentMs) {
      if (server && processBirth(server) !== birth) return 'gone';
      const mayConnect = (await findDaemon(socket)) !== null || (mayRestart && absentMs >= RESTART_AFTER_MS);
      if (mayConnect) Object.assign(http, await connect(socket));
      return mayConnect ? 'found' : 'absent';
    },
  };
}

/** A pane id is taken as it is, since the daemon also knows panes that have closed. */
export async function paneIdOf(socket: string, target: string | undefined): Promise<string> {
  if (target?.trim() === '') throw new UsageError('PANE is empty. Is a variable unset?');
  return target !== undefined && /^%\d+$/.test(target) ? target : resolvePane(socket, target);
}
