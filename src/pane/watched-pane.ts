import { CHECKPOINT_EVENTS, type Checkpoints, type PaneCheckpoint } from '../checkpoint/checkpoint.ts';
import type { Marks } from '../checkpoint/marks.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { PaneLocation } from '../protocol/types.ts';
import { bookmarkAt, lastingBookmarks } from '../screen/bookmark.ts';
import { steadyText } from '../screen/fingerprint.ts';
import type { Progress } from '../screen/progress.ts';
import { LONG_RUN_MS } from '../screen/shell/command-run.ts';
import { oneLine } from '../text/text.ts';
import type { Capture } from '../tmux/capture.ts';
import type { ListedPane } from '../tmux/listing.ts';
import type { TmuxReader } from '../tmux/reader.ts';
import { type CaptureBudget, CaptureScheduler, type Pace } from '../watch/capture-scheduler.ts';
import type { ExitReportFile } from '../watch/exit-reports.ts';
import { TtyWatch } from '../watch/wakeups.ts';
import type { AgentReaderFactory } from './agent/context.ts';
import { beginAtBirth, bootstrap, type Origins } from './bootstrap.ts';
import type { PaneReader, ReaderParts } from './pane-reader.ts';
import { ScreenKeeper } from './screen-keeper.ts';
import { MIN_ROWS } from './scrollback/follower.ts';

/** tmux reports a window's activity in whole seconds, so more may follow a change without showing. */
const PULSE_MS = 1300;
const POLL_MS = 100;
const SPINNER_REST_MS = 500;
const FLOOD_REST_MS = 500;
/** Each look at a flood takes tmux's time from it, so one that lasts is looked at half as often. */
const LONG_FLOOD_POLLS = 3;
const STEADY_POLLS = 5;
const MAX_LABEL = 200;
const RESTING: Pace = { revisitMs: null, restMs: SPINNER_REST_MS };

export interface PaneServices extends Pick<Origins, 'inTurn'> {
  tmux: TmuxReader;
  budget: CaptureBudget;
  checkpoints: Checkpoints;
  marks: Marks;
  createAgentReader: AgentReaderFactory;
  mayWake(): boolean;
  onGone(): void;
  onChange(pane: WatchedPane): void;
  onError(error: unknown): void;
}

/** Polls one pane whenever it may have changed, and keeps its record up to date. */
export class WatchedPane {
  /** Null until the pane has been bootstrapped. */
  reader: PaneReader | null = null;
  /** Whether writes to the pane's tty wake the watcher; if not, it is polled. */
  isWoken = false;
  readonly #scheduler: CaptureScheduler;
  readonly #timer = new TtyWatch(() => this.#scheduler.wake());
  readonly #screens: ScreenKeeper;
  #listed: ListedPane;
  #pulsedAt = performance.now();
  /** Null until the first capture. */
  #pid: number | null = null;
  #steadyPolls = 0;
  #floodPolls = 0;
  #suspensions = 0;
  #isStopped = false;
  #forgetting: { resolve(stored: Promise<void>): void }[] = [];

  constructor(
    readonly record: PaneRecord,
    listed: ListedPane,
    private readonly isNewborn: boolean,
    private readonly exitReports: ExitReportFile,
    private readonly services: PaneServices,
  ) {
    this.#listed = listed;
    this.#screens = new ScreenKeeper(record.snapshots);
    this.#scheduler = new CaptureScheduler((isRoutine) => this.#pollSafely(isRoutine), services.budget);
    void this.#scheduler.pollNow();
  }

  get id(): string {
    return this.record.id;
  }

  get forgottenAt(): number | null {
    return this.services.marks.get(this.id).forgotten?.at ?? null;
  }

  /** When the user last moved the read position. */
  get seenAt(): number | null {
    return this.services.marks.get(this.id).seen?.at ?? null;
  }

  /** Captures the pane now, and resolves once its record shows the result. */
  refresh(): Promise<void> {
    return this.#scheduler.pollNow();
  }

  async whenRead(): Promise<PaneReader | null> {
    if (!this.reader) await this.refresh();
    return this.reader;
  }

  /** A fresh capture that the log does not get to see. */
  capture(): Promise<Capture> {
    return this.#capture(0, 0);
  }

