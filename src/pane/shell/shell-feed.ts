import { orderOf, placeOf } from '../../log/order.ts';
import type { Body, PaneRecord } from '../../log/pane-record.ts';
import type { EventDraft, LogEvent } from '../../protocol/types.ts';
import { GAP_TEXT, type GapReason, type Progress } from '../../screen/progress.ts';
import type { Line } from '../../screen/screen.ts';
import type { PromptLayout } from '../../screen/shell/entries.ts';
import { type EndedCommand, ExitCodes, type ExitReport } from '../../screen/shell/exit-codes.ts';
import { Prompts } from '../../screen/shell/prompts.ts';
import { ShellReader, type ShellSink } from '../../screen/shell/reader.ts';
import type { InputLine, Tracker } from '../../screen/tracker.ts';
import { textWidth } from '../../text/width.ts';
import type { Capture } from '../../tmux/capture.ts';
import { dateOf, instantOn } from '../../util/clock.ts';
import type { PaneHost } from '../host.ts';
import type { Observation } from '../observation.ts';
import { EventCollector } from './derive.ts';
import { JobTracker } from './job.ts';
import { PromptLearner } from './learn-prompt.ts';
import { ShellStatus } from './status.ts';

const MAX_ABANDONED = 200;
const MAX_REPORTS = 200;

/** Keeps the log of a pane that runs a shell or a plain program. */
export class ShellFeed implements ShellSink {
  readonly prompts = new Prompts();
  /** The addresses of prompt lines that were seen not to run, which scrollback alone cannot tell. */
  readonly abandoned: number[] = [];
  readonly #reader = new ShellReader(this.prompts, this);
  readonly status: ShellStatus;
  readonly #learner = new PromptLearner(this.prompts);
  readonly #exitCodes = new ExitCodes();
  readonly #job = new JobTracker();
  /** The shell's reports wait here for a command to end. */
  #reports: ExitReport[] = [];
  #collection: EventCollector | null = null;
  #ended: EndedCommand[] = [];
  #isAmbiguityMarked = false;

  constructor(
    private readonly record: PaneRecord,
    private readonly tracker: Tracker,
    private readonly host: Pick<PaneHost, 'clock' | 'pollSoon'>,
  ) {
    this.status = new ShellStatus(record.log, this.#reader, this.prompts, host);
  }

  get isHoldingOutput(): boolean {
    return this.#reader.isHoldingOutput || this.#learner.isWaiting;
  }

  /** Reads what a pane held at first sight, and gives its events instead of logging them. */
  readHistory(lines: Line[], input: InputLine | null, capture: Capture): EventCollector {
    const collection = new EventCollector();
    this.#collection = collection;
    const progress = { lines, input, rewoundTo: null, gap: null, mayRepaint: false };
    this.#reader.read(progress, { ...layoutOf(capture), now: null, isAllOutput: false, isJobRunning: false });
    this.#collection = null;
    return collection;
  }

  noteReports(reports: ExitReport[]): void {
    if (reports.length > 0) this.#reports = [...this.#reports, ...reports].slice(-MAX_REPORTS);
  }

  read(progress: Progress, observation: Observation): void {
    const { capture, foreground, at } = observation;
    const { input, lines, gap } = progress;
    if (gap !== 'ambiguous' && lines.length > 0) this.#isAmbiguityMarked = false;
    this.lookAtCursor(progress, observation, at.now);
    // Output can follow a command on its line, so only a cursor on a prompt's first row counts here.
    const isAtPrompt = this.prompts.isBefore(input) && textWidth(input?.left ?? '') < capture.screen.width;
    this.#job.note(foreground, { isAtPrompt, isCaughtUp: input !== null && !gap });

    this.status.noteLines(lines, at.date);
    const job = { isAllOutput: this.#job.printedAllNewLines, isJobRunning: this.#job.isRunning };
    this.#reader.read(progress, { ...layoutOf(capture), ...job, now: at.now });
    if (capture.facts.dead) this.#reader.end();
    this.#addExitCodes(at.now);
  }

  /** Learns the prompt, if a shell has the terminal. */
  lookAtCursor(
    { input, lines }: Pick<Progress, 'input' | 'lines'>,
    { capture: { facts, screen }, foreground }: Pick<Observation, 'capture' | 'foreground'>,
    now: number | null,
  ): void {
    // A remote shell cannot be named. Joining does little harm to the others, which seldom leave such a row.
    if (foreground.kind !== 'program') {
      this.prompts.wrapsByHand = foreground.kind === 'carrier' || /zsh$/.test(facts.command);
    }
    const isUnderCommand = this.#reader.running !== null || this.#reader.isContinuing || lines.length > 0;
    if (input) this.#learner.note({ input, screen, foreground, isUnderCommand }, now);
  }

  /** An agent has the pane for now. */
  yieldPane(): void {
    this.status.dropQuestion();
    this.#reader.cut();
  }

  /** The pane's process has ended. */
  end(): void {
    this.#reader.end();
  }

  put(draft: EventDraft): void {
    const place = placeOf(draft.order);
    if (place?.era === this.tracker.eras.current) this.tracker.claim(place.address);
    if (this.#collection) {
      this.#collection.put(draft);
      return;
    }

    if (draft.kind === 'command' && !draft.meta?.running) this.#ended.push(draft);
    // A command that came back from a checkpoint keeps what was known about its start.
    const { ts, source, historical } = this.record.log.get(draft.id) ?? draft;
    this.record.log.put({ ...draft, ts, source, historical });
  }

  putBody(id: string, body: Body): void {
    (this.#collection ?? this.record).putBody(id, body);
  }

  dateOf(time: number): number {
    return dateOf(time, instantOn(this.host.clock));
  }

  abandon(address: number): void {
    if (this.abandoned.push(address) > MAX_ABANDONED) this.abandoned.shift();
  }

  gap(reason: GapReason): boolean {
    const { log } = this.record;
    // A flood, or a program that keeps wiping its screen, is one gap with what could be seen of it below.
    const previous = log.events.findLast(({ kind }) => kind !== 'output');
    if (previous?.meta?.reason === reason || (reason === 'ambiguous' && this.#isAmbiguityMarked)) return false;
    this.#isAmbiguityMarked = reason === 'ambiguous';
    // With nothing before it in the log, a gap has to say where earlier pages end.
    const start = log.events.length === 0 ? orderOf(this.tracker.eras.placeAt(0)) : undefined;
    log.append(
      {
        ts: this.host.clock.date(),
        kind: 'gap',
        text: GAP_TEXT[reason],
        source: 'screen',
        historical: false,
        meta: { reason },
      },
      start,
    );
    return true;
  }

  #addExitCodes(now: number): void {
    const { log } = this.record;
    const ended = this.#ended.splice(0);
    if (ended.length === 0) return;
    for (const [id, { exitCode, durationMs }] of this.#exitCodes.pair(ended, this.#reports.splice(0), now)) {
      const event = log.get(id);
      if (!event) continue;
      if (exitCode === null) this.#takeBack(event);
      else log.put({ ...event, meta: { ...event.meta, exit_code: exitCode, duration_ms: durationMs ?? undefined } });
    }
  }

  #takeBack(cancelled: LogEvent): void {
    const place = placeOf(cancelled.id);
    if (place) this.#reader.disown(place.address);
    this.record.log.splice([], (event) => event === cancelled);
  }
}

export function layoutOf({ facts, screen }: Pick<Capture, 'facts' | 'screen'>): PromptLayout {
  return { width: screen.width, folder: facts.cwd.slice(facts.cwd.lastIndexOf('/') + 1) };
}
