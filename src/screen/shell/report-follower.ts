import type { InputLine } from '../tracker.ts';
import { matchEcho } from './echo.ts';
import type { ShellLine } from './entries.ts';
import type { Editing } from './line-editor.ts';
import { countOutput } from './output-end.ts';
import type { Prompts } from './prompts.ts';
import { type MatchContext, placeCommands, showsAny } from './report-matcher.ts';
import { type ReportedCommand, ReportedCommands } from './reported-commands.ts';
import { clearsScreen } from './syntax.ts';

const MAX_WAITING_LINES = 200;
const MAX_HEADER_LINES = 3;
/** So long after a command's end, whatever is at the cursor is taken for an unknown prompt. Text that rests is sooner. */
const PROMPT_WAIT_MS = 1500;
const REST_MS = 300;

export interface FollowContext extends Omit<MatchContext, 'prompts' | 'hasRunning'> {
  editing: Editing;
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
  /** Since when it has been known to be over, and what has stood left of the cursor since when. */
  #over: { at: number; left: string; leftAt: number } | null = null;
  /** How many captures have found the cursor at a prompt while the open command ran. */
  #innerPrompts = 0;
  /** A program's cursor was seen after what looks like a prompt. Output would leave that line at once. */
  #glimpse: { address: number; at: number } | null = null;
  #wasReporting = false;

  constructor(private readonly prompts: Prompts) {}

  /** Whether a shell's reports say what runs at the prompt that comes next. */
  get isReporting(): boolean {
    return this.commands.reporter !== null && !this.#isHosting;
  }

  /** Whether another look, soon, will settle something. */
  get isUndecided(): boolean {
    return this.commands.unplaced.length > 0 || this.#open?.isOver === true || this.#glimpse !== null;
  }

  /** Whether the reporting shell is itself at work, so that what it leaves at the cursor is no prompt. */
  isBusy(group: number | null): boolean {
    const running = this.commands.unplaced.at(-1) ?? this.#open;
    return running?.isOver === false && running.shell === group && !/^\s*exec\s/.test(running.text);
  }

