import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { Checkpoints } from '../checkpoint/checkpoint.ts';
import { Checkpointer } from '../checkpoint/checkpointer.ts';
import { Marks } from '../checkpoint/marks.ts';
import type { PaneStore } from '../log/pane-store.ts';
import type { AgentReaderFactory } from '../pane/agent/context.ts';
import { locationOf, type PaneServices, WatchedPane } from '../pane/watched-pane.ts';
import { processBirth } from '../process/vitals.ts';
import { Refusal } from '../protocol/refusal.ts';
import { shellReportsFolder } from '../state/paths.ts';
import { isSameServer, type ListedPane, type Listing, type ServerIdentity } from '../tmux/listing.ts';
import type { TmuxReader } from '../tmux/reader.ts';
import { parseSettings, type Settings } from '../tmux/settings.ts';
import { atMost } from '../util/deadline.ts';
import { Queue } from '../util/queue.ts';
import { CaptureBudget } from './capture-scheduler.ts';
import { ExitReportFile } from './exit-reports.ts';
import { ServerIdleCheck } from './server-idle-check.ts';
import { TerminalsWatch } from './wakeups.ts';

const SWEEP_MS = { woken: 2000, polled: 300 };
const STALE_AFTER_MS = 2000;
const MAX_CLOSED_PANES = 20;

interface WatcherOptions {
  tmux: TmuxReader;
  store: PaneStore;
  server: ServerIdentity;
  stateFolder: string;
  createAgentReader: AgentReaderFactory;
  onError(error: unknown): void;
}

interface WatcherEvents {
  settings: [Settings];
  /** The user asked for a pane to be forgotten, or hid it: whatever is kept about it must go. */
  wipe: [paneId: string];
  /** The same for everything, including panes that are long gone. */
  wipeAll: [];
  /** The tmux server has ended, or another has taken its socket. */
  gone: [];
}

