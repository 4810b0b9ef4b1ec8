import type { PaneCheckpoint } from '../../checkpoint/schemas.ts';
import { orderOf, type Place, placeOf } from '../../log/order.ts';
import type { Body, PaneRecord } from '../../log/pane-record.ts';
import type { EventDraft, EventMeta, LogEvent, PaneStatus } from '../../protocol/types.ts';
import { type GapReason, gapDraft, type Progress } from '../../screen/progress.ts';
import type { Line } from '../../screen/screen.ts';
import type { PromptLayout } from '../../screen/shell/entries.ts';
import { type EndedCommand, ExitCodes, type ExitReport } from '../../screen/shell/exit-codes.ts';
import { editingOn } from '../../screen/shell/line-editor.ts';
import type { Prompts } from '../../screen/shell/prompts.ts';
import { type Circumstances, ShellReader, type ShellSink } from '../../screen/shell/reader.ts';
import type { ShellReport } from '../../screen/shell/reports.ts';
import type { InputLine, Tracker } from '../../screen/tracker.ts';
import { textWidth } from '../../text/width.ts';
import type { Capture } from '../../tmux/capture.ts';
import { dateOf, instantOn } from '../../util/clock.ts';
import type { PaneHost } from '../host.ts';
import type { Observation } from '../observation.ts';
import type { Scrollback } from '../scrollback/scrollback.ts';
import { EventCollector, historyCircumstances } from './derive.ts';
import { JobTracker } from './job.ts';
import { LackingInit } from './lacking-init.ts';
import { PromptLearner } from './learn-prompt.ts';
import { ProgramWatch } from './program-watch.ts';
import { ShellStatus } from './status.ts';

const MAX_ABANDONED = 200;
const MAX_REPORTS = 200;

/** What was seen of a shell and cannot be read again from its scrollback. */
type SavedShell = Pick<PaneCheckpoint, 'abandoned' | 'wraps_by_hand' | 'transient_mark' | 'undecided_from'>;

/** Keeps the log of a pane that runs a shell or a plain program. */
export class ShellFeed implements ShellSink {
  /** The orders of prompt lines that were seen not to run, which scrollback alone cannot tell. */
  abandoned: string[] = [];
  readonly status: ShellStatus;
  readonly #reader: ShellReader;
  readonly #learner: PromptLearner;
  readonly #exitCodes = new ExitCodes();
  readonly #lacking = new LackingInit();
  readonly #job = new JobTracker();
  readonly #programs = new ProgramWatch();
  /** Exit codes that name no command wait here for one to end. */
  #reports: ExitReport[] = [];
  #collection: EventCollector | null = null;
  #ended: EndedCommand[] = [];
  #isAmbiguityMarked = false;
  #hasReadLastPoll = false;

