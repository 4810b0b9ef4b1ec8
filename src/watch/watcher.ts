import { EventEmitter } from 'node:events';
import type { PartScope } from '../archive/erase.ts';
import type { ArchivedLog } from '../archive/pane-logs.ts';
import { Checkpointer } from '../checkpoint/checkpointer.ts';
import { stateOf } from '../checkpoint/restore.ts';
import type { PaneStore } from '../log/pane-store.ts';
import type { AgentPanes } from '../pane/agent/panes.ts';
import { forgetInLog } from '../pane/archived-events.ts';
import { forgetMarkAt, MARK_ROWS } from '../pane/forgetting.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import { Refusal } from '../protocol/refusal.ts';
import { isSameServer, type ListedPane, type Listing } from '../tmux/listing.ts';
import { parseSettings, type Settings } from '../tmux/settings.ts';
import { allOrFirstFailure } from '../util/all-settled.ts';
import { TIMED_OUT, within } from '../util/deadline.ts';
import { Queue } from '../util/queue.ts';
import type { Archiver } from './archiver.ts';
import { CaptureBudget } from './capture-budget.ts';
import { listedAs, restoreClosed, settleEndedPanes } from './ended-panes.ts';
import { locationOf, PanePoller, type PollerParts } from './pane-poller.ts';
import { ReadAtDesk } from './read-at-desk.ts';
import type { System } from './system.ts';

const SWEEP_MS = { woken: 2000, polled: 300 };
const STALE_AFTER_MS = 2000;
const MAX_CLOSED_PANES = 20;

interface WatcherOptions {
  system: System;
  store: PaneStore;
  agents: AgentPanes;
  archiver?: Archiver;
  onError(error: unknown): void;
}

interface WatcherEvents {
  settings: [Settings];
  /** A pane's privacy option has just been seen to make no sense. */
  problem: [sentence: string];
  /**
   * The user asked for a pane to be forgotten, or hid it: whatever is kept about it must go. A listener may give a
   * promise, which is waited for. It says by a truthy value that something was kept.
   */
  wipe: [paneId: string];
  /** The same for everything, including panes that are long gone. */
  wipeAll: [];
  /** Some events were forgotten, and their panes were not. */
  wipeEvents: [];
  /** The tmux server has ended, or another has taken its socket. */
  gone: [];
}

/** Keeps one `WatchedPane` for each pane of a tmux server, by listing them now and then. */
export class Watcher extends EventEmitter<WatcherEvents> {
  settings = parseSettings({});
  readonly #pollers = new Map<string, PanePoller>();
  /** When each closed pane closed, on the monotonic clock, oldest first. */
  readonly #closed = new Map<string, number>();
  readonly #system: System;
  readonly #terminals: ReturnType<System['watchTerminals']>;
  readonly #pollerParts: PollerParts;
  readonly #checkpointer: Checkpointer;
  readonly #readAtDesk: ReadAtDesk;
  readonly #sweeps = new Queue();
  #hidden = new Set<string>();
  /** The panes whose `@panelog-watch` makes no sense. One that closes meanwhile stays among them. */
  #withheld = new Set<string>();
  /** tmux numbers panes as it opens them, so one with a higher number than any that was listed never existed. */
  #newestPane = -1;
  #listing: Listing | null = null;
  #cancelSweep: (() => void) | undefined;
  #isStopped = false;
  #isServerGone = false;

  constructor(private readonly options: WatcherOptions) {
    super();
    const { system, agents, archiver, onError } = options;
    this.#system = system;
    this.#terminals = system.watchTerminals(() => void this.sweep());
    this.#checkpointer = new Checkpointer(system.checkpoints, system.clock, onError, () => archiver?.flush());
    this.#readAtDesk = new ReadAtDesk(system.clock, options.store, () => void this.sweep());
    this.#pollerParts = {
      system,
      agents,
      archiver,
      onError,
      deepReads: new Queue(),
      budget: new CaptureBudget(system.clock),
      mayWake: () => this.settings.wake,
      isAttended: (paneId) =>
        options.store.isFollowed(paneId) ||
        (this.#listing?.clients.some(({ panes }) => panes.includes(paneId)) ?? false),
      wakeUps: { areProved: false },
      onGone: () => void this.sweep(),
      onChange: (paneId) => this.#saveSoon(paneId),
      onRecorded: (paneId) => {
        const pane = this.#pollers.get(paneId)?.pane;
        if (pane) archiver?.noteChange(pane);
      },
    };
  }

