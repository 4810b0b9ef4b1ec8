import { orderOf, placeOf } from '../../log/order.ts';
import type { Body, PaneRecord } from '../../log/pane-record.ts';
import type { EventDraft, LogEvent, PaneStatus } from '../../protocol/types.ts';
import { findDialog } from '../../screen/dialog.ts';
import { GAP_TEXT, type GapReason, type Progress } from '../../screen/progress.ts';
import type { Line } from '../../screen/screen.ts';
import type { PromptLayout } from '../../screen/shell/entries.ts';
import { type EndedCommand, ExitCodes } from '../../screen/shell/exit-codes.ts';
import { Prompts } from '../../screen/shell/prompts.ts';
import { ShellReader, type ShellSink } from '../../screen/shell/reader.ts';
import type { InputLine, Tracker } from '../../screen/tracker.ts';
import { oneLine } from '../../text/text.ts';
import { textWidth } from '../../text/width.ts';
import type { Capture } from '../../tmux/capture.ts';
import type { ExitReportFile } from '../../watch/exit-reports.ts';
import { EventCollector } from './derive.ts';
import { type Foreground, foregroundOf } from './foreground.ts';
import { JobTracker } from './job.ts';
import { learnPrompt } from './learn-prompt.ts';
import { ShellQuestions } from './questions.ts';

const MAX_HEADLINE = 160;
const MAX_ABANDONED = 200;
const REPL_PROMPT = /^(?:>>>|\S{0,40}[>#]|In \[\d+\]:|\(\w+\)) $/;

/** Keeps the log and the status of a pane that runs a shell or a plain program. */
export class ShellFeed implements ShellSink {
  readonly prompts = new Prompts();
  /** The addresses of prompt lines that were seen not to run, which scrollback alone cannot tell. */
  readonly abandoned: number[] = [];
  readonly #reader = new ShellReader(this.prompts, this);
  readonly #questions: ShellQuestions;
  readonly #exitCodes = new ExitCodes();
  readonly #job = new JobTracker();
  #foreground: Foreground = { kind: 'shell', group: null };
  #collection: EventCollector | null = null;
  #ended: EndedCommand[] = [];
  #isAmbiguityMarked = false;

  constructor(
    private readonly record: PaneRecord,
    private readonly tracker: Tracker,
    private readonly exitReports: ExitReportFile,
  ) {
    this.#questions = new ShellQuestions(record.log);
  }

  get isHoldingOutput(): boolean {
    return this.#reader.isHoldingOutput;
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

  read(progress: Progress, capture: Capture, now: number): void {
    const { input, lines, gap } = progress;
    if (gap !== 'ambiguous' && lines.length > 0) this.#isAmbiguityMarked = false;
    this.lookAtCursor(progress, capture);
    // Output can follow a command on its line, so only a cursor on a prompt's first row counts here.
    const isAtPrompt = this.prompts.isBefore(input) && textWidth(input?.left ?? '') < capture.screen.width;
    this.#job.note(this.#foreground, { isAtPrompt, isCaughtUp: input !== null && !gap });

    this.#questions.noteAnswer(lines, now);
    const job = { isAllOutput: this.#job.printedAllNewLines, isJobRunning: this.#job.isRunning };
    this.#reader.read(progress, { ...layoutOf(capture), ...job, now });
    if (capture.facts.dead) this.#reader.end();
    this.#addExitCodes(now);
  }

  /** Finds out what has the terminal, and learns its prompt if it is a shell. */
  lookAtCursor({ input, lines }: Pick<Progress, 'input' | 'lines'>, { facts, screen }: Capture): void {
    const foreground = foregroundOf(facts);
    this.#foreground = foreground;
    // A remote shell cannot be named. Joining does little harm to the others, which seldom leave such a row.
    if (foreground.kind !== 'program') {
      this.prompts.wrapsByHand = foreground.kind === 'carrier' || /zsh$/.test(facts.command);
    }
    const isUnderCommand = this.#reader.running !== null || this.#reader.isContinuing || lines.length > 0;
    if (input) learnPrompt(this.prompts, { input, screen, foreground, isUnderCommand });
  }

  /** Also logs a question that has just appeared. `now` is null at first sight. */
  status({ facts, screen }: Capture, input: InputLine | null, now: number | null): PaneStatus {
    const line = screen.alternate ? null : input;
    const isAtPrompt = this.#reader.isAtPrompt && line !== null;
    const dialog = isAtPrompt || facts.dead ? null : findDialog(screen);
    if (this.#questions.update(dialog && { dialog, screen, line }, now).isNew) this.#reader.cut();

    const question = this.#questions.open;
    const { running, lastCommand } = this.#reader;
    const hasShell = this.#foreground.kind === 'shell';
    const isStarting = hasShell && !running && screen.rows.every((row) => row === '');
    const isIdle = isAtPrompt || isStarting || facts.dead || REPL_PROMPT.test(line?.left ?? '');
    const command = isAtPrompt ? lastCommand : running;
    const busyness = isIdle ? 'idle' : 'running';
    return {
      tool: isAtPrompt || hasShell || running ? 'shell' : 'other',
      activity: question ? 'waiting' : busyness,
      headline: oneLine(question?.text ?? command?.text ?? (isIdle ? '' : facts.command), MAX_HEADLINE),
      question,
    };
  }

  /** An agent has the pane for now. */
  yieldPane(): void {
    this.#questions.update(null, null);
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
      { ts: Date.now(), kind: 'gap', text: GAP_TEXT[reason], source: 'screen', historical: false, meta: { reason } },
      start,
    );
    return true;
  }

  #addExitCodes(now: number): void {
    const { log } = this.record;
    const ended = this.#ended.splice(0);
    if (ended.length === 0) return;
    for (const [id, { exitCode, durationMs }] of this.#exitCodes.pair(ended, this.exitReports.takeNew(), now)) {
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
