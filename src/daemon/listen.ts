import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../protocol/refusal.ts';
import { DEFAULT_PORT } from '../tmux/settings.ts';
import type { DaemonRun } from './run-file.ts';

const WILDCARDS: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** A port that was asked for by number is taken or it is an error. Otherwise the last run's comes first. */
export async function listen(
  http: Server,
  asked: DaemonRun['asked'],
  last: DaemonRun | null,
): Promise<Pick<DaemonRun, 'url' | 'port'>> {
  const remembered = last && last.asked.port === asked.port ? [last.port] : [];
  const candidates = asked.port ? [asked.port] : [...remembered, ...(asked.port === null ? [DEFAULT_PORT] : []), 0];

  let failure: unknown;
  for (const candidate of candidates) {
    try {
      await once(http.listen(candidate, asked.host), 'listening');
      const { address, port } = http.address() as AddressInfo;
      const host = WILDCARDS[address] ?? address;
      return { port, url: `http://${host.includes(':') ? `[${host}]` : host}:${port}/` };
    } catch (error) {
      failure = error;
    }
  }
  if ((failure as NodeJS.ErrnoException).code === 'EADDRINUSE') {
    throw new Error(`Port ${asked.port} is in use. Set @panelog-port to another, or to 0 for any free port.`);
  }
  throw new Error(`Cannot listen where @panelog-host and @panelog-port say: ${messageOf(failure)}`);
}