  /** Nothing that is drawn and gone again while `work` runs becomes an event or a snapshot. */
  async suspend<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.refresh();
    this.#suspensions++;
    try {
      return await work();
    } finally {
      this.#suspensions--;
      await this.refresh();
    }
  }

  markSeen(seq: number): void {
    const { log } = this.record;
    if (Math.min(seq, log.seq) <= log.seenSeq && this.seenAt !== null) return;
    log.markSeen(seq);
    const at = log.events.findLast((event) => event.seq <= seq)?.ts;
    const seen = { at: seq >= log.seq ? Date.now() : (at ?? 0), log_id: log.id, seq: log.seenSeq };
    this.services.marks.set(this.id, { seen }).catch(this.services.onError);
  }

  /** Starts a new log in which nothing from before now can appear. */
  async forget(): Promise<void> {
    await this.whenRead();
    const stored = new Promise<void>((resolve) => this.#forgetting.push({ resolve }));
    await Promise.all([stored, this.refresh()]);
    await this.refresh();
  }

  /** Takes what the sweep says about the pane. */
  sweep(listed: ListedPane): void {
    if (listed !== this.#listed) {
      if (listed.pulse !== this.#listed.pulse) this.#pulsedAt = performance.now();
      if (listed.tty !== this.#listed.tty) this.#timer.disarm();
      this.#listed = listed;
      this.record.move(locationOf(listed));
    }
    if (this.#scheduler.polledAt < this.#pulsedAt + PULSE_MS || !this.reader) this.#scheduler.nudge();
  }

  checkpoint(): PaneCheckpoint | null {
    if (!this.reader || this.#pid === null || this.#isStopped) return null;
    const { tracker } = this.reader.follower;
    return {
      pid: this.#pid,
      fingerprint: this.#screens.fingerprint,
      log: this.record.log.save(CHECKPOINT_EVENTS),
      state_since: this.record.stateSince,
      last_activity_at: this.record.lastActivityAt,
      address: tracker.end.address,
      bookmark: bookmarkAt(tracker.anchor, tracker.known.screen),
      eras: tracker.eras.save(),
      tenant: this.reader.agentReader.save(),
    };
  }

  stop(): void {
    this.#isStopped = true;
    this.#scheduler.stop();
    this.#timer.disarm();
    this.reader?.close();
    for (const { resolve } of this.#forgetting.splice(0)) resolve(Promise.resolve());
  }

  async #pollSafely(isRoutine: boolean): Promise<Pace> {
    // Armed before the capture, or a write just after it would go unseen.
    this.isWoken = this.services.mayWake() && this.#timer.arm(this.#listed.tty);
    if (!this.isWoken) this.#timer.disarm();
    try {
      if (isRoutine && (await this.#isOnlySpinning())) return RESTING;
      return await this.#poll();
    } catch (error) {
      if (error instanceof Refusal && error.code === 'pane_closed') this.services.onGone();
      else if (!this.#isStopped) this.services.onError(error);
      // The next sweep tries again.
      this.#pulsedAt = performance.now();
      return { revisitMs: null, restMs: FLOOD_REST_MS };
    } finally {
      if (this.reader) this.#forgetIfAsked(this.reader);
    }
  }

  /** A glance at the screen alone, which spares a spinning pane all the reading. */
  async #isOnlySpinning(): Promise<boolean> {
    if (this.#steadyPolls < STEADY_POLLS || this.reader?.feed.isHoldingOutput) return false;
    return this.#screens.isSteady(await this.capture());
  }

  async #poll(): Promise<Pace> {
    if (this.#suspensions > 0) return RESTING;
    const first = await this.#captureNewRows();
    if (this.#suspensions > 0) return RESTING;
    if (this.isNewborn && this.#pid === null) this.reader ??= beginAtBirth(first, this.#parts());
    if (!this.reader) return this.#pollFirst(first);

    const seqBefore = this.record.log.seq;
    const observation = await this.reader.identify(first);
    const { capture } = observation;
    const progress = await this.reader.follower.follow(capture);
    const now = Date.now();
    if (this.#isStopped) return { revisitMs: null, restMs: 0 };
    this.record.setStatus(await this.reader.observe(observation, progress, now), now);

    const isChanged = this.#noteScreen(capture, now) || this.record.log.seq !== seqBefore;
    if (isChanged) this.record.setClocks({ lastActivityAt: now });
    if (isChanged || progress?.lines.length) this.services.onChange(this);
    this.#steadyPolls = isChanged ? 0 : this.#steadyPolls + 1;
    return this.#paceAfter(capture, progress);
  }

  async #pollFirst(capture: Capture): Promise<Pace> {
    const { checkpoints, marks, inTurn } = this.services;
    const { forgotten = null, seen } = marks.get(this.id);
    const checkpoint = this.#pid === null ? await checkpoints.load(this.id) : null;
    this.#noteScreen(capture, Date.now());
    if (forgotten) this.#screens.forget(capture);

    const reader = await bootstrap(capture, this.#parts(), { checkpoint, forgotten, inTurn });
    this.reader = reader;
    if (this.#isStopped) reader.close();
    if (seen?.log_id === this.record.log.id) this.record.log.markSeen(seen.seq);
    this.services.onChange(this);
    return { revisitMs: this.isWoken ? null : POLL_MS, restMs: 0 };
  }

  #paceAfter({ screen }: Capture, progress: Progress | null): Pace {
    const isFlooding = progress ? progress.gap === 'overrun' : !screen.alternate;
    this.#floodPolls = isFlooding ? this.#floodPolls + 1 : 0;
    const floodRestMs = FLOOD_REST_MS * (this.#floodPolls >= LONG_FLOOD_POLLS ? 2 : 1);
    if (isFlooding) return { revisitMs: floodRestMs, restMs: floodRestMs };
    const restMs = this.#steadyPolls >= STEADY_POLLS ? SPINNER_REST_MS : 0;
    if (progress && !progress.input) return { revisitMs: 0, restMs };
    if (!this.isWoken && this.#steadyPolls < 3) return { revisitMs: POLL_MS, restMs };
    return { revisitMs: this.reader?.feed.isHoldingOutput ? LONG_RUN_MS / 2 : null, restMs };
  }

  /** Says whether the screen is a new one. */
  #noteScreen(capture: Capture, now: number): boolean {
    const { facts, screen } = capture;
    const title = oneLine(screen.title, MAX_LABEL);
    const isNewTitle = steadyText(title) !== steadyText(this.record.location.title);
    this.record.move({ cwd: facts.cwd || this.record.location.cwd, ...(isNewTitle && { title }) });
    this.#pid = facts.pid;
    return this.#screens.note(capture, now);
  }

  #forgetIfAsked(reader: PaneReader): void {
    if (this.#forgetting.length === 0) return;
    const { anchor, known } = reader.follower.tracker;
    const forgotten = { at: Date.now(), bookmarks: lastingBookmarks(anchor, known.screen) };
    const stored = this.services.marks.set(this.id, { forgotten, seen: undefined });
    reader.close();
    this.reader = null;
    this.record.log.restore();
    this.record.dropBodiesAndSnapshots();
    this.record.setStatus({ ...this.record.status, headline: '', question: null }, forgotten.at);
    for (const { resolve } of this.#forgetting.splice(0)) resolve(stored);
  }

  #parts(): ReaderParts {
    return {
      record: this.record,
      read: async (rows, skip) => (await this.#capture(rows, skip)).excerpt,
      recapture: () => this.#captureNewRows(),
      exitReports: this.exitReports,
      createAgentReader: this.services.createAgentReader,
      context: { forgottenAt: this.forgottenAt, refresh: () => this.#scheduler.ask() },
    };
  }

  #captureNewRows(): Promise<Capture> {
    return this.#capture(this.reader?.follower.rowsWanted ?? MIN_ROWS, 0);
  }

  async #capture(rows: number, skip: number): Promise<Capture> {
    const capture = this.#isStopped ? null : await this.services.tmux.capture({ pane: this.id, rows, skip });
    if (!capture || this.#isStopped) throw new Refusal(409, 'pane_closed', `Pane ${this.id} is closed.`);
    return capture;
  }
}

export function locationOf({ id, session, windowIndex, windowName }: ListedPane): Omit<PaneLocation, 'title' | 'cwd'> {
  return {
    pane_id: id,
    session: oneLine(session, MAX_LABEL),
    window_index: windowIndex,
    window_name: oneLine(windowName, MAX_LABEL),
  };
}
