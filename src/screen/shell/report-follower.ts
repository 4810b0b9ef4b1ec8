import type { InputLine } from '../tracker.ts';
import { matchEcho } from './echo.ts';
import type { ShellLine } from './entries.ts';
import type { Prompts } from './prompts.ts';
import { type MatchContext, placeCommands } from './report-matcher.ts';
import { type ReportedCommand, ReportedCommands } from './reported-commands.ts';

const MAX_WAITING_LINES = 200;
/** How long after a command's end the text at the cursor, or else the lack of any, is taken for an unknown prompt. */
const PROMPT_WAIT_MS = { text: 300, nothing: 1500 };

export interface FollowContext extends Omit<MatchContext, 'prompts' | 'hasRunning'> {
  now: number | null;
  /** The kind of process that has the terminal, and its group. */
  foreground: { kind: 'shell' | 'carrier' | 'program'; group: number | null };
  isJobRunning: boolean;
  /** An earlier daemon has read the lines above this address, and taken their reports. */
  reportedFrom?: number;
}

/** Follows a shell's reports along the screen, and says of each line whose it is. */
export class ReportFollower {
  readonly commands = new ReportedCommands();
  /** The command whose output the next lines are. */
  #open: ReportedCommand | null = null;
  #overAt: number | null = null;
  /** The open command has shown a prompt of its own, as ssh does, so the screen has to say what runs there. */
  #isHosting = false;
  #wasReporting = false;

  constructor(private readonly prompts: Prompts) {}

  /** Whether a shell's reports say what runs at the prompt that comes next. */
  get isReporting(): boolean {
    return this.commands.reporter !== null && !this.#isHosting;
  }

  /** Whether another look, soon, will settle something. */
  get isUndecided(): boolean {
    return this.commands.unplaced.length > 0 || this.#open?.isOver === true;
  }

  /** Whether the reporting shell is itself at work, so that what it leaves at the cursor is no prompt. */
  isBusy(group: number | null): boolean {
    const running = this.commands.unplaced.at(-1) ?? this.#open;
    return running?.isOver === false && running.shell === group && !/^\s*exec\s/.test(running.text);
  }

  /** Whether a command has run whose line the screen should show by now, and does not. */
  hasLostLine(lines: readonly ShellLine[], width: number): boolean {
    const [command] = this.commands.unplaced;
    if (!command?.isStartShown) return false;
    const showsIt = ({ text }: ShellLine, index: number): boolean =>
      command.known === 'text'
        ? Boolean(matchEcho(command.text, lines, index, width)?.prompt)
        : Boolean(this.prompts.split(text, width)?.command);
    return !lines.some(showsIt);
  }

