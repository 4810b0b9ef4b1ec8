import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../protocol/refusal.ts';
import { DIST } from '../state/install-paths.ts';
import type { LogChanges } from './changes.ts';
import type { ForgetScope } from './erase.ts';
import { ArchiveFault } from './faults.ts';
import type { Archive, ArchiveOperation, ArgumentsOf, ResultOf } from './operations.ts';
import type { ThreadMessage, ThreadRequest } from './thread-messages.ts';

/** By default the young generation alone may take 48 MB. */
const HEAP = { maxYoungGenerationSizeMb: 2 };

interface Asker {
  resolve(result: never): void;
  reject(error: Error): void;
}

/** An archive in a worker thread, so that no disk or query holds up the panes. Requests begin in the order given. */
export class ArchiveThread implements Archive {
  readonly #askers = new Map<number, Asker>();
  #worker: Worker | null = null;
  #lastId = 0;

  constructor(
    private readonly path: string,
    private readonly onSetAside: (path: string) => void,
  ) {}

  ask<Name extends ArchiveOperation>(name: Name, ...values: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
    const id = ++this.#lastId;
    const signal = (values as unknown[]).find((value) => value instanceof AbortSignal);
    signal?.addEventListener('abort', () => this.#worker?.postMessage({ id, type: 'abort' }), { once: true });
    const cloneable = values.filter((value) => !(value instanceof AbortSignal));
    return this.#send({ id, type: 'ask', name, values: cloneable, hasSignal: signal !== undefined });
  }

  write(logs: LogChanges[]): Promise<void> {
    return this.#send({ id: ++this.#lastId, type: 'write', logs });
  }

  forget(scope: ForgetScope): Promise<number> {
    return this.#send({ id: ++this.#lastId, type: 'forget', scope });
  }

  #send<Result>(request: ThreadRequest): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#worker ??= this.#start();
      this.#askers.set(request.id, { resolve, reject });
      this.#worker.postMessage(request);
    });
  }

  #start(): Worker {
    const worker = new Worker(join(DIST, 'archive-thread.cjs'), { workerData: this.path, resourceLimits: HEAP });
    worker.on('message', (message: ThreadMessage) => this.#receive(message));
    // The next request starts another.
    worker.on('error', (error) => {
      this.#worker = null;
      for (const { reject } of this.#askers.values()) reject(new ArchiveFault('other', error));
      this.#askers.clear();
    });
    return worker;
  }

  #receive(message: ThreadMessage): void {
    if (message.type === 'set aside') {
      this.onSetAside(message.path);
      return;
    }
    const asker = this.#askers.get(message.id);
    this.#askers.delete(message.id);
    if (message.type === 'result') asker?.resolve(message.result as never);
    else if (message.type === 'fault') asker?.reject(new ArchiveFault(message.kind, message.detail));
    else asker?.reject(new Refusal(message.status, message.code, message.message));
  }
}
