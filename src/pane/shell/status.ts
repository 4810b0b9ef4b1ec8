import type { PaneLog } from '../../log/pane-log.ts';
import type { PaneStatus } from '../../protocol/types.ts';
import { findDialog } from '../../screen/dialog.ts';
import type { Line } from '../../screen/screen.ts';
import type { ShellReader } from '../../screen/shell/reader.ts';
import type { InputLine } from '../../screen/tracker.ts';
import { oneLine } from '../../text/text.ts';
import type { Observation } from '../observation.ts';
import { ShellQuestions } from './questions.ts';

const MAX_HEADLINE = 160;
const REPL_PROMPT = /^(?:>>>|\S{0,40}[>#]|In \[\d+\]:|\(\w+\)) $/;

/** Says what a shell or a plain program is doing now, and logs its questions. */
export class ShellStatus {
  readonly #questions: ShellQuestions;

  constructor(
    log: PaneLog,
    private readonly reader: Pick<ShellReader, 'isAtPrompt' | 'running' | 'lastCommand' | 'cut'>,
  ) {
    this.#questions = new ShellQuestions(log);
  }

  /** Looks for the open question's answer among lines that have just been finished. */
  noteLines(lines: readonly Line[], date: number): void {
    this.#questions.noteAnswer(lines, date);
  }

  update({ capture, foreground, at }: Observation, input: InputLine | null, { historical = false } = {}): PaneStatus {
    const { facts, screen } = capture;
    const line = screen.alternate ? null : input;
    const isAtPrompt = this.reader.isAtPrompt && line !== null;
    const dialog = isAtPrompt || facts.dead ? null : findDialog(screen);
    const { isNew } = this.#questions.update(dialog && { dialog, screen, line }, historical ? null : at.date);
    if (isNew) this.reader.cut();

    const question = this.#questions.open;
    const { running, lastCommand } = this.reader;
    const hasShell = foreground.kind === 'shell';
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

  /** Something else has the pane. */
  dropQuestion(): void {
    this.#questions.update(null, null);
  }
}
