import { setTimeout as delay } from 'node:timers/promises';
import { Api } from '../../client/api.ts';
import { hasStatus } from '../../client/http.ts';
import { findDaemon, TOKEN_CHANGED } from '../../daemon/lifecycle.ts';
import { stateFolder } from '../../state/paths.ts';
import { TokenStore } from '../../state/token.ts';
import { defineCommand } from '../command.ts';
import { print } from '../output.ts';

const ATTEMPTS = 100;

export default defineCommand({
  options: { rotate: { type: 'boolean', help: 'Make a new token, and sign every browser out' } },
  examples: [
    'curl -H "Authorization: Bearer $(panelog token)" http://127.0.0.1:7413/api/state',
    'panelog token --rotate',
  ],
  async run({ socket, options }) {
    const tokens = new TokenStore(stateFolder(socket));
    const token = await (options.rotate ? tokens.rotate() : tokens.get());
    if (options.rotate) await handOver(socket, token);
    print(token);
  },
});

/** Returns only once the old token has stopped working. */
async function handOver(socket: string, token: string): Promise<void> {
  const daemon = await findDaemon(socket);
  if (!daemon) return;
  process.kill(daemon.pid, TOKEN_CHANGED);
  const api = new Api({ url: daemon.url, token });
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const isRefused = await api.state(AbortSignal.timeout(5000)).then(
      () => false,
      (error) => hasStatus(error, 401) || Promise.reject(error),
    );
    if (!isRefused) return;
    await delay(20);
  }
  throw new Error('The daemon still takes the old token. Run "panelog stop" and "panelog start".');
}
