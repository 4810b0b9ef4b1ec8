import type { PaneRecord } from '../log/pane-record.ts';
import { isPaneClosed, MAX_LABEL, type PollOutcome, WatchedPane } from '../pane/watched-pane.ts';
import type { PaneLocation } from '../protocol/types.ts';
import { LONG_RUN_MS } from '../screen/shell/command-run.ts';
import { oneLine } from '../text/text.ts';
import type { ListedPane } from '../tmux/listing.ts';
import type { CaptureBudget } from './capture-budget.ts';
import { CaptureScheduler, type Pace } from './capture-scheduler.ts';
import { type HostParts, paneHost } from './pane-host.ts';
import { SteadyPrinting } from './steady-printing.ts';
import type { System } from './system.ts';

/** tmux reports a window's activity in whole seconds, so more may follow a change without showing. */
const PULSE_MS = 1300;
const POLL_MS = 100;
const UNDECIDED_MS = 40;
const SPINNER_REST_MS = 500;
const FLOOD_REST_MS = 500;
/** Each poll of a flood takes tmux's time from it, so one that lasts is polled half as often. */
const LONG_FLOOD_POLLS = 3;
const UNCHANGED_POLLS = 5;
/** Without wake-ups, a pane is polled until it has stayed the same this many times. */
const SETTLED_POLLS = 3;
const RESTING: Pace = { revisitMs: null, restMs: SPINNER_REST_MS };

export interface PollerParts extends HostParts {
  budget: CaptureBudget;
  mayWake(): boolean;
  /** Whether a person has the pane in sight, or a client follows it. */
  isAttended(paneId: string): boolean;
  /** A system may accept a watch and stay silent, so all panes are polled until one has been seen to fire. */
  wakeUps: { areProved: boolean };
  onGone(): void;
}

/** Polls one pane whenever it may have changed. */
export class PanePoller {
  readonly pane: WatchedPane;
  /** Whether the pane's tty is watched, or is dead and needs no watch. */
  isArmed = false;
  readonly #scheduler: CaptureScheduler;
  readonly #tty: ReturnType<System['watchTty']>;
  readonly #printing = new SteadyPrinting();
  #listed: ListedPane;
  #pulsedAt: number;
  /** Since the last poll began. */
  #hasFired = false;
  #unchangedPolls = 0;
  #floodPolls = 0;

  constructor(
    record: PaneRecord,
    listed: ListedPane,
    isNew: boolean,
    private readonly parts: PollerParts,
  ) {
    const { system, budget } = parts;
    this.#listed = listed;
    this.#pulsedAt = system.clock.now();
    this.#scheduler = new CaptureScheduler(
      { poll: (isRoutine) => this.#poll(isRoutine), mayWait: () => this.#mayWait() },
      budget,
      system.clock,
    );
    this.#tty = system.watchTty(() => {
      this.#printing.noteSilence(system.clock.now());
      this.#hasFired = true;
      this.#scheduler.wake();
    });
    this.pane = new WatchedPane(record, paneHost(listed.id, this.#scheduler, parts), isNew);
    void this.#scheduler.pollNow();
  }

  /** Whether writes to the pane's tty wake the poller; if not, it polls on a beat. */
  get isWoken(): boolean {
    return this.isArmed && this.parts.wakeUps.areProved;
  }

  /** Takes what a sweep says about the pane. */
  sweep(listed: ListedPane): void {
    this.pane.archiving.isVetoed = listed.archive === 'mixed';
    if (listed !== this.#listed) {
      if (listed.pulse !== this.#listed.pulse) this.#pulsedAt = this.parts.system.clock.now();
      if (listed.tty !== this.#listed.tty || listed.isDead) this.#tty.disarm();
      this.#listed = listed;
      this.pane.record.move(locationOf(listed));
    }
    if (this.#scheduler.polledAt < this.#pulsedAt + PULSE_MS || !this.pane.history) this.#scheduler.nudge();
  }

  stop(): void {
    this.#scheduler.stop();
    this.#tty.disarm();
  }

  #mayWait(): boolean {
    const now = this.parts.system.clock.now();
    if (this.isWoken && !this.#hasFired) this.#printing.noteSilence(now);
    return this.#printing.mayWait(now) && !this.parts.isAttended(this.pane.id);
  }

  async #poll(isRoutine: boolean): Promise<Pace> {
    const { system, mayWake, wakeUps, onGone, onError } = this.parts;
    const hasFired = this.#hasFired;
    const startedAt = system.clock.now();
    this.#hasFired = false;
    // Armed before the capture, or a write just after it would go unseen. A dead pane's tty may be another's by now.
    this.isArmed = mayWake() && (this.#listed.isDead || this.#tty.arm(this.#listed.tty));
    if (!this.isArmed) this.#tty.disarm();
    try {
      const isSpinning = isRoutine && this.#unchangedPolls >= UNCHANGED_POLLS && (await this.pane.isOnlySpinning());
      const outcome = isSpinning ? null : await this.pane.poll();
      const isRunning = this.pane.record.status.activity === 'running';
      const hasPrinted = this.isWoken ? hasFired : outcome?.isChanged;
      if (hasPrinted) this.#printing.notePrinted(startedAt, outcome?.scrolledShare ?? 0, isRunning);
      else this.#printing.noteSilence(startedAt);
      // A watch also fires as its pane closes, and then the poll throws.
      wakeUps.areProved ||= hasFired;
      return outcome ? this.#paceAfter(outcome) : RESTING;
    } catch (error) {
      if (isPaneClosed(error)) onGone();
      else onError(error);
      // The next sweep tries again.
      this.#pulsedAt = system.clock.now();
      return { revisitMs: null, restMs: FLOOD_REST_MS };
    }
  }

  #paceAfter({ isChanged, isFlooding, isBehind }: PollOutcome): Pace {
    this.#unchangedPolls = isChanged ? 0 : this.#unchangedPolls + 1;
    this.#floodPolls = isFlooding ? this.#floodPolls + 1 : 0;
    const floodRestMs = FLOOD_REST_MS * (this.#floodPolls >= LONG_FLOOD_POLLS ? 2 : 1);
    if (isFlooding) return { revisitMs: floodRestMs, restMs: floodRestMs };
    const restMs = this.#unchangedPolls >= UNCHANGED_POLLS ? SPINNER_REST_MS : 0;
    if (isBehind) return { revisitMs: 0, restMs };
    if (this.pane.isUndecided) return { revisitMs: UNDECIDED_MS, restMs };
    if (!this.isWoken && this.#unchangedPolls < SETTLED_POLLS) return { revisitMs: POLL_MS, restMs };
    return { revisitMs: this.pane.isHoldingOutput ? LONG_RUN_MS / 2 : null, restMs };
  }
}

export function locationOf(listed: ListedPane): Omit<PaneLocation, 'title' | 'cwd'> {
  const { id, session, windowIndex, windowName, paneIndex, windowPanes } = listed;
  return {
    pane_id: id,
    session: oneLine(session, MAX_LABEL),
    window_index: windowIndex,
    window_name: oneLine(windowName, MAX_LABEL),
    pane_index: paneIndex,
    window_panes: windowPanes,
  };
}
