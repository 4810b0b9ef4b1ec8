import { type HttpCall, requestJson } from '../client/http.ts';
import { readDaemonAddress } from '../state/daemon-address.ts';

/** For commands that work without a daemon. Null if none runs, or if it is slow. */
export async function askDaemon<Answer>(
  socket: string,
  path: string,
  { patienceMs, body }: { patienceMs: number } & Pick<HttpCall, 'body'>,
): Promise<Answer | null> {
  const daemon = readDaemonAddress(socket);
  const call = { body, signal: AbortSignal.timeout(patienceMs) };
  return daemon && requestJson<Answer>(daemon, path, call).catch(() => null);
}
