import { orderOf, placeOf } from '../log/order.ts';
import type { Body, PaneRecord } from '../log/pane-record.ts';
import { oneLine } from '../log/text.ts';
import type { EventDraft, PaneStatus } from '../log/types.ts';
import { textWidth } from '../log/width.ts';
import { findDialog } from '../screen/dialog.ts';
import { GAP_TEXT, type GapReason, type Progress } from '../screen/progress.ts';
import type { Dialog, Line } from '../screen/screen.ts';
import type { Layout } from '../screen/shell/entries.ts';
import { type EndedCommand, ExitCodes } from '../screen/shell/exit-codes.ts';
import { Prompts } from '../screen/shell/prompts.ts';
import { ShellReader, type ShellSink } from '../screen/shell/reader.ts';
import type { InputLine, Tracker } from '../screen/tracker.ts';
import type { Capture } from '../tmux/capture.ts';
import { isShell } from '../tmux/foreground.ts';
import { Collection } from './derive.ts';
import type { ExitReportFile } from './exit-reports.ts';
import { Job } from './job.ts';
import { Questions } from './questions.ts';

const MAX_HEADLINE = 160;
const MAX_ABANDONED = 200;
const REPL_PROMPT = /^(?:>>>|\S{0,40}[>#]|In \[\d+\]:|\(\w+\)) $/;

/** Keeps the log and the status of a pane that runs a shell or a plain program. */
export class ShellFeed implements ShellSink {
  readonly prompts = new Prompts();
  /** The addresses of prompt lines that were seen not to run, which scrollback alone cannot tell. */
  readonly abandoned: number[] = [];
  readonly #reader = new ShellReader(this.prompts, this);
  readonly #questions: Questions;
  readonly #exitCodes = new ExitCodes();
  readonly #job = new Job();
  #collection: Collection | null = null;
  #ended: EndedCommand[] = [];
  #isAmbiguityMarked = false;

  constructor(
    private readonly record: PaneRecord,
    private readonly tracker: Tracker,
    private readonly exitReports: ExitReportFile,
  ) {
    this.#questions = new Questions(record.log);
  }

  get isHoldingOutput(): boolean {
    return this.#reader.isHoldingOutput;
  }

  /** Reads what a pane held at first sight, and gives its events instead of logging them. */
  readHistory(lines: Line[], input: InputLine | null, capture: Capture): Collection {
    const collection = new Collection();
    this.#collection = collection;
    const progress = { lines, input, rewoundTo: null, gap: null, isResized: false };
    this.#reader.read(progress, { ...layoutOf(capture), now: null, isAllOutput: false, isJobRunning: false });
    this.#collection = null;
    return collection;
  }

  read(progress: Progress, capture: Capture, now: number): void {
    if (progress.gap !== 'ambiguous' && progress.lines.length > 0) this.#isAmbiguityMarked = false;
    this.learnPrompt(progress, capture);
    const isAtPrompt =
      this.prompts.isBefore(progress.input) && textWidth(progress.input?.left ?? '') < capture.screen.width;
    const isAllOutput = this.#job.hasHadTerminal(capture.facts, {
      isAtPrompt,
      isCaughtUp: progress.input !== null && !progress.gap,
    });

    this.#questions.noteAnswer(progress.lines, now);
    this.#reader.read(progress, { ...layoutOf(capture), now, isAllOutput, isJobRunning: this.#job.isRunning });
    if (capture.facts.dead) this.#reader.end();
    this.#addExitCodes(now);
  }

  /** What rests left of the cursor while a shell has the terminal is its prompt. */
  learnPrompt({ input, lines }: Pick<Progress, 'input' | 'lines'>, { facts, screen }: Capture): void {
    // A remote shell cannot be named. Joining does little harm to the others, which seldom leave such a row.
    if (Job.mayShowPrompt(facts)) this.prompts.wrapsByHand = /zsh$/.test(facts.command) || !isShell(facts.command);
    if (!input || input.left === '' || screen.alternate || !Job.mayShowPrompt(facts)) return;
    const known = this.prompts.split(input.left, Number.POSITIVE_INFINITY);
    if (known && known.command !== '' && this.prompts.hasLearned) return;

    const isFirst = !this.prompts.hasLearned && isShell(facts.command);
    const prompt =
      known?.prompt ??
      Prompts.guess(input.left, { isTypedOn: isFirst }) ??
      (isFirst && input.left.endsWith(' ') ? input.left : null);
    if (prompt === null || (!known && (this.#isAsking(prompt, lines) || findDialog(screen)))) return;
    this.prompts.learn(prompt);
    if (prompt === input.left && input.text.slice(prompt.length).startsWith('   ')) this.prompts.noteRightPrompt();
  }

  status({ facts, screen }: Capture, input: InputLine | null, now: number | null): PaneStatus {
    const isAtPrompt = this.#reader.isAtPrompt && input !== null && !screen.alternate;
    const dialog: Dialog | null = isAtPrompt || facts.dead ? null : findDialog(screen);
    if (this.#questions.update(dialog && { dialog, screen, line: screen.alternate ? null : input }, now).isNew)
      this.#reader.cut();

    const question = this.#questions.open;
    const isShellPane = isShell(facts.command) || this.prompts.hasLearned;
    const isStarting = isShell(facts.command) && !this.#reader.running && screen.rows.every((row) => row === '');
    const isIdle = isAtPrompt || isStarting || facts.dead || REPL_PROMPT.test(input?.left ?? '');
    const command = isAtPrompt ? this.#reader.lastCommand : this.#reader.running;
    return {
      tool: isAtPrompt || (isShellPane && (isShell(facts.command) || this.#reader.running)) ? 'shell' : 'other',
      activity: question ? 'waiting' : isIdle ? 'idle' : 'running',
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

  gap(reason: GapReason): void {
    const { log } = this.record;
    // A flood, or a program that keeps wiping its screen, is one gap with what could be seen of it below.
    const previous = log.events.findLast(({ kind }) => kind !== 'output');
    if (previous?.meta?.reason === reason || (reason === 'ambiguous' && this.#isAmbiguityMarked)) return;
    this.#isAmbiguityMarked = reason === 'ambiguous';
    // With nothing before it in the log, a gap has to say where earlier pages end.
    const start = log.events.length === 0 ? orderOf(this.tracker.eras.placeAt(0)) : undefined;
    log.append(
      { ts: Date.now(), kind: 'gap', text: GAP_TEXT[reason], source: 'screen', historical: false, meta: { reason } },
      start,
    );
  }

  /** A script's `> `, or the shell's own under an unfinished command, is not a prompt for commands. */
  #isAsking(prompt: string, newLines: readonly Line[]): boolean {
    const isUnderCommand = this.#reader.running !== null || this.#reader.isContinuing || newLines.length > 0;
    return this.prompts.hasLearned && isUnderCommand && /^[a-z ]*> ?$/.test(prompt);
  }

  #addExitCodes(now: number): void {
    const ended = this.#ended.splice(0);
    if (ended.length === 0) return;
    for (const [id, { exitCode, durationMs }] of this.#exitCodes.pair(ended, this.exitReports.takeNew(), now)) {
      const event = this.record.log.get(id);
      const meta = { ...event?.meta, exit_code: exitCode, duration_ms: durationMs ?? undefined };
      if (event) this.record.log.put({ ...event, meta });
    }
  }
}

export function layoutOf({ facts, screen }: Pick<Capture, 'facts' | 'screen'>): Layout {
  return { width: screen.width, folder: facts.cwd.slice(facts.cwd.lastIndexOf('/') + 1) };
}
