import { isDeepStrictEqual } from 'node:util';
import { writeFileSync } from 'atomically';
import { messageOf } from '../protocol/refusal.ts';
import { inboxFolder } from './inbox.ts';
import { InboxReader } from './inbox-reader.ts';
import { applyMutes, MUTES_VERSION, type Mutes, mutesPath, readMutes } from './mutes.ts';
import { PaneFiles, type Server } from './pane-files.ts';
import { PaneHookStore } from './pane-hook-store.ts';
import type { PromptHistory } from './prompt-history.ts';
import type { HookCall, LifecycleEvent, SeenPrompt, SessionRecord } from './types.ts';

const PRUNE_EVERY_MS = 3600_000;
const KEEP_GONE_MS = 7 * 24 * 3600_000;

/** What the service needs of the daemon. */
export interface HookHost {
  stateFolder: string;
  server: Server;
  /** Brings the answers below up to date with tmux. */
  catchUp(): Promise<void>;
  recordsPrompts(): boolean;
  hiddenPanes(): string[];
  /** Whether a pane is open, or closed but still readable. */
  hasPane(paneId: string): boolean;
  forgottenAt(paneId: string): number | null;
  onSession(paneId: string, record: SessionRecord): void;
  /** `historical` is set for a call that waited for the daemon to start. */
  onEvent(paneId: string, event: LifecycleEvent, historical: boolean): void;
  logError(message: string): void;
}

/** The daemon's side of hooks. It alone writes session records and prompt histories. */
export class HookService {
  readonly #files: PaneFiles;
  readonly #inbox: InboxReader;
  readonly #stores = new Map<string, PaneHookStore>();
  readonly #startedAt = Date.now();
  #mutes: Mutes | null;
  #pruning: NodeJS.Timeout | undefined;

  constructor(private readonly host: HookHost) {
    this.#files = new PaneFiles(host.stateFolder, host.server);
    this.#inbox = new InboxReader(inboxFolder(host.stateFolder), (...batch) => this.#receive(...batch), host.logError);
    this.#mutes = readMutes(host.stateFolder);
  }

  async start(): Promise<void> {
    await this.host.catchUp();
    await this.#prune();
    for (const paneId of await this.#files.paneIds()) await this.#restore(paneId);
    await this.#inbox.drain();
    this.#pruning = setInterval(() => this.#prune(), PRUNE_EVERY_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.#pruning);
    await this.#inbox.close();
    for (const store of this.#stores.values()) await store.queue.run(async () => {});
  }

  /** A pane's history, once every prompt reported so far is in it. */
  async historyOf(paneId: string): Promise<PromptHistory> {
    await this.#inbox.drain();
    const store = this.#storeOf(paneId);
    return store.queue.run(async () => store.history);
  }

  /** Takes the prompts that a pane's transcript or screen shows. */
  notePrompts(paneId: string, sightings: SeenPrompt[]): Promise<void> {
    return this.#attempt(paneId, async (store) => {
      await this.host.catchUp();
      await this.#recordPrompts(paneId, store, sightings);
    });
  }

  /** Says whether anything was stored. */
  forget(paneId: string): Promise<boolean> {
    const store = this.#storeOf(paneId);
    return store.queue.run(async () => {
      const isStored = (await this.#files.paneIds()).includes(paneId);
      await store.forget();
      return isStored;
    });
  }

  /** Also wipes the panes that are long gone, and those of earlier servers. */
  async forgetAll(): Promise<void> {
    await Promise.all([...this.#stores.keys()].map((paneId) => this.forget(paneId)));
    await this.#files.prune((paneId) => this.host.hasPane(paneId), Number.POSITIVE_INFINITY);
  }

  /** Leaves word for the hook of what it must not write. */
  publishMutes(): void {
    const before = this.#mutes;
    const recording = this.host.recordsPrompts();
    this.#mutes = {
      server_pid: this.host.server.pid,
      hidden_panes: this.host.hiddenPanes(),
      record_prompts: recording,
      recording_since: recording && before?.record_prompts === false ? Date.now() : (before?.recording_since ?? 0),
    };
    if (isDeepStrictEqual(this.#mutes, before)) return;

    try {
      const json = JSON.stringify({ v: MUTES_VERSION, ...this.#mutes });
      writeFileSync(mutesPath(this.host.stateFolder), `${json}\n`, { mode: 0o600, timeout: 0 });
    } catch (error) {
      this.host.logError(`Cannot tell the hook of changed options: ${messageOf(error)}`);
    }
  }

  #restore(paneId: string): Promise<void> {
    return this.#attempt(paneId, async (store) => {
      const status = await store.load();
      if (status === 'corrupt' || status === 'newer') {
        this.host.logError(`The session record of pane ${paneId} is ${status}. The next hook call will replace it.`);
      }
      if (store.record) this.host.onSession(paneId, store.record);
    });
  }

  async #receive(paneId: string, calls: HookCall[]): Promise<void> {
    const store = this.#storeOf(paneId);
    await store.queue.run(async () => {
      await this.host.catchUp();
      const allowed = calls
        .filter((call) => this.#isCurrent(call))
        .flatMap((call) => applyMutes(call, this.#mutes) ?? []);
      const own = await store.follow(allowed);
      if (store.record && own.length > 0) this.host.onSession(paneId, store.record);
      for (const call of own) this.#announce(store, call);
      const sightings = own.flatMap(({ ts, prompt }) => (prompt ? [{ source: 'hook' as const, ts, ...prompt }] : []));
      await this.#recordPrompts(paneId, store, sightings);
    });
  }

  #announce(store: PaneHookStore, call: HookCall): void {
    const { pane_id, ts, type, subagent, event } = call;
    if (!event) return;
    this.host.onEvent(pane_id, { id: store.eventId(call), ts, type, subagent, ...event }, ts < this.#startedAt);
  }

  #isCurrent({ server_pid, pane_id, ts }: HookCall): boolean {
    const { server } = this.host;
    // An earlier server may have had the same pid.
    const isThisServer = server_pid === server.pid && ts >= server.startTime * 1000;
    return isThisServer && ts > (this.host.forgottenAt(pane_id) ?? 0);
  }

  async #recordPrompts(paneId: string, store: PaneHookStore, sightings: SeenPrompt[]): Promise<void> {
    if (!this.host.recordsPrompts() || this.host.hiddenPanes().includes(paneId)) return;
    const since = Math.max(this.host.forgottenAt(paneId) ?? 0, this.#mutes?.recording_since ?? 0);
    await store.history.record(sightings.filter(({ ts }) => (ts ?? 0) >= since));
  }

  async #prune(): Promise<void> {
    const isPresent = (paneId: string) => this.host.hasPane(paneId);
    for (const paneId of this.#stores.keys()) if (!isPresent(paneId)) this.#stores.delete(paneId);
    await this.#files
      .prune(isPresent, Date.now() - KEEP_GONE_MS)
      .catch((error) => this.host.logError(`Cannot prune prompt histories: ${messageOf(error)}`));
  }

  #attempt(paneId: string, job: (store: PaneHookStore) => Promise<void>): Promise<void> {
    const store = this.#storeOf(paneId);
    return store.queue
      .run(() => job(store))
      .catch((error) => this.host.logError(`Cannot update the prompts of pane ${paneId}: ${messageOf(error)}`));
  }

  #storeOf(paneId: string): PaneHookStore {
    const store = this.#stores.get(paneId) ?? new PaneHookStore(this.#files, paneId);
    this.#stores.set(paneId, store);
    return store;
  }
}
