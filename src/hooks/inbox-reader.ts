import { type FSWatcher, mkdirSync, watch } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as v from 'valibot';
import { messageOf } from '../protocol/refusal.ts';
import { type AgentName, isAgentName } from '../protocol/types.ts';
import { StateFile } from '../state/state-file.ts';
import { Queue } from '../util/queue.ts';
import { listInbox } from './inbox.ts';
import { CALL_VERSION, type HookCall, LIFECYCLE_TYPES } from './types.ts';

/** Covers a wake-up that the system dropped, and retries what could not be stored. */
const SWEEP_MS = 3000;
/** For when the system has no file watch to give. */
const POLL_MS = 100;
const ABANDONED_MS = 60_000;

const callSchema = v.object({
  id: v.pipe(v.string(), v.regex(/^[\w-]+$/)),
  ts: v.number(),
  server_pid: v.number(),
  pane_id: v.pipe(v.string(), v.regex(/^%\d+$/)),
  agent: v.nullable(v.custom<AgentName>(isAgentName)),
  pid: v.optional(v.number()),
  ancestors: v.array(v.number()),
  digest: v.string(),
  type: v.picklist(LIFECYCLE_TYPES),
  subagent: v.boolean(),
  session: v.optional(v.object({ id: v.string(), path: v.optional(v.string()) })),
  event: v.optional(
    v.object({
      text: v.string(),
      reason: v.optional(v.string()),
      tool: v.optional(v.object({ id: v.string(), name: v.string(), failed: v.boolean() })),
    }),
  ),
  prompt: v.optional(v.object({ id: v.string(), text: v.string() })),
});

/** Takes one pane's calls, oldest first. If it throws, or the daemon dies meanwhile, they come again. */
type Receiver = (paneId: string, calls: HookCall[]) => Promise<void>;

/** The daemon's end of the inbox. A call's file is removed only after the call has been dealt with. */
export class InboxReader {
  readonly #sweeps = new Queue();
  #watcher: FSWatcher | null = null;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly folder: string,
    private readonly receive: Receiver,
    private readonly logError: (message: string) => void,
  ) {}

  /** Deals with every call posted so far, and with later ones as they come. */
  drain(): Promise<void> {
    return this.#sweeps.share(() => this.#sweep());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.drain();
    clearTimeout(this.#timer);
    this.#unwatch();
  }

  async #sweep(): Promise<void> {
    if (this.#isClosed) return;
    clearTimeout(this.#timer);
    try {
      if (mkdirSync(this.folder, { recursive: true, mode: 0o700 })) this.#unwatch();
      this.#watcher ??= this.#watch();
      for (const [paneId, calls] of await this.#readByPane()) await this.#deliver(paneId, calls);
    } catch (error) {
      this.logError(`Cannot read the hook inbox: ${messageOf(error)}`);
    }
    this.#timer = setTimeout(() => this.drain(), this.#watcher ? SWEEP_MS : POLL_MS);
  }

  #watch(): FSWatcher | null {
    try {
      const watcher = watch(this.folder, (_, name) => {
        // The folder itself has gone. To make it again before the next sweep would fail an `rm -r` of the state folder.
        if (name === basename(this.folder)) this.#unwatch();
        else if (!name?.endsWith('.tmp')) this.drain();
      });
      return watcher.on('error', () => this.#unwatch());
    } catch {
      return null;
    }
  }

  #unwatch(): void {
    this.#watcher?.close();
    this.#watcher = null;
  }

  /** For each pane, its calls by the path of their file. */
  async #readByPane(): Promise<Map<string, Map<string, HookCall>>> {
    const panes = new Map<string, Map<string, HookCall>>();
    for (const { name, ts, isComplete } of listInbox(this.folder)) {
      const path = join(this.folder, name);
      if (!isComplete && Date.now() - ts > ABANDONED_MS) await rm(path, { force: true });
      const call = isComplete && (await this.#read(path));
      if (call) panes.set(call.pane_id, (panes.get(call.pane_id) ?? new Map()).set(path, call));
    }
    return panes;
  }

  /** A call in a newer format stays for the newer daemon that will follow. */
  async #read(path: string): Promise<HookCall | null> {
    const stored = await new StateFile<HookCall>(path, CALL_VERSION, callSchema).inspect();
    if (stored.status === 'corrupt') {
      this.logError(`Dropped the damaged hook call ${basename(path)}.`);
      await rm(path, { force: true });
    }
    return stored.status === 'ok' ? stored.value : null;
  }

  async #deliver(paneId: string, calls: Map<string, HookCall>): Promise<void> {
    try {
      await this.receive(paneId, [...calls.values()]);
      for (const path of calls.keys()) await rm(path, { force: true });
    } catch (error) {
      this.logError(`Cannot store the hook calls of pane ${paneId}: ${messageOf(error)}`);
    }
  }
}
