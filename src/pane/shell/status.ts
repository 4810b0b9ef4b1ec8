import type { PaneLog } from '../../log/pane-log.ts';
import type { PaneStatus } from '../../protocol/types.ts';
import { textBeforeCursor } from '../../screen/dialog.ts';
import { type Line, linesFrom, type Screen } from '../../screen/screen.ts';
import { outputIn } from '../../screen/shell/entries.ts';
import type { Prompts } from '../../screen/shell/prompts.ts';
import type { ShellReader } from '../../screen/shell/reader.ts';
import type { InputLine } from '../../screen/tracker.ts';
import { oneLine } from '../../text/text.ts';
import type { Capture } from '../../tmux/capture.ts';
import { PollTimer } from '../agent/poll-timer.ts';
import type { PaneHost } from '../host.ts';
import type { Observation } from '../observation.ts';
import { commandPrompt, type ScreenContext } from './asking.ts';
import { CrashDetector } from './crash.ts';
import { logCutShort, logExit } from './ending.ts';
import { ShellQuestions } from './questions.ts';
import { WaitingDetector } from './waiting.ts';

const MAX_HEADLINE = 160;

/** Says what a shell or a plain program is doing now, and logs its questions and its end. */
export class ShellStatus {
  readonly #timer: PollTimer;
  readonly #questions: ShellQuestions;
  readonly #waiting: WaitingDetector;
  readonly #crash: CrashDetector;
  #replPrompt: string | null = null;
  #hasExited = false;
  #hasProgram = false;

  constructor(
    private readonly log: PaneLog,
    private readonly reader: Pick<ShellReader, 'isAtPrompt' | 'running' | 'lastCommand' | 'cut'>,
    private readonly prompts: Prompts,
    host: Pick<PaneHost, 'clock' | 'pollSoon'>,
  ) {
    this.#timer = new PollTimer(host);
    this.#questions = new ShellQuestions(log);
    this.#waiting = new WaitingDetector(this.#timer);
    this.#crash = new CrashDetector(log, this.#timer);
  }

  /** Whether `update` needs the terminal's state to go with this capture. `now` is null at first sight. */
  needsTerminal({ facts, screen }: Capture, now: number | null): boolean {
    const { typed, firstRow } = textBeforeCursor(screen);
    // Under a command that has printed nothing, the nearest text is the command itself.
    if (facts.dead || this.#isPrompt(typed || (screen.rows[firstRow - 1] ?? ''), screen)) return false;
    return this.#waiting.needsTerminal({ screen, command: facts.command, entered: this.reader.running?.text }, now);
  }

  /** Looks for the open question's answer among lines that have just been finished. */
  noteLines(lines: readonly Line[], date: number): void {
    // A key that is not echoed leaves the next prompt where the answer would be.
    const shown = this.#questions.open ? lines.map((line) => ({ ...line, text: outputIn(line, this.prompts) })) : lines;
    this.#questions.noteLines(shown, date);
  }

  update(observation: Observation, input: InputLine | null, { historical = false } = {}): PaneStatus {
    const { capture, foreground, terminal, at } = observation;
    const { facts, screen } = capture;
    const line = screen.alternate ? null : input;
    const isAtPrompt = this.reader.isAtPrompt && line !== null;
    const output = isAtPrompt ? [] : this.#outputOn(screen);
    const context = { screen, foreground, output, command: facts.command, entered: this.reader.running?.text };
    const date = historical ? null : at.date;

    if (isAtPrompt || facts.dead) this.#waiting.clear();
    const dialog = isAtPrompt || facts.dead ? null : this.#waiting.update(context, terminal, { ...at, historical });
    if (this.#questions.update(dialog && { dialog, screen, line }, date).isNew) this.reader.cut();
    if (facts.exitCode !== undefined && !this.#hasExited) logExit(this.log, facts.exitCode, date);
    this.#hasExited = facts.exitCode !== undefined;

    const question = this.#questions.open;
    const { running, lastCommand } = this.reader;
    const hasShell = foreground.kind === 'shell';
    const isStarting = hasShell && !running && screen.rows.every((row) => row === '');
    this.#replPrompt = question ? null : this.#replPromptIn(context);
    const isIdle = isAtPrompt || isStarting || facts.dead || this.#replPrompt !== null;
    const failure = this.#crash.update(isIdle || question ? [] : output, at);
    this.#hasProgram = !isIdle && !hasShell;
    const command = isAtPrompt ? lastCommand : running;
    const busyness = isIdle ? 'idle' : 'running';
    return {
      tool: isAtPrompt || hasShell || running ? 'shell' : 'other',
      activity: question ? 'waiting' : busyness,
      headline: oneLine(question?.text ?? command?.text ?? (isIdle ? '' : facts.command), MAX_HEADLINE),
      question,
      ...(failure && { failure }),
    };
  }

  /** Something else has the pane. */
  dropQuestion(): void {
    this.#waiting.clear();
    this.#questions.update(null, null);
    this.#hasProgram = false;
  }

  /** The pane has gone. */
  close(date: number): void {
    this.#timer.clear();
    if (this.#hasProgram) logCutShort(this.log, date);
  }

  /** A line of output can begin like a prompt, so one counts only once the cursor has been seen just after it. */
  #replPromptIn(context: ScreenContext): string | null {
    const prompt = commandPrompt(context);
    return prompt === this.#replPrompt || prompt === textBeforeCursor(context.screen).typed ? prompt : null;
  }

  /** The lines under the last prompt, which read the same at any width. */
  #outputOn(screen: Screen): string[] {
    return linesFrom(screen, screen.rows.findLastIndex((row) => this.#isPrompt(row, screen)) + 1);
  }

  #isPrompt(row: string, { width }: Screen): boolean {
    return this.prompts.split(row, width)?.leading === '';
  }
}