  /** Marks new lines and the one at the cursor. Those that are `waiting` go before the lines of the next capture. */
  mark(
    fresh: readonly ShellLine[],
    context: FollowContext,
  ): { lines: ShellLine[]; input: (InputLine & ShellLine) | null; waiting: ShellLine[] } {
    const { commands, prompts } = this;
    const { input } = context;
    this.#checkReporter(context);
    if (commands.reporter === null && !this.#open && commands.unplaced.length === 0) {
      this.#wasReporting = false;
      return { lines: fresh.map(({ isUnreported, ...line }) => line), input, waiting: [] };
    }

    const hasRunning = this.#open !== null;
    const old = fresh.filter(({ address }) => address < (context.reportedFrom ?? 0));
    const { lines, placed } = placeCommands(commands.unplaced, fresh.slice(old.length), {
      ...context,
      prompts,
      hasRunning,
    });
    commands.unplaced.splice(0, placed);
    const [next] = commands.unplaced;
    const isEarly = placed === 0 && next !== undefined && (!hasRunning || next.isPasted) && input !== null;
    if (isEarly && lines.length < MAX_WAITING_LINES) return { lines: [], input, waiting: lines };

    const marked = this.#assign([...old, ...lines], context);
    this.#wasReporting = commands.reporter !== null;
    return { lines: marked, input: input && this.#markInput(input, context), waiting: [] };
  }

  /** No more lines will come for now. Gives the commands that were still to be found. */
  giveUp(): ReportedCommand[] {
    const commands = this.commands.unplaced.splice(0);
    if (commands.length > 0) this.#setOpen(commands.at(-1) ?? null);
    return commands;
  }

  /** The pane's process has gone. */
  reset(): void {
    this.commands.reporter = null;
    this.#setOpen(null);
  }

  /** An inner shell can end without a word, and a full disk silences any. The screen takes over until the next report. */
  #checkReporter({ foreground: { kind, group }, isJobRunning, input }: FollowContext): void {
    if (this.#open || this.commands.unplaced.length > 0) return;
    const isOtherShell = kind === 'shell' && group !== null && group !== this.commands.reporter;
    if ((isOtherShell && this.prompts.isBefore(input)) || isJobRunning) this.commands.reporter = null;
  }

  #assign(lines: readonly ShellLine[], context: FollowContext): ShellLine[] {
    const last = lines.findLast(({ reported }) => reported)?.reported ?? this.#open;
    const startsHosting = last?.isOver === false && this.#isAtInnerPrompt(context);
    // The next command can be entered a moment before its report is written.
    const mayHaveNext = last?.isOver === true && !this.prompts.isBefore(context.input);
    let isReporting = this.#wasReporting && this.commands.reporter !== null && !this.commands.hasUnnamed;

    const marked: ShellLine[] = [];
    for (const line of [...lines, null]) {
      if (line?.reported) {
        this.#setOpen(line.reported);
        isReporting = true;
        if (line.echo?.prompt && !this.prompts.split(line.text, context.width)) this.prompts.learn(line.echo.prompt);
      }
      const open = this.#open;
      this.#isHosting ||= startsHosting && open === last;
      // What is left of a paste is reported when its turn comes.
      if (!line || (open && !this.#isHosting && line.role === 'typed' && !line.reported && !open.isOver)) continue;
      const isPrinting = open !== null && !this.#isHosting && printsAlone(open) && !(open === last && mayHaveNext);
      const isOutput = isPrinting && line.role !== 'prompt';
      marked.push({ ...line, isUnreported: isReporting && !this.#isHosting, ...(isOutput && { role: 'output' }) });
    }
    return marked;
  }

  /** A shell reports a command's end before it draws its prompt, so a prompt that comes sooner is another shell's. */
  #isAtInnerPrompt({ input, foreground }: FollowContext): boolean {
    const split = input && this.prompts.split(input.left, Number.POSITIVE_INFINITY);
    return split !== null && (foreground.kind !== 'program' || split.command === '');
  }

  #markInput(input: InputLine, { now }: FollowContext): InputLine & ShellLine {
    const open = this.#open;
    if (!open?.isOver) return open && !this.#isHosting ? { ...input, role: 'output' } : input;

    this.#overAt ??= now;
    const waited = now === null || this.#overAt === null ? Number.POSITIVE_INFINITY : now - this.#overAt;
    const isKnown = this.prompts.isBefore(input) && (open.isEndShown || !this.#isHosting);
    if (!isKnown && waited < PROMPT_WAIT_MS[input.left === '' ? 'nothing' : 'text']) return input;
    this.#setOpen(null);
    if (isKnown) return input;
    if (input.left.endsWith(' ')) this.prompts.learn(input.left);
    return { ...input, role: 'prompt' };
  }

  #setOpen(command: ReportedCommand | null): void {
    this.#open = command;
    this.#overAt = null;
    this.#isHosting = false;
  }
}

/** Whether no prompt has been drawn among a command's lines. */
function printsAlone({ isOver, exitCode, laterPrompts }: ReportedCommand): boolean {
  return !isOver || (exitCode !== undefined && laterPrompts === 0);
}