  /** Open and recently closed panes; never the hidden ones. */
  get panes(): WatchedPane[] {
    return [...this.#pollers.keys()].flatMap((id) => this.get(id) ?? []);
  }

  get(paneId: string): WatchedPane | undefined {
    return this.#withheld.has(paneId) ? undefined : this.#pollers.get(paneId)?.pane;
  }

  /** Whether a pane's tty is watched, and whether such a watch has proved that it works. */
  wakeUpsOf(paneId: string): { armed: boolean; woken: boolean } {
    const poller = this.#pollers.get(paneId);
    return { armed: poller?.isArmed ?? false, woken: poller?.isWoken ?? false };
  }

  /** The panes that are neither recorded nor served, because `@panelog-watch` is off or makes no sense. */
  get unwatched(): string[] {
    return [...this.#hidden, ...this.#withheld];
  }

  /** The pane that a client names. */
  require(id: string): WatchedPane {
    const pane = this.get(parsePaneId(id));
    if (!pane) throw new Refusal(404, 'unknown_pane', `There is no pane ${parsePaneId(id)}, or it is not watched.`);
    return pane;
  }

  /** Like `require`, but gives a pane that has only just opened a moment to be listed and read. */
  async find(id: string): Promise<WatchedPane> {
    if (!this.get(parsePaneId(id)) && !this.options.store.isStale) await this.#waitBriefly(this.sweep());
    const pane = this.require(id);
    if (!pane.history && !this.options.store.isStale) await this.#waitBriefly(pane.whenRead());
    return pane;
  }

  /** Resolves when the panes are listed; their bootstrap goes on behind. */
  async start(): Promise<void> {
    await this.#system.marks.load();
    this.options.store.subscribe((messages) => {
      for (const { type, data } of messages) if (type === 'pane') this.#saveSoon(data.pane_id);
      for (const message of messages) this.#readAtDesk.noteMessage(message);
    });
    await this.sweep();
  }

  /** Lists the panes now, or straight after the listing that is under way. */
  sweep(): Promise<void> {
    this.#system.idleCheck.end();
    return this.#sweepInTurn();
  }

  /** Erases all that it can, even if some of it fails. A pane that is long gone has no log, but may have left files. */
  async forget(paneId: string): Promise<void> {
    const marked = this.#forgetLog(paneId);
    await marked.catch(() => {});
    const kept = await this.#wipe(paneId).finally(() => this.#announceErased(paneId));
    // On a full disk, what was erased may have made room for the mark.
    await marked.catch(() => this.#forgetLog(paneId));
    if (!kept.some(Boolean) && Number(paneId.slice(1)) > this.#newestPane) {
      throw new Refusal(404, 'unknown_pane', `There is no pane ${paneId}, and nothing is kept of one.`);
    }
  }

  /** Forgets one event, or all that are older than a time. Gives how many the archive had. */
  async forgetEvents(scope: PartScope): Promise<number> {
    await this.options.archiver?.flush();
    const count = (await this.options.archiver?.forget(scope)) ?? 0;
    await Promise.all(this.panes.map((pane) => forgetInLog(pane, scope)));
    // A reader may hold an event that has long left its pane's log.
    for (const { record } of this.panes) record.noteForgotten();
    this.emit('wipeEvents');
    this.options.store.noteArchiveForgotten();
    this.options.store.flush();
    await this.#checkpointer.flush();
    return count;
  }

  async forgetAll(): Promise<void> {
    // First, or the index would be rewritten once for each pane.
    const erased = Promise.resolve(this.options.archiver?.forget({ type: 'all' }));
    await erased.catch(() => {});
    this.options.store.noteArchiveForgotten();
    const forgotten = allOrFirstFailure(
      [...new Set([...this.#pollers.keys(), ...this.unwatched])].map((id) => this.forget(id)),
    );
    await forgotten.catch(() => {});
    await allOrFirstFailure<unknown>([...this.listeners('wipeAll').map(async (wipe) => wipe()), erased, forgotten]);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#cancelSweep?.();
    this.#terminals.disarm();
    await this.#checkpointer.flush();
    for (const poller of this.#pollers.values()) poller.stop();
    if (this.#isServerGone)
      await Promise.all(this.panes.filter(({ record }) => !record.isClosed).map((pane) => pane.close()));
    await this.options.archiver?.stop();
    await Promise.all([...this.#pollers.values()].map(({ pane }) => pane.dispose()));
  }

  #waitBriefly<Result>(work: Promise<Result>): Promise<Result | typeof TIMED_OUT> {
    return within(STALE_AFTER_MS, work, this.#system.clock);
  }

  #saveSoon(paneId: string): void {
    const pane = this.get(paneId);
    if (pane) this.#checkpointer.noteChange(pane);
  }

  get #sweepMs(): number {
    return this.#pollerParts.wakeUps.areProved ? SWEEP_MS.woken : SWEEP_MS.polled;
  }

  #sweepInTurn(): Promise<void> {
    return this.#sweeps.share(() => this.#sweepOnce());
  }

  async #sweepOnce(): Promise<void> {
    const { store, onError } = this.options;
    const { server, clock } = this.#system;
    if (this.#isStopped) return;
    this.#cancelSweep?.();
    const listing = this.#system.idleCheck.isIdle(this.#sweepMs) ? this.#listing : await this.#list();
    if (this.#isStopped) return;

    // A client that is older than its server also says that the server has gone, so only its process is believed.
    this.#isServerGone = listing ? !isSameServer(listing.server, server) : !this.#system.isServerAlive();
    if (this.#isServerGone) this.emit('gone');
    else if (listing) await this.#apply(listing).catch(onError);
    store.setStale(listing === null);

    const isArmed = [...this.#pollers.values()].every(({ isArmed, pane }) => isArmed || pane.record.isClosed);
    if (this.#isStopped) return;
    if (listing && isArmed) this.#cancelSweep = clock.after(this.#sweepMs, () => this.#sweepInTurn());
    else this.#cancelSweep = clock.after(SWEEP_MS.polled, () => this.sweep());
  }

  async #list(): Promise<Listing | null> {
    const positions = this.#readAtDesk.positionsOf(this.panes);
    const asked = this.#system.tmux.list().catch(() => null);
    if ((await this.#waitBriefly(asked)) === TIMED_OUT) this.options.store.setStale(true);
    const listing = await asked;
    this.#system.idleCheck.noteListing();
    if (listing) this.#readAtDesk.noteListing(listing, positions);
    return listing;
  }

  async #apply(listing: Listing): Promise<void> {
    const previous = this.#listing;
    this.#listing = listing;
    if (listing !== previous) {
      this.#applySettings(listing.settings, previous === null);
      if (!previous) await this.#takeOver(listing);
      await this.#reconcile(listing.panes, previous);
    }
    for (const listed of listing.panes) this.#pollers.get(listed.id)?.sweep(listed);
    for (const [paneId, closedAt] of this.#closed) {
      const isExpired = this.#system.clock.now() - closedAt >= this.settings.keepClosedSeconds * 1000;
      if (!isExpired && this.#closed.size <= MAX_CLOSED_PANES) continue;
      await this.options.archiver?.flush();
      await this.#drop(paneId);
    }
  }

  /** Deals with what the last daemon left of the panes that tmux no longer has. */
  async #takeOver(listing: Listing): Promise<void> {
    const { archiver, onError } = this.options;
    const { checkpoints, clock } = this.#system;
    if (archiver) {
      const left = { checkpoints: await checkpoints.loadAll(), date: clock.date(), most: MAX_CLOSED_PANES };
      for (const log of await settleEndedPanes(archiver, listing, left)) await this.#reopenClosed(log);
    }
    await checkpoints.keepOnly(listing.panes.map(({ id }) => id)).catch(onError);
  }

  async #reopenClosed(log: ArchivedLog): Promise<void> {
    const state = stateOf(log);
    if (!state || log.closedAt === null) return;
    this.#open(listedAs(log.paneId, state), false);
    const poller = this.#pollers.get(log.paneId) as PanePoller;
    await this.#close(poller, log.closedAt);
    restoreClosed(poller.pane.record, state, log, this.#system.marks.get(log.paneId));
  }

  #applySettings(settings: Settings, isFirst: boolean): void {
    if (!isFirst && JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    for (const { record } of this.panes) record.log.resize(settings.maxEvents);
    if (settings.wake) this.#terminals.arm();
    else this.#terminals.disarm();
    this.options.archiver?.setLimits(settings.archiveLimits);
    this.emit('settings', settings);
  }

  async #reconcile(listed: readonly ListedPane[], previous: Listing | null): Promise<void> {
    const present = new Set(listed.map(({ id }) => id));
    for (const [id, poller] of this.#pollers) if (!present.has(id) && !this.#closed.has(id)) await this.#close(poller);

    const wasHidden = this.#hidden;
    const wasUnwatched = new Set(this.unwatched);
    this.#hidden = new Set(listed.filter(({ watch }) => watch === 'off').map(({ id }) => id));
    for (const pane of listed) {
      this.#newestPane = Math.max(this.#newestPane, Number(pane.id.slice(1)));
      if (pane.watch === 'off' && !wasHidden.has(pane.id)) await this.#hide(pane.id);
      this.#setWithheld(pane.id, pane.watch === 'unclear');
      if (pane.watch === 'on' && !this.#pollers.has(pane.id))
        this.#open(pane, previous !== null && !wasUnwatched.has(pane.id));
    }
    const reported = new Set(previous?.panes.flatMap(({ problems }) => problems));
    for (const problem of new Set(listed.flatMap(({ problems }) => problems))) {
      if (!reported.has(problem)) this.emit('problem', problem);
    }
  }

  #setWithheld(paneId: string, isWithheld: boolean): void {
    if (isWithheld === this.#withheld.has(paneId)) return;
    const pane = this.#pollers.get(paneId)?.pane;
    if (pane) pane.isPaused = isWithheld;
    if (isWithheld) this.#system.shellReports(paneId).hide();
    else if (!this.#hidden.has(paneId)) this.#system.shellReports(paneId).show();
    if (isWithheld) {
      this.#withheld.add(paneId);
      this.options.store.withhold(paneId);
    } else {
      this.#withheld.delete(paneId);
      if (pane) this.options.store.release(pane.record);
      void pane?.refresh();
    }
  }

  #open(listed: ListedPane, isNew: boolean): void {
    const location = { ...locationOf(listed), title: '', cwd: '' };
    const record = this.options.store.add(location, this.settings.maxEvents, this.#system.clock.date());
    this.#system.shellReports(listed.id).show();
    this.#pollers.set(listed.id, new PanePoller(record, listed, isNew, this.#pollerParts));
  }

  async #close(poller: PanePoller, date = this.#system.clock.date()): Promise<void> {
    const { id } = poller.pane;
    const { clock } = this.#system;
    this.#closed.set(id, clock.now() - (clock.date() - date));
    poller.stop();
    await poller.pane.close(date);
    this.#system.shellReports(id).remove();
    void this.#checkpointer.remove(id);
  }

  async #hide(paneId: string): Promise<void> {
    this.#pollers.get(paneId)?.pane.archiving.stop();
    this.#system.shellReports(paneId).hide();
    await this.#drop(paneId);
    await this.#wipe(paneId).catch(this.options.onError);
  }

  /** A pane that is not watched has no log, but would be read again from its scrollback. */
  async #forgetLog(paneId: string): Promise<void> {
    const { tmux, marks, clock } = this.#system;
    const pane = this.get(paneId);
    if (pane && !pane.record.isClosed) await pane.forget();
    // It may also have closed meanwhile.
    if (pane && !pane.record.isClosed) return;
    this.#pollers.get(paneId)?.pane.archiving.stop();
    await this.#drop(paneId);
    const capture = this.unwatched.includes(paneId) && (await tmux.capture({ pane: paneId, rows: MARK_ROWS, skip: 0 }));
    if (capture) await marks.set(paneId, { forgotten: forgetMarkAt(capture, clock.date()), seen: undefined });
  }

  /** Readers may have asked the archive again before it was erased, or hold text of a pane that is long gone. */
  #announceErased(paneId: string): void {
    const { store } = this.options;
    const poller = this.#pollers.get(paneId);
    if (poller) poller.pane.record.noteForgotten();
    else store.withhold(paneId);
    store.flush();
  }

  #wipe(paneId: string): Promise<unknown[]> {
    const wipes = this.listeners('wipe').map(async (wipe) => wipe(paneId));
    const { archiver } = this.options;
    const archived = Promise.resolve(archiver?.forget({ type: 'pane', server: archiver.server, paneId }));
    return allOrFirstFailure<unknown>([...wipes, this.#checkpointer.erase(paneId), archived]);
  }

  async #drop(paneId: string): Promise<void> {
    const poller = this.#pollers.get(paneId);
    if (!poller) return;
    this.#pollers.delete(paneId);
    poller.stop();
    await poller.pane.dispose();
    if (this.#closed.delete(paneId)) {
      this.#system.marks.drop(paneId);
      this.#withheld.delete(paneId);
    }
    this.options.store.remove(poller.pane.record);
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
