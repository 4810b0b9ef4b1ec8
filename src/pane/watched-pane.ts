import type { ForgetMark, PaneCheckpoint } from '../checkpoint/schemas.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { PaneStatus } from '../protocol/types.ts';
import { steadyText } from '../screen/fingerprint.ts';
import { gapDraft } from '../screen/progress.ts';
import { saveEnd } from '../screen/saved-end.ts';
import { Prompts } from '../screen/shell/prompts.ts';
import { oneLine } from '../text/text.ts';
import type { Capture } from '../tmux/capture.ts';
import { unlessAborted } from '../util/abort.ts';
import { Queue } from '../util/queue.ts';
import { applyBootstrap, gatherBootstrap, readerForNewPane } from './bootstrap.ts';
import { cutsCommand, ForgottenFilter, forgetMarkAt, MARK_ROWS } from './forgetting.ts';
import type { PaneHistory } from './history.ts';
import type { PaneArchive, PaneHost } from './host.ts';
import type { Observation } from './observation.ts';
import { PaneArchiving } from './pane-archiving.ts';
import type { PaneReader, ReaderParts } from './pane-reader.ts';
import { beganWithReplay, hasReplayEnded } from './replay.ts';
import { ScreenKeeper } from './screen-keeper.ts';
import { MIN_ROWS } from './scrollback/follower.ts';

const CHECKPOINT_EVENTS = 100;
/** A saved pane's text is printed in a moment. A shell that shows no prompt by then is read as it is. */
const REPLAY_PATIENCE_MS = 5000;
const REPLAY_RETRY_MS = 50;
/** Time enough to cancel one line and enter another. */
const STALL_MS = 800;
export const MAX_LABEL = 200;

/** What a poll found, as far as it bears on when the next is due. */
export interface PollOutcome {
  isChanged: boolean;
  /** The pane prints faster than it can be followed. */
  isFlooding: boolean;
  /** There are more lines than one poll reads. */
  isBehind: boolean;
  /** The new lines, as a share of all that tmux can hold. Infinite when they could not all be read. */
  scrolledShare: number;
}

/**
 * Keeps one pane's record up to date. A poll first gathers, which waits on the outside world and changes nothing, and
 * then applies, which makes every change and never waits. Polls, forgetting, suspending and closing take turns.
 */
export class WatchedPane {
  /** While it is set the pane is not read, and stays as it is. */
  isPaused = false;
  readonly archiving: PaneArchiving;
  readonly #openedAt: number;
  readonly #turns = new Queue();
  readonly #closing = new AbortController();
  readonly #screens: ScreenKeeper;
  readonly #parts: ReaderParts;
  /** Null until the pane has been bootstrapped, and again just after it is forgotten. */
  #reader: PaneReader | null = null;
  /** Null unless the pane has ever been forgotten. */
  #forgottenFilter: ForgottenFilter | null = null;
  /** Null until the first poll. */
  #pid: number | null = null;
  #suspensions = 0;

  constructor(
    readonly record: PaneRecord,
    private readonly host: PaneHost,
    /** It opened while the daemon ran. */
    private readonly isNew: boolean,
  ) {
    this.#screens = new ScreenKeeper(record.snapshots);
    this.archiving = new PaneArchiving(record, host, this);
    this.#openedAt = host.clock.now();
    this.#parts = { record, host, prompts: new Prompts(), capture: (rows, skip) => this.#capture(rows, skip) };
    record.log.withoutForgotten = (draft) => this.#forgottenFilter?.event(draft) ?? draft;
  }

  get id(): string {
    return this.record.id;
  }

  /** Null until the pane has been read. */
  get history(): PaneHistory | null {
    return this.#reader;
  }

  get archive(): PaneArchive | undefined {
    return this.host.archive;
  }

  /** Whether there is output that will be logged once more time has passed. */
  get isHoldingOutput(): boolean {
    return this.#reader?.feed.isHoldingOutput ?? false;
  }

  /** Whether another poll, soon, will settle what has become of a line. */
  get isUndecided(): boolean {
    return this.#reader?.feed.isUndecided ?? false;
  }

  get forgottenAt(): number | null {
    return this.host.storage.marks().forgotten?.at ?? null;
  }

  /** When the user last moved the read position. */
  get seenAt(): number | null {
    return this.host.storage.marks().seen?.at ?? null;
  }

  /** Polls the pane now, and resolves once its record shows the result. */
  refresh(): Promise<void> {
    return this.host.pollNow();
  }

