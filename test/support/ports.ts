import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { until } from './sandbox.ts';

/** Below the ports that Linux and macOS hand to a server that asks for any, as those of other tests do. */
const UNASSIGNED = [20_000, 32_000];

/** A port on loopback that nothing listens on, nor will by chance. */
export function closedPort() {
  return until(async () => {
    const port = randomInt(...UNASSIGNED);
    const server = createServer().listen(port, '127.0.0.1');
    await once(server, 'listening');
    await once(server.close(), 'close');
    return port;
  });
}