/** Keeps one `WatchedPane` for each pane of a tmux server, by listing them now and then. */
export class Watcher extends EventEmitter<WatcherEvents> {
  settings = parseSettings({});
  readonly #panes = new Map<string, WatchedPane>();
  /** When each closed pane closed, on the monotonic clock, oldest first. */
  readonly #closed = new Map<WatchedPane, number>();
  readonly #terminals = new TerminalsWatch(() => void this.sweep());
  readonly #services: PaneServices;
  readonly #checkpointer: Checkpointer;
  readonly #idleCheck: ServerIdleCheck;
  readonly #sweeps = new Queue();
  readonly #deepReads = new Queue();
  #hidden = new Set<string>();
  #listing: Listing | null = null;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(private readonly options: WatcherOptions) {
    super();
    const { tmux, server, stateFolder, createAgentReader, onError } = options;
    const checkpoints = new Checkpoints(stateFolder, server);
    this.#checkpointer = new Checkpointer(checkpoints, onError);
    this.#idleCheck = new ServerIdleCheck(server.pid);
    this.#services = {
      tmux,
      checkpoints,
      createAgentReader,
      onError,
      budget: new CaptureBudget(),
      marks: new Marks(stateFolder, server),
      mayWake: () => this.settings.wake,
      onGone: () => void this.sweep(),
      onChange: (pane) => this.#checkpointer.noteChange(pane),
      inTurn: (work) => this.#deepReads.run(work),
    };
  }

  /** Open and recently closed panes; never the hidden ones. */
  get panes(): WatchedPane[] {
    return [...this.#panes.values()];
  }

  get(paneId: string): WatchedPane | undefined {
    return this.#panes.get(paneId);
  }

  /** Whether `@panelog-watch` is off for a pane. */
  isHidden(paneId: string): boolean {
    return this.#hidden.has(paneId);
  }

  /** The pane that a client names. */
  require(id: string): WatchedPane {
    const pane = this.get(parsePaneId(id));
    if (!pane) throw new Refusal(404, 'unknown_pane', `There is no pane ${parsePaneId(id)}, or it is not watched.`);
    return pane;
  }

  /** Like `require`, but gives a pane that has only just opened a moment to be listed and read. */
  async find(id: string): Promise<WatchedPane> {
    if (!this.get(parsePaneId(id)) && !this.options.store.isStale) await atMost(STALE_AFTER_MS, this.sweep());
    const pane = this.require(id);
    if (!pane.reader && !this.options.store.isStale) await atMost(STALE_AFTER_MS, pane.whenRead());
    return pane;
  }

  /** Resolves when the panes are listed; their bootstrap goes on behind. */
  async start(): Promise<void> {
    await this.#services.marks.load();
    this.options.store.subscribe((messages) => {
      for (const { type, data } of messages) {
        const pane = type === 'pane' && this.get(data.pane_id);
        if (pane) this.#checkpointer.noteChange(pane);
      }
    });
    await this.sweep();
  }

  /** Lists the panes now, or straight after the listing that is under way. */
  sweep(): Promise<void> {
    this.#idleCheck.end();
    return this.#sweepInTurn();
  }

  /** A pane that is long gone has no log, but may have left prompts. */
  async forget(paneId: string): Promise<void> {
    const pane = this.get(paneId);
    if (pane?.record.isClosed) this.#drop(pane);
    else await pane?.forget();
    this.emit('wipe', paneId);
    await this.#checkpointer.remove(paneId);
  }

  async forgetAll(): Promise<void> {
    await Promise.all(this.panes.map(({ id }) => this.forget(id)));
    this.emit('wipeAll');
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    this.#terminals.disarm();
    await this.#checkpointer.flush();
    for (const pane of this.panes) pane.stop();
  }

  #sweepInTurn(): Promise<void> {
    return this.#sweeps.share(() => this.#sweepOnce());
  }

  async #sweepOnce(): Promise<void> {
    const { store, server, onError } = this.options;
    if (this.#isStopped) return;
    clearTimeout(this.#timer);
    const listing = this.#idleCheck.isIdle() ? this.#listing : await this.#list();
    if (this.#isStopped) return;

    // A client that is older than its server also says that the server has gone, so only its process is believed.
    if (listing ? !isSameServer(listing.server, server) : processBirth(server.pid) === null) this.emit('gone');
    else if (listing) await this.#apply(listing).catch(onError);
    store.setStale(listing === null);

    const isWoken = this.panes.every((pane) => pane.isWoken || pane.record.isClosed);
    if (this.#isStopped) return;
    if (listing && isWoken) this.#timer = setTimeout(() => this.#sweepInTurn(), SWEEP_MS.woken);
    else this.#timer = setTimeout(() => this.sweep(), SWEEP_MS.polled);
  }

  async #list(): Promise<Listing | null> {
    const { tmux, store } = this.options;
    const staleTimer = setTimeout(() => store.setStale(true), STALE_AFTER_MS);
    const listing = await tmux.list().catch(() => null);
    clearTimeout(staleTimer);
    this.#idleCheck.noteListing();
    return listing;
  }

  async #apply(listing: Listing): Promise<void> {
    const previous = this.#listing;
    this.#listing = listing;
    if (listing !== previous) {
      this.#applySettings(listing.settings, previous === null);
      if (!previous) {
        await this.#services.checkpoints.keepOnly(listing.panes.map(({ id }) => id)).catch(this.options.onError);
      }
      this.#reconcile(listing.panes, previous);
    }
    for (const listed of listing.panes) this.get(listed.id)?.sweep(listed);
    for (const [pane, closedAt] of this.#closed) {
      const isExpired = performance.now() - closedAt >= this.settings.keepClosedSeconds * 1000;
      if (isExpired || this.#closed.size > MAX_CLOSED_PANES) this.#drop(pane);
    }
  }

  #applySettings(settings: Settings, isFirst: boolean): void {
    if (!isFirst && JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    for (const { record } of this.panes) record.log.resize(settings.maxEvents);
    if (settings.wake) this.#terminals.arm();
    else this.#terminals.disarm();
    this.emit('settings', settings);
  }

  #reconcile(listed: readonly ListedPane[], previous: Listing | null): void {
    const present = new Set(listed.map(({ id }) => id));
    for (const pane of this.panes) if (!present.has(pane.id) && !pane.record.isClosed) this.#close(pane);

    const wasHidden = this.#hidden;
    this.#hidden = new Set(listed.filter(({ isWatched }) => !isWatched).map(({ id }) => id));
    for (const id of this.#hidden) if (!wasHidden.has(id)) this.#hide(id);
    for (const pane of listed.filter(({ id, isWatched }) => isWatched && !this.#panes.has(id))) {
      this.#open(pane, previous !== null && !wasHidden.has(pane.id));
    }
  }

  #open(listed: ListedPane, isNewborn: boolean): void {
    const record = this.options.store.add({ ...locationOf(listed), title: '', cwd: '' }, this.settings.maxEvents);
    this.#panes.set(
      listed.id,
      new WatchedPane(record, listed, isNewborn, this.#exitReports(listed.id), this.#services),
    );
  }

  #close(pane: WatchedPane): void {
    pane.stop();
    pane.record.close(Date.now());
    this.#closed.set(pane, performance.now());
    this.#exitReports(pane.id).remove();
    void this.#checkpointer.remove(pane.id);
  }

  #hide(paneId: string): void {
    const pane = this.get(paneId);
    pane?.stop();
    if (pane) this.#drop(pane);
    this.emit('wipe', paneId);
    void this.#checkpointer.remove(paneId);
  }

  #drop(pane: WatchedPane): void {
    this.#panes.delete(pane.id);
    if (this.#closed.delete(pane)) this.#services.marks.drop(pane.id);
    this.options.store.remove(pane.record);
  }

  #exitReports(paneId: string): ExitReportFile {
    const { stateFolder, server } = this.options;
    return new ExitReportFile(join(shellReportsFolder(stateFolder), `${server.pid}-${paneId.slice(1)}`));
  }
}

/** A pane id as a client writes it, with or without its `%`. */
export function parsePaneId(text: string): string {
  const number = /^%?(\d{1,10})$/.exec(text)?.[1];
  if (number === undefined) {
    throw new Refusal(400, 'bad_pane_id', 'A pane id is a number, with or without a "%" before it.');
  }
  return `%${number}`;
}
