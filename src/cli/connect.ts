import type { HttpOptions } from '../client/http.ts';
import { findDaemon, startDaemon } from '../daemon/lifecycle.ts';
import { stateFolder } from '../state/paths.ts';
import { TokenStore } from '../state/token.ts';
import { resolvePane } from '../tmux/run.ts';

/** How to reach the daemon, which is started if it is not running. */
export async function connect(socket: string): Promise<Required<Pick<HttpOptions, 'url' | 'token'>>> {
  const { url } = (await findDaemon(socket)) ?? (await startDaemon(socket));
  return { url, token: await new TokenStore(stateFolder(socket)).get() };
}

/** A pane id is taken as it is, since the daemon also knows panes that have closed. */
export async function paneIdOf(socket: string, target: string | undefined): Promise<string> {
  return target !== undefined && /^%\d+$/.test(target) ? target : resolvePane(socket, target);
}
