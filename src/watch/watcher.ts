import { EventEmitter } from 'node:events';
import type { ArchivedLog } from '../archive/pane-logs.ts';
import { Checkpointer } from '../checkpoint/checkpointer.ts';
import { stateOf } from '../checkpoint/restore.ts';
import type { PaneStore } from '../log/pane-store.ts';
import type { AgentPanes } from '../pane/agent/panes.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import { Refusal } from '../protocol/refusal.ts';
import { isSameServer, type ListedPane, type Listing } from '../tmux/listing.ts';
import { parseSettings, type Settings } from '../tmux/settings.ts';
import { TIMED_OUT, within } from '../util/deadline.ts';
import { Queue } from '../util/queue.ts';
import type { Archiver } from './archiver.ts';
import { CaptureBudget } from './capture-budget.ts';
import { listedAs, restoreClosed, settleEndedPanes } from './ended-panes.ts';
import { Forgetter } from './forgetter.ts';
import type { PollerParts } from './pane-poller.ts';
import { MAX_CLOSED_PANES, PollerSet } from './poller-set.ts';
import { ReadAtDesk } from './read-at-desk.ts';
import type { System } from './system.ts';

const SWEEP_MS = { woken: 2000, polled: 300 };
const STALE_AFTER_MS = 2000;

interface WatcherOptions {
  system: System;
  store: PaneStore;
  agents: AgentPanes;
  archiver?: Archiver;
  onError(error: unknown): void;
}

interface WatcherEvents {
  settings: [Settings];
  /** tmux lists something else than last time. */
  listing: [Listing];
  /** A pane's privacy option has just been seen to make no sense. */
  problem: [sentence: string];
  /** The tmux server has ended, or another has taken its socket. */
  gone: [];
}

/** Keeps one `WatchedPane` for each pane of a tmux server, by listing them now and then. */
export class Watcher extends EventEmitter<WatcherEvents> {
  settings = parseSettings({});
  readonly forgetter: Forgetter;
  readonly #pollers: PollerSet;
  readonly #system: System;
  readonly #terminals: ReturnType<System['watchTerminals']>;
  readonly #wakeUps = { areProved: false };
  readonly #checkpointer: Checkpointer;
  readonly #readAtDesk: ReadAtDesk;
  readonly #sweeps = new Queue();
  #listing: Listing | null = null;
  #cancelSweep: (() => void) | undefined;
  #isStopped = false;
  #isServerGone = false;

  constructor(private readonly options: WatcherOptions) {
    super();
    const { system, store, agents, archiver, onError } = options;
    this.#system = system;
    this.#terminals = system.watchTerminals(() => void this.sweep());
    this.#checkpointer = new Checkpointer(system.checkpoints, system.clock, onError, () => archiver?.flush());
    this.#readAtDesk = new ReadAtDesk(system.clock, store, () => void this.sweep());
    const parts: PollerParts = {
      system,
      agents,
      archiver,
      onError,
      deepReads: new Queue(),
      budget: new CaptureBudget(system.clock),
      mayWake: () => this.settings.wake,
      isAttended: (paneId) =>
        store.isFollowed(paneId) || (this.#listing?.clients.some(({ panes }) => panes.includes(paneId)) ?? false),
      wakeUps: this.#wakeUps,
      onGone: () => void this.sweep(),
      onChange: (paneId) => this.#saveSoon(paneId),
      onRecorded: (paneId) => {
        const pane = this.#pollers.get(paneId)?.pane;
        if (pane) archiver?.noteChange(pane);
      },
    };
    this.#pollers = new PollerSet(parts, store, this.#checkpointer);
    this.forgetter = new Forgetter({ ...options, pollers: this.#pollers, checkpointer: this.#checkpointer });
  }

  /** Open and recently closed panes; never the hidden ones. */
  get panes(): WatchedPane[] {
    return this.#pollers.served;
  }

  get(paneId: string): WatchedPane | undefined {
    return this.#pollers.servedPane(paneId);
  }

  /** Whether a pane's tty is watched, and whether such a watch has proved that it works. */
  wakeUpsOf(paneId: string): { armed: boolean; woken: boolean } {
    const poller = this.#pollers.get(paneId);
    return { armed: poller?.isArmed ?? false, woken: poller?.isWoken ?? false };
  }

  /** The panes that are neither recorded nor served, because `@panelog-watch` is off or makes no sense. */
  get unwatched(): string[] {
    return this.#pollers.unwatched;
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
    this.#system.tryWakeUps(() => {
      this.#wakeUps.areProved = true;
    });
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

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#cancelSweep?.();
    this.#terminals.disarm();
    await this.#checkpointer.flush();
    for (const poller of this.#pollers.all) poller.stop();
    if (this.#isServerGone)
      await Promise.all(this.panes.filter(({ record }) => !record.isClosed).map((pane) => pane.close()));
    await this.options.archiver?.stop();
    await Promise.all(this.#pollers.all.map(({ pane }) => pane.dispose()));
  }

  #waitBriefly<Result>(work: Promise<Result>): Promise<Result | typeof TIMED_OUT> {
    return within(STALE_AFTER_MS, work, this.#system.clock);
  }

  #saveSoon(paneId: string): void {
    const pane = this.get(paneId);
    if (pane) this.#checkpointer.noteChange(pane);
  }

  get #sweepMs(): number {
    return this.#wakeUps.areProved ? SWEEP_MS.woken : SWEEP_MS.polled;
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

    const isArmed = this.#pollers.all.every(({ isArmed, pane }) => isArmed || pane.record.isClosed);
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
      this.emit('listing', listing);
    }
    for (const listed of listing.panes) this.#pollers.get(listed.id)?.sweep(listed);
    await this.#pollers.dropOldClosed(this.settings.keepClosedSeconds * 1000);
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
    const poller = this.#pollers.open(listedAs(log.paneId, state), this.settings.maxEvents, false);
    await this.#pollers.close(poller, log.closedAt);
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
    const pollers = this.#pollers;
    await pollers.closeAllBut(new Set(listed.map(({ id }) => id)));

    const wasHidden = pollers.hidden;
    const wasUnwatched = new Set(pollers.unwatched);
    pollers.hidden = new Set(listed.filter(({ watch }) => watch === 'off').map(({ id }) => id));
    for (const pane of listed) {
      this.forgetter.noteListed(pane.id);
      if (pane.watch === 'off' && !wasHidden.has(pane.id)) await this.forgetter.hide(pane.id);
      pollers.setWithheld(pane.id, pane.watch === 'unclear');
      const isNew = previous !== null && !wasUnwatched.has(pane.id);
      if (pane.watch === 'on' && !pollers.get(pane.id)) pollers.open(pane, this.settings.maxEvents, isNew);
    }
    const reported = new Set(previous?.panes.flatMap(({ problems }) => problems));
    for (const problem of new Set(listed.flatMap(({ problems }) => problems))) {
      if (!reported.has(problem)) this.emit('problem', problem);
    }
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