  /** Whether a command has run whose line the screen should show by now, and does not. */
  hasLostLine(lines: readonly ShellLine[], width: number): boolean {
    const [command, ...later] = this.commands.unplaced;
    if (!command?.isStartShown) return false;
    const mayDiffer = command.known !== 'text' || !clearsScreen(command.text);
    const showsIt = ({ text }: ShellLine, index: number): boolean =>
      Boolean(matchEcho(command.text, lines, index, width)?.prompt) ||
      (mayDiffer && Boolean(this.prompts.split(text, width)?.command) && !showsAny(later, lines, index, width));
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
    if (isEarly && context.now !== null && lines.length < MAX_WAITING_LINES)
      return { lines: [], input, waiting: lines };

    const { marked, waiting } = this.#assign([...old, ...lines], context);
    this.#wasReporting = commands.reporter !== null && !commands.isFirstReportUnshown;
    return { lines: marked, input: input && this.#markInput(input, context), waiting };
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

  /**
   * The open command has shown a prompt of its own, as ssh does, so the screen has to say what runs there. One glimpse
   * just before its end was of output that looks like one.
   */
  get #isHosting(): boolean {
    return this.#innerPrompts > (this.#open?.isOver ? 1 : 0);
  }

  /** An inner shell can end without a word, and a full disk silences any. The screen takes over until the next report. */
  #checkReporter({ foreground: { kind, group }, isJobRunning, input }: FollowContext): void {
    if (this.#open || this.commands.unplaced.length > 0) return;
    const isOtherShell = kind === 'shell' && group !== null && group !== this.commands.reporter;
    if ((isOtherShell && this.prompts.isBefore(input)) || isJobRunning) this.commands.reporter = null;
  }

  #assign(lines: readonly ShellLine[], context: FollowContext): { marked: ShellLine[]; waiting: ShellLine[] } {
    const starts = lines.flatMap(({ reported }, index) => (reported ? [index] : []));
    const marked: ShellLine[] = [];
    let isReporting = this.#wasReporting && this.commands.reporter !== null && !this.commands.hasUnnamed;
    let waiting: ShellLine[] = [];
    const isPrompt = ({ text }: ShellLine): boolean => this.prompts.split(text, context.width) !== null;

    for (const [position, start] of [-1, ...starts].entries()) {
      const [line, next] = [lines[start], lines[starts[position] ?? -1]];
      if (line?.reported) {
        this.#setOpen(line.reported);
        isReporting = true;
        if (line.echo?.prompt && !this.prompts.split(line.text, context.width)) this.prompts.learn(line.echo.prompt);
        marked.push({ ...line, isUnreported: true });
      }
      if (!next) this.#noteInnerPrompt(context);
      const open = this.#isHosting ? null : this.#open;
      const hasWipedLine = line?.isLineless === true && clearsScreen(open?.text ?? '');
      // What is left of a paste is reported when its turn comes.
      const under = lines
        .slice(start + 1, starts[position])
        .filter(({ role }) => open?.isOver !== false || role !== 'typed' || hasWipedLine);
      const { count, isSure } = open ? this.#outputAmong(under, open, next, context) : { count: 0, isSure: true };
      if (!isSure) waiting = under.splice(Math.max(0, count - MAX_HEADER_LINES));
      // The cursor is in the further lines of the next command, and not at a prompt of unknown look.
      else if (!next && open?.isOver && under.slice(count).some(isPrompt)) this.#setOpen(null);
      for (const [index, each] of under.entries()) {
        const isOutput = index < count && each.role !== 'prompt';
        marked.push({ ...each, isUnreported: isReporting && !this.#isHosting, ...(isOutput && { role: 'output' }) });
      }
    }
    return { marked, waiting };
  }

  /** How many of the lines under a command it printed. The rest begin with a prompt. */
  #outputAmong(
    lines: readonly ShellLine[],
    command: ReportedCommand,
    next: ShellLine | undefined,
    context: FollowContext,
  ): { count: number; isSure: boolean } {
    const { prompts } = this;
    const { isOver, exitCode, laterPrompts } = command;
    const { input, width, editing, folder } = context;
    if (!isOver) return { count: lines.length, isSure: true };
    if (exitCode === undefined || laterPrompts > 0) return { count: 0, isSure: true };
    const layout = { prompts, width, folder };
    const prompt = next ?? (prompts.isBefore(input) ? input : null);
    if (prompt && !next && mayBeRunning(command, context)) return { count: lines.length, isSure: false };
    if (prompt) return { count: countOutput(lines, prompt.text, layout), isSure: true };

    // Either the prompt is yet to be drawn, or the cursor has already left it.
    const last = lines.findLastIndex(({ text }) => prompts.split(text, width));
    const { text } = lines[last] ?? {};
    if (text === undefined) return { count: lines.length, isSure: true };
    const isSure = editing !== null || this.#isPromptOverdue(context);
    return { count: countOutput(lines.slice(0, last), text, layout), isSure };
  }

  #isPromptOverdue({ input, now }: FollowContext): boolean {
    if (now === null) return true;
    const left = input?.left ?? '';
    if (left !== this.#over?.left) this.#over = { at: this.#over?.at ?? now, left: structuredClone(left), leftAt: now };
    return now - this.#over.at >= PROMPT_WAIT_MS || (left !== '' && now - this.#over.leftAt >= REST_MS);
  }

  /** A shell reports a command's end before it draws its prompt, so a prompt that comes sooner is another shell's. */
  #noteInnerPrompt({ input, foreground, now }: FollowContext): void {
    const earlier = this.#glimpse?.address === input?.address ? this.#glimpse : null;
    this.#glimpse = null;
    if (!input || this.#open?.isOver !== false) return;
    const split = this.prompts.split(input.left, Number.POSITIVE_INFINITY);
    const isProgram = foreground.kind === 'program';
    if (!split || (isProgram && split.command !== '' && !earlier)) return;

    const isDoubtful = isProgram && !this.#isHosting && now !== null && now - (earlier?.at ?? now) < REST_MS;
    if (isDoubtful) this.#glimpse = earlier ?? { address: input.address, at: now };
    else this.#innerPrompts++;
  }

  #markInput(input: InputLine, context: FollowContext): InputLine & ShellLine {
    const open = this.#open;
    if (!open) return input;
    if (mayBeRunning(open, context)) return this.#isHosting ? input : { ...input, role: 'output' };

    const isKnown = this.prompts.isBefore(input) && (open.isEndShown || !this.#isHosting);
    if (!isKnown && !this.#isPromptOverdue(context)) return input;
    this.#setOpen(null);
    if (isKnown) return input;
    if (input.left.endsWith(' ')) this.prompts.learn(input.left);
    return { ...input, role: 'prompt' };
  }

  #setOpen(command: ReportedCommand | null): void {
    this.#open = command;
    this.#over = null;
    this.#innerPrompts = 0;
    this.#glimpse = null;
  }
}

/** A command's end may have been heard of after a capture that shows its job. Only the next capture can tell. */
function mayBeRunning({ isOver, isEndShown }: ReportedCommand, { foreground }: FollowContext): boolean {
  return !isOver || (!isEndShown && foreground.kind === 'program');
}
