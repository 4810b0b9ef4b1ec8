import type { MessagePort } from 'node:worker_threads';
import { messageOf } from '../protocol/refusal.ts';
import { ArchiveFault, asRefusal } from './faults.ts';
import { LocalArchive } from './local-archive.ts';
import type { ThreadMessage, ThreadRequest } from './thread-messages.ts';

/** What libsql and zlib leave behind waits for a full collection, which V8 puts off until it is 5 MB more. */
const COLLECT_EVERY = 16;

/** The worker's side of an `ArchiveThread`. */
export function serveArchive(port: MessagePort, path: string): void {
  const send = (message: ThreadMessage): void => port.postMessage(message);
  const archive = new LocalArchive(path, (aside) => send({ type: 'set aside', path: aside }));
  const underWay = new Map<number, AbortController>();

  port.on('message', async (request: ThreadRequest) => {
    const { id } = request;
    if (request.type === 'abort') return underWay.get(id)?.abort();
    const controller = new AbortController();
    underWay.set(id, controller);
    try {
      send({ type: 'result', id, result: await perform(archive, request, controller.signal) });
    } catch (error) {
      send(failure(id, error));
    } finally {
      underWay.delete(id);
      if (id % COLLECT_EVERY === 0) globalThis.gc?.();
    }
  });
}

function perform(archive: LocalArchive, request: Exclude<ThreadRequest, { type: 'abort' }>, signal: AbortSignal) {
  if (request.type === 'write') return archive.write(request.logs);
  if (request.type === 'forget') return archive.forget(request.scope);
  return Reflect.apply(archive.ask, archive, [request.name, ...request.values, ...(request.hasSignal ? [signal] : [])]);
}

function failure(id: number, error: unknown): ThreadMessage {
  const refusal = asRefusal(error);
  if (refusal instanceof ArchiveFault)
    return { type: 'fault', id, kind: refusal.kind, detail: messageOf(refusal.detail) };
  return { type: 'refusal', id, status: refusal.status, code: refusal.code, message: refusal.message };
}