  constructor(
    private readonly record: PaneRecord,
    private readonly tracker: Tracker,
    private readonly scrollback: Pick<Scrollback, 'floor'>,
    readonly prompts: Prompts,
    private readonly host: Pick<PaneHost, 'clock' | 'pollSoon' | 'shellInitLine'>,
  ) {
    this.#reader = new ShellReader(prompts, this);
    this.#learner = new PromptLearner(prompts);
    this.status = new ShellStatus(record.log, this.#reader, prompts, host);
  }

  get isHoldingOutput(): boolean {
    return this.#reader.isHoldingOutput || this.#learner.isWaiting;
  }

  /** Whether another poll, soon, will settle what has become of a line. */
  get isUndecided(): boolean {
    return this.#hasReadLastPoll && this.#reader.sorter.isUndecided;
  }

  save(): SavedShell {
    return {
      abandoned: this.abandoned,
      wraps_by_hand: this.prompts.wrapsByHand,
      transient_mark: this.prompts.transientMark,
      undecided_from: this.#reader.sorter.heldFrom,
    };
  }

  restore({ abandoned = [], wraps_by_hand = false, transient_mark }: SavedShell): void {
    this.abandoned = abandoned;
    this.prompts.wrapsByHand = wraps_by_hand;
    if (transient_mark) this.prompts.expectTransient(transient_mark);
  }

  /** Reads what a pane held at first sight, and gives its events instead of logging them. */
  readHistory(lines: Line[], input: InputLine | null, observation: Observation, reportedFrom: number): EventCollector {
    const { capture, foreground } = observation;
    const collection = new EventCollector();
    this.#collection = collection;
    const { end } = this.tracker;
    const editing = input && !capture.screen.alternate ? editingOn(capture.screen, this.prompts) : null;
    const progress = { lines, input, rewoundTo: null, gap: null, mayRepaint: false };
    const known = { end, reportedFrom, editing, clearedAt: this.#clearedAt(capture) };
    this.#reader.read(progress, { ...historyCircumstances(layoutOf(capture), lines), ...known });
    this.#programs.note(foreground, capture.facts.cwd);
    if (this.prompts.isBefore(input)) this.#programs.notePrompt();
    this.#collection = null;
    return collection;
  }

  /** Takes the reports of every poll. Without a `date` they are those that waited for the daemon. */
  noteReports(reports: ShellReport[], date: number | null, shownCount: number): void {
    this.#hasReadLastPoll = date === null;
    const unclaimed = this.#reader.sorter.reports.commands.note(reports, date, shownCount);
    if (unclaimed.length > 0 && date !== null) this.#reports = [...this.#reports, ...unclaimed].slice(-MAX_REPORTS);
  }

  /** Gives the line at the cursor. */
  read(seen: Progress, observation: Observation): InputLine | null {
    const { capture, foreground, at } = observation;
    const { facts, screen } = capture;
    this.#hasReadLastPoll = true;
    this.#programs.note(foreground, facts.cwd);
    const progress = this.#withMissedClear(seen, capture);
    const { input, lines, gap } = progress;
    if (gap !== 'ambiguous' && lines.length > 0) this.#isAmbiguityMarked = false;
    this.lookAtCursor(progress, observation, at.now);
    // Output can follow a command on its line, so only a cursor on a prompt's first row counts here.
    const isAtPrompt = this.prompts.isBefore(input) && textWidth(input?.left ?? '') < screen.width;
    this.#job.note(foreground, { isAtPrompt, isCaughtUp: input !== null && !gap });

    this.status.noteLines(lines, at.date);
    this.#reader.read(progress, this.#circumstances(observation));
    if (this.prompts.isBefore(input)) this.#programs.notePrompt();
    if (facts.dead) this.end();
    this.#addExitCodes(at.now);
    return input;
  }

  statusAt(observation: Observation, input: InputLine | null, { historical = false } = {}): PaneStatus {
    const { isAtPrompt, reports } = this.#reader.sorter;
    this.#lacking.update(observation, { isAtPrompt, isReporting: reports.isReporting });
    const { shell } = this.#lacking;
    const status = this.status.update(observation, input, { historical });
    return { ...status, lacks_shell_init: shell && { shell, line: this.host.shellInitLine(shell) } };
  }

  /** Learns the prompt, if a shell has the terminal. */
  lookAtCursor(
    { input, lines }: Pick<Progress, 'input' | 'lines'>,
    { capture: { facts, screen }, foreground }: Pick<Observation, 'capture' | 'foreground'>,
    now: number | null,
  ): void {
    // A remote shell cannot be named. Joining does little harm to the others, which seldom leave such a row.
    if (foreground.kind !== 'program' || /zsh$/.test(facts.command)) {
      this.prompts.wrapsByHand = foreground.kind === 'carrier' || /zsh$/.test(facts.command);
    }
    this.prompts.folder = layoutOf({ facts, screen }).folder;
    const { reports, isContinuing } = this.#reader.sorter;
    const isUnderCommand = this.#reader.running !== null || isContinuing || lines.length > 0;
    if (!input || reports.isBusy(foreground.group)) return;
    this.#learner.note({ input, screen, foreground, isUnderCommand, isContinuing }, now);
  }

  /** An agent has the pane for now, from a place on. */
  yieldPane(before: Place): void {
    this.status.dropQuestion();
    this.#reader.logUnplaced(before, this.host.clock.now());
    this.#reader.cut();
  }

  /** The pane's process has ended. */
  end(): void {
    this.#reader.logUnplaced(this.tracker.end, this.host.clock.now());
    this.#reader.end();
  }

  put(draft: EventDraft): void {
    const place = placeOf(draft.order);
    if (place?.era === this.tracker.eras.current) this.tracker.claim(place.address);
    if (this.#collection) {
      this.#collection.put(draft);
      return;
    }

    if (draft.kind === 'command' && !draft.meta?.running && draft.source !== 'hook') this.#ended.push(draft);
    // A command that came back from a checkpoint keeps what was known about its start.
    const known = this.record.log.get(draft.id) ?? draft;
    const { ts, source, historical, cwd } = known;
    this.record.log.put({ ...draft, ts, source, historical, cwd, meta: withKnown(draft.meta, known.meta) });
  }

  putBody(id: string, body: Body): void {
    (this.#collection ?? this.record).putBody(id, body);
  }

  dateOf(time: number): number {
    return dateOf(time, instantOn(this.host.clock));
  }

  date(): number {
    return Math.max(this.host.clock.date(), ...this.record.log.events.map(({ ts }) => (ts ?? 0) + 1));
  }

  abandon(place: Place): void {
    // A command that is later drawn in its place must have another order.
    this.tracker.claim(place.address);
    const order = orderOf(place);
    if (!this.abandoned.includes(order)) this.abandoned = [...this.abandoned, order].slice(-MAX_ABANDONED);
  }

  gap(reason: GapReason): boolean {
    const { log } = this.record;
    // A flood, or a program that keeps wiping its screen, is one gap with what could be seen of it below.
    const previous = log.events.findLast(({ kind }) => kind !== 'output');
    if (previous?.meta?.reason === reason || (reason === 'ambiguous' && this.#isAmbiguityMarked)) return false;
    this.#isAmbiguityMarked = reason === 'ambiguous';
    // With nothing before it in the log, a gap has to say where earlier pages end.
    const start = log.events.length === 0 ? orderOf(this.tracker.eras.placeAt(0)) : undefined;
    log.append(gapDraft(reason, this.host.clock.date()), start);
    return true;
  }

  /** The tracker cannot see a clear after which the same is drawn again. The shell's reports, or its children, can. */
  #withMissedClear(progress: Progress, { excerpt, screen }: Capture): Progress {
    const clues = { width: screen.width, ranProgram: this.#programs.ranProgram };
    if (excerpt.firstRow > 0 || !progress.input || !this.#reader.hasMissedClear(progress, clues)) return progress;
    const { tracker } = this;
    // If there was no clear after all, reading from the top would bring back what was forgotten.
    const showsForgotten = this.scrollback.floor > tracker.anchor.address - excerpt.offsetOf(tracker.anchor.row);
    const advance = showsForgotten ? progress : tracker.advance(tracker.restart(excerpt), 0);
    return { ...advance, gap: 'cleared', mayRepaint: false };
  }

  #circumstances({ capture, foreground, at, wasStalled }: Observation): Circumstances {
    const { facts, screen } = capture;
    return {
      ...layoutOf(capture),
      ...{ now: at.now, cwd: facts.cwd, end: this.tracker.end, foreground },
      isAllOutput: this.#job.printedAllNewLines,
      isJobRunning: this.#job.isRunning,
      editing: foreground.kind === 'program' || screen.alternate ? null : editingOn(screen, this.prompts),
      clearedAt: this.#clearedAt(capture),
      ranNothing: this.#programs.ranNothing,
      wasStalled,
    };
  }

  /** Rows only go into the history of a screen that is not full when it is cleared. */
  #clearedAt({ screen, excerpt: { extent } }: Capture): number | null {
    const { row, address } = this.tracker.anchor;
    return row > 0 && row === extent.historySize && screen.cursor.y < screen.height - 1 ? address : null;
  }

  #addExitCodes(now: number): void {
    const { log } = this.record;
    const ended = this.#ended.splice(0);
    if (ended.length === 0) return;
    this.#lacking.noteUnreported();
    for (const [id, { exitCode, durationMs }] of this.#exitCodes.pair(ended, this.#reports.splice(0), now)) {
      const event = log.get(id);
      if (!event) continue;
      if (exitCode === null) this.#takeBack(event);
      else log.put({ ...event, meta: { ...event.meta, exit_code: exitCode, duration_ms: durationMs ?? undefined } });
    }
  }

  #takeBack(cancelled: LogEvent): void {
    const place = placeOf(cancelled.id);
    if (place) this.#reader.disown(place);
    this.record.log.splice([], (event) => event === cancelled);
  }
}

/** A restart can read the report of a command's end after a capture that still shows it running. */
function withKnown(meta: EventMeta | undefined, known: EventMeta = {}): EventMeta | undefined {
  const { running, exit_code, duration_ms } = known;
  const ended = running && exit_code !== undefined ? { ...meta, exit_code, duration_ms } : meta;
  return known.private ? { ...ended, private: true } : ended;
}

export function layoutOf({ facts, screen }: Pick<Capture, 'facts' | 'screen'>): PromptLayout {
  return { width: screen.width, folder: facts.cwd.slice(facts.cwd.lastIndexOf('/') + 1) };
}