  async whenRead(): Promise<PaneHistory | null> {
    if (!this.#reader) await this.refresh();
    return this.#reader;
  }

  /** A fresh capture that the log does not get to see. */
  capture(): Promise<Capture> {
    return this.#capture(0, 0);
  }

  /** Whether the screen differs from the last poll's only in what moves by itself. It spares all the reading. */
  async isOnlySpinning(): Promise<boolean> {
    return !this.isHoldingOutput && !this.isUndecided && this.#screens.isSteady(await this.capture());
  }

  /** For the host, which decides when. Null while the pane is suspended. */
  poll(): Promise<PollOutcome | null> {
    return this.#turns.run(() => this.#poll());
  }

  /** Nothing that is drawn and gone again while `work` runs becomes an event or a snapshot. */
  async suspend<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.refresh();
    await this.#turns.run(async () => this.#suspensions++);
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
    const at = seq >= log.seq ? this.host.clock.date() : (log.events.findLast((event) => event.seq <= seq)?.ts ?? 0);
    this.host.storage.setMarks({ seen: { at, log_id: log.id, seq: log.seenSeq } }).catch(this.host.onError);
  }

  /** Starts a new log in which nothing from before now can appear. */
  async forget(): Promise<void> {
    const { stored } = await this.#turns.run(async () => {
      // What a closed pane showed cannot come back, so there is no need to know where it ends.
      const capture = await this.#capture(MARK_ROWS, 0).catch((error) =>
        isPaneClosed(error) ? null : Promise.reject(error),
      );
      const date = this.host.clock.date();
      // Transcripts are forgotten by time, and the clock may have been set back since their last entries.
      const at = this.record.log.events.reduce((newest, { ts }) => Math.max(newest, ts ?? 0), date);
      // The next poll is no longer the first, which would load the checkpoint or take all that it sees for new.
      this.#pid ??= capture?.facts.pid ?? null;
      const { prompts } = this.#parts;
      const stored = this.#wipe(capture ? forgetMarkAt(capture, at, prompts) : { at, bookmarks: [] }, date);
      if (capture && cutsCommand(capture, prompts)) this.record.log.append(gapDraft('forgotten', date));
      return { stored };
    });
    await Promise.all([stored, this.refresh()]);
  }

  /** The pane has gone. A poll that waits for tmux is given up. Its log and its agents' history can still be read. */
  close(closedAt?: number): Promise<void> {
    return this.#stop(() => {
      this.#reader?.close();
      this.record.close(closedAt ?? this.host.clock.date());
      this.host.archive?.writeSoon();
    });
  }

  /** Nobody will read the pane again. */
  dispose(): Promise<void> {
    return this.#stop(() => this.#setReader(null));
  }

  checkpoint(): PaneCheckpoint | null {
    return this.#closing.signal.aborted ? null : this.save();
  }

  /** Null until the pane has been read. */
  save(): PaneCheckpoint | null {
    if (!this.#reader || this.#pid === null) return null;
    const { tracker } = this.#reader.follower;
    const { recorder } = this.archiving;
    const log = this.record.log.save(CHECKPOINT_EVENTS);
    return {
      pid: this.#pid,
      fingerprint: this.#screens.fingerprint,
      log: { ...log, events: log.events.filter((event) => !recorder.withholds(event)) },
      is_private: recorder.isPrivate,
      state_since: this.record.stateSince,
      last_activity_at: this.record.lastActivityAt,
      ...saveEnd(tracker.anchor, tracker.known.screen),
      eras: tracker.eras.save(),
      ...this.#reader.feed.save(),
      tenant: this.#reader.agents.save(),
    };
  }

  async #poll(): Promise<PollOutcome | null> {
    if (this.#suspensions > 0 || this.isPaused) return null;
    const { signal } = this.#closing;
    const apply = await unlessAborted(signal, () => this.#gather());
    signal.throwIfAborted();
    return apply();
  }

  /** Gives the function that applies what it has read. */
  async #gather(): Promise<() => PollOutcome> {
    const shownReports = this.#reader ? 0 : this.host.peekShellReports().length;
    const askedAt = this.host.clock.now();
    const capture = await this.#capture(this.#reader?.follower.rowsWanted ?? MIN_ROWS, 0);
    const isFirst = this.#pid === null;
    const isReplay = isFirst && beganWithReplay(capture);
    const reader = this.#reader ?? (isFirst && this.isNew && !isReplay ? readerForNewPane(capture, this.#parts) : null);
    if (reader) {
      const observation = await reader.gather(capture, { wasStalled: this.host.clock.now() - askedAt > STALL_MS });
      return () => this.#apply(reader, observation);
    }

    const saved = isFirst && !this.isNew ? await this.host.storage.loadSaved(this.record.log.capacity) : null;
    const newest = isReplay && !saved ? await this.#afterReplay(capture) : capture;
    const bootstrap = await gatherBootstrap({ capture: newest, shownReports }, this.#parts, saved);
    const shown = bootstrap.continuation?.capture ?? newest;
    return () => {
      const { forgotten, seen } = this.host.storage.marks();
      this.#setReader(bootstrap.reader);
      const { capture: last, at, shellReports } = bootstrap.observation;
      this.host.takeShellReports(shellReports.length);
      this.#forgottenFilter = forgotten
        ? new ForgottenFilter(forgotten, bootstrap.reader, shown, this.host.storage)
        : null;
      this.#noteScreen(shown, at.date, { isFollowed: shown === last });
      this.archiving.noteOptions(last);
      if (saved) this.archiving.restore(saved);
      this.archiving.atFirstSight({ earliest: saved?.savedAt, isReplay: isReplay && !saved }, () =>
        applyBootstrap(bootstrap, this.record, (status) => this.#setStatus(status, at.date)),
      );
      if (seen?.log_id === this.record.log.id) this.record.log.markSeen(seen.seq);
      this.host.storage.saveSoon();
      return { isChanged: true, isFlooding: false, isBehind: false, scrolledShare: 0 };
    };
  }

  /** Waits for the prompt that follows a saved pane's text. */
  async #afterReplay(first: Capture): Promise<Capture> {
    const { clock } = this.host;
    for (;;) {
      const hasEnded = await hasReplayEnded(first, this.host);
      const capture = await this.#capture(MIN_ROWS, 0);
      if ((hasEnded && capture.screen.cursor.x > 0) || clock.now() > this.#openedAt + REPLAY_PATIENCE_MS)
        return capture;
      await new Promise<void>((resolve) => clock.after(REPLAY_RETRY_MS, resolve));
    }
  }

  #apply(reader: PaneReader, observation: Observation): PollOutcome {
    const { record } = this;
    const { capture, at } = observation;
    const seqBefore = record.log.seq;
    this.#setReader(reader);
    this.host.takeShellReports(observation.shellReports.length);
    this.#forgottenFilter?.note(capture);
    this.archiving.noteOptions(capture);
    const { status, progress } = reader.apply(observation);
    this.#setStatus(status, at.date);

    const isChanged =
      this.#noteScreen(capture, at.date, { isFollowed: Boolean(progress?.input) }) || record.log.seq !== seqBefore;
    if (isChanged) record.setClocks({ lastActivityAt: at.date });
    if (isChanged || progress?.lines.length) this.host.storage.saveSoon();
    const isFlooding = progress ? progress.gap === 'overrun' : !capture.screen.alternate;
    const isBehind = progress !== null && !progress.input;
    const lines = isFlooding || isBehind ? Number.POSITIVE_INFINITY : (progress?.lines.length ?? 0);
    const { historyLimit, height } = capture.excerpt.extent;
    return { isChanged, isFlooding, isBehind, scrolledShare: lines / (historyLimit + height) };
  }

  #setStatus(status: PaneStatus, date: number): void {
    this.record.setStatus(this.#forgottenFilter?.status(status) ?? status, date);
  }

  /** Says whether the screen is a new one. */
  #noteScreen(capture: Capture, date: number, progress: { isFollowed: boolean }): boolean {
    const { facts, screen } = capture;
    const title = oneLine(this.#forgottenFilter?.title(screen.title) ?? screen.title, MAX_LABEL);
    const isNewTitle = steadyText(title) !== steadyText(this.record.location.title);
    this.record.move({ cwd: facts.cwd || this.record.location.cwd, ...(isNewTitle && { title }) });
    this.#pid = facts.pid;
    return this.#screens.note(capture, date, () => this.#forgottenFilter?.screen(capture, progress) ?? screen);
  }

  /** Takes effect at once; the promise says whether the mark was also stored. */
  #wipe(forgotten: ForgetMark, date: number): Promise<void> {
    const { record, host } = this;
    this.#setReader(null);
    // Commands that no poll has heard of yet are forgotten too.
    host.takeShellReports(Number.POSITIVE_INFINITY);
    this.archiving.recorder.drop();
    record.log.restore();
    record.dropBodiesAndSnapshots();
    record.setStatus({ ...record.status, headline: '', question: null }, date);
    record.move({ title: '' });
    record.noteForgotten();
    return host.storage.setMarks({ forgotten, seen: undefined });
  }

  #setReader(reader: PaneReader | null): void {
    if (reader === this.#reader) return;
    this.#reader?.agents.close();
    this.#reader = reader;
    this.host.agents.setReader(reader?.agents ?? null);
  }

  #stop(finish: () => void): Promise<void> {
    this.#closing.abort(this.#closedError());
    return this.#turns.run(async () => finish());
  }

  async #capture(rows: number, skip: number): Promise<Capture> {
    const capture = await unlessAborted(this.#closing.signal, () => this.host.capture(rows, skip));
    if (!capture) throw this.#closedError();
    return capture;
  }

  #closedError(): Refusal {
    return new Refusal(409, 'pane_closed', `Pane ${this.id} is closed.`);
  }
}

export function isPaneClosed(error: unknown): boolean {
  return error instanceof Refusal && error.code === 'pane_closed';
}
