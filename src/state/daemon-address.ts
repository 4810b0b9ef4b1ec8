import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from './paths.ts';

export const ADDRESS_FILE = 'daemon.json';
export const TOKEN_FILE = 'token.json';

interface DaemonAddress {
  pid: number;
  /** Ends with a slash. */
  url: string;
  token: string;
}

/** Where the daemon of a socket last listened; it may have died since. Plain reads keep the popup's bundle small. */
export function readDaemonAddress(socket: string, env: NodeJS.ProcessEnv = process.env): DaemonAddress | null {
  const read = (name: string) => JSON.parse(readFileSync(join(stateFolder(socket, env), name), 'utf8'));
  try {
    const { pid, url } = read(ADDRESS_FILE);
    process.kill(pid, 0);
    return { pid, url, token: read(TOKEN_FILE).token };
  } catch {
    return null;
  }
}
