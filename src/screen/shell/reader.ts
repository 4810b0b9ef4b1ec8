import { orderField, orderOf, type Place } from '../../log/order.ts';
import type { GapReason, Progress } from '../progress.ts';
import type { Line } from '../screen.ts';
import { type AbandonClues, isAbandoned } from './abandoned.ts';
import { CommandRun, type EnteredCommand, type Sink } from './command-run.ts';
import type { PromptLayout, ShellEntry } from './entries.ts';
import { isFailure } from './failures.ts';
import { LineSorter, type SortContext } from './line-sorter.ts';
import { isSeldomPrinted, type Prompts } from './prompts.ts';
import type { RepaintCause } from './repaints.ts';
import type { ReportedCommand } from './reported-commands.ts';

const MAX_REMEMBERED_COMMANDS = 100;
const MAX_HOSTS = 20;
/** The address of a command whose line is no longer in the pane. */
const GONE = -1;

export interface ShellSink extends Sink {
  /** False if the gap before it already says as much. */
  gap(reason: GapReason): boolean;
  /** A line that looks like a command but was never run. */
  abandon(place: Place): void;
}

export interface Circumstances extends SortContext, PromptLayout, Pick<AbandonClues, 'clearedAt' | 'ranNothing'> {
  /** The pane's directory. Empty for history. */
  cwd: string;
  /** tmux did not answer for long enough to type another command. */
  wasStalled: boolean;
}

/** Turns the lines of a pane that runs a shell, or a plain program, into commands, output and errors. */
export class ShellReader {
  readonly sorter: LineSorter;
  #run: CommandRun;
  /** Reported commands whose output has ended before they did, as ssh's does at the first remote prompt. */
  #hosts: CommandRun[] = [];
  #commands: Line[] = [];
  #leadingTaken: number | null = null;
  #cwdAtPrompt = '';
  #lastSerial = 0;
  #hasKeptLine = false;

  constructor(
    private readonly prompts: Prompts,
    private readonly sink: ShellSink,
    { isLive = true } = {},
  ) {
    this.#run = new CommandRun(null, null, sink);
    this.sorter = new LineSorter(prompts, isLive);
  }

  get isAtPrompt(): boolean {
    return this.sorter.isAtPrompt;
  }

  get running(): Line | null {
    return this.#run.command;
  }

  get lastCommand(): Line | null {
    return this.#commands.at(-1) ?? null;
  }

  get isHoldingOutput(): boolean {
    return this.#run.isHoldingOutput || this.sorter.isHoldingHeader;
  }

  /**
   * Whether a command has cleared a screen that was new, or that an earlier one had cleared, and drawn so much of the
   * same again that the lines alone do not show it.
   */
  hasMissedClear(progress: Progress, { width, ranProgram }: { width: number; ranProgram: boolean }): boolean {
    const { rewoundTo, gap } = progress;
    const shown = this.#commands.filter(({ address }) => address !== GONE);
    const isErased = ({ address }: Line): boolean => rewoundTo !== null && address >= rewoundTo;
    // A first command that is reported needs no line, so only a clear that was seen typed counts there.
    const isFirst = this.#commands.length === 0 && !this.sorter.reports.isReporting;
    const wasCleared = shown.length < this.#commands.length;
    if (gap || !(isFirst || wasCleared) || !shown.every(isErased)) return false;
    const isRedrawn = ({ text }: Line): boolean => progress.lines.some((line) => line.text.includes(text.slice(0, 20)));
    return shown.length > 0 ? !shown.some(isRedrawn) : this.sorter.hasLostLine(progress, { width, ranProgram });
  }

  read(progress: Progress, circumstances: Circumstances): void {
    const { rewoundTo } = progress;
    const { now, cwd } = circumstances;
    const erased = rewoundTo === null ? [] : this.#commands.filter(({ address }) => address >= rewoundTo);
    // While every command has wiped its own line, nothing has shown what Enter leaves of the prompt.
    if (this.#commands.length > 0 && !this.#hasKeptLine && isSeldomPrinted(this.prompts.lastMark))
      this.prompts.inferTransient(progress.lines.map(({ text }) => text));
    const sorted = this.sorter.sort(progress, circumstances, { hasErasedCommand: erased.length > 0 });
    let { entries, gap } = sorted;

    if (erased.length > 0) {
      const afterErased = skipRepeated(entries, erased, this.isAtPrompt ? 1 : 0);
      if (afterErased) entries = afterErased;
      else gap ??= 'cleared';
    } else if (rewoundTo !== null && !gap) this.#run.rewind(rewoundTo);

    if (gap && gap !== 'ambiguous') entries = this.#closeLostScreen(gap, entries, circumstances);
    if (gap && this.sink.gap(gap)) this.cut();
    const cause = repaintCause({ ...progress, gap });
    const isUnderWay = cause === 'wiped' && progress.mayRepaint && rewoundTo !== null;
    if (cause && now !== null) this.#run.repaints.expect(cause, now, { isUnderWay });
    this.#take(entries, circumstances);

    this.sorter.noteCursor(entries.at(-1), sorted.input);
    // tmux can tell of the directory that a typed `cd` leads to before it shows the line entered.
    const mayHaveMoved = this.#cwdAtPrompt !== '' && Boolean(sorted.input && entries.at(-1)?.text);
    if (this.isAtPrompt && !this.sorter.isContinuing && !mayHaveMoved) this.#cwdAtPrompt = cwd;
    this.#settleHosts();
  }

  /** Later output starts a new event, because another has come between. */
  cut(): void {
    this.#run.cut();
  }

  /** Logs the reported commands that the screen has yet to show, since it never will. They ran before `place`. */
  logUnplaced(place: Place, now: number | null): void {
    for (const reported of this.sorter.reports.giveUp()) this.#begin(this.#lineless(place, reported), now);
    this.#run.flush(now);
  }

  /** The shell says that a line which looked like a command was never run. */
  disown(place: Place): void {
    this.#commands = this.#commands.filter(({ address }) => address !== place.address);
    this.sink.abandon(place);
  }

  /** The pane's process has gone. */
  end(): void {
    const waiting = this.sorter.end();
    if (waiting) this.#run.push(waiting.line, waiting.since);
    this.#begin(null, null);
  }

  #take(entries: ShellEntry[], circumstances: Circumstances): void {
    const { now } = circumstances;
    const firstPrompt = entries.findIndex(({ isPrompt }) => isPrompt);
    const continued = firstPrompt === -1 ? entries : entries.slice(0, firstPrompt);
    const isPrinted = ({ address }: ShellEntry): boolean =>
      address !== this.#leadingTaken && !(this.sorter.hasSearch && this.#run.command === null);
    this.#run.carryOn(continued.filter(isPrinted).map(toLine), now);

    const clues = this.sorter.clues(circumstances);
    let isListing = false;
    for (const [index, entry] of entries.entries()) {
      if (index < continued.length) continue;
      if (entry.isPrompt) {
        const mayHaveRun = entry.text !== '' && !(this.isAtPrompt && index === entries.length - 1);
        isListing = mayHaveRun && !entry.reported && (entry.isUnreported || isAbandoned(entries, index, clues));
        if (isListing) this.sink.abandon(entry);
        this.#begin(entry.reported || (mayHaveRun && !isListing) ? this.#commandOf(entry, circumstances) : null, now);
        // A shell can refuse a line, and says why.
      } else if (isPrinted(entry) && (!isListing || isRefusal(entry))) this.#run.push(toLine(entry), now);
    }
    this.#run.flush(now);
    // Output left of the prompt is taken as soon as the prompt shows, and comes again when the line is entered.
    const [before, last] = [entries.at(-2), entries.at(-1)];
    if (last) this.#leadingTaken = this.isAtPrompt && last.top === before?.address ? (last.top ?? null) : null;
  }

  #commandOf(entry: ShellEntry, { cwd }: Circumstances): EnteredCommand {
    const { era, address, text, isPrivate = false, reported } = entry;
    if (reported && entry.isLineless) return this.#lineless(entry, reported);
    this.#hasKeptLine = true;
    // Once `cd` has run, the pane is somewhere else.
    const startedIn = this.#cwdAtPrompt || cwd;
    this.#cwdAtPrompt = '';
    const ranIn = reported?.cwd ?? (startedIn || undefined);
    return { era, address, order: orderOf(entry), text: structuredClone(text), isPrivate, cwd: ranIn, reported };
  }

  /** A command whose line is gone. What was last seen typed stands in for a text that the shell did not know. */
  #lineless({ era, address }: Place, reported?: ReportedCommand): EnteredCommand {
    const typed = this.sorter.takeTyped();
    const told = reported?.known === 'text' ? reported.text : null;
    const isRepeat =
      reported?.known === 'previous' && typed?.isPrivate === false && reported.text.startsWith(typed.text);
    const text = told ?? (isRepeat ? reported.text : `${typed?.isPrivate ? ' ' : ''}${typed?.text ?? ''}`);
    // `zy` sorts after all that was appended behind earlier events. The date keeps ids apart across a restart.
    this.#lastSerial = Math.max(this.#lastSerial + 1, this.sink.date());
    const order = `${orderOf({ era, address: address - 1 })}zy${orderField(this.#lastSerial, 11)}`;
    const cwd = reported?.cwd ?? (this.#cwdAtPrompt || undefined);
    return { era, address: GONE, order, text: text.trim(), isPrivate: text.startsWith(' '), cwd, reported };
  }

  #begin(command: EnteredCommand | null, now: number | null): void {
    const ended = this.#run;
    // Until a shell is known to report, as after a restart, its line can be logged a moment before the report comes.
    const isLogged = command?.address === GONE && ended.command?.text === command.text && !ended.command.reported;
    if (isLogged && command.reported && ended.command) {
      ended.command.reported = command.reported;
      return;
    }
    ended.end();
    if (ended.isAwaitingExit) this.#hosts = [...this.#hosts.slice(-MAX_HOSTS), ended];
    this.#run = new CommandRun(command, now, this.sink);
    if (command && this.#commands.push(command) > MAX_REMEMBERED_COMMANDS) this.#commands.shift();
  }

  #settleHosts(): void {
    for (const run of this.#hosts) if (!run.isAwaitingExit) run.end();
    this.#hosts = this.#hosts.filter((run) => run.isAwaitingExit);
  }

  /** Logs the commands that ran on the lost screen, and gives the entries of the new one. */
  #closeLostScreen(gap: GapReason, entries: ShellEntry[], circumstances: Circumstances): ShellEntry[] {
    const { now, end } = circumstances;
    const wasStalled = circumstances.wasStalled && gap === 'cleared';
    const firstShown = entries.findIndex(({ isLineless }) => !isLineless);
    const lost = firstShown === -1 ? entries : entries.slice(0, firstShown);
    for (const entry of lost) this.#begin(this.#commandOf(entry, circumstances), now);
    // A command can clear the screen, or flood it, before any capture shows it entered.
    if (lost.length === 0 && this.sorter.wasEnteredUnseen(entries, { wasStalled }))
      this.#begin(this.#lineless(entries[0] ?? end), now);

    this.#commands = this.#commands.slice(-1).map((command) => ({ ...command, address: GONE }));
    this.#run.flush(now);
    this.#run.seal(gap === 'overrun' ? '… some lines were not seen …' : null);
    return entries.slice(lost.length);
  }
}

function toLine({ era, address, text }: Line): Line {
  return { era, address, text };
}

function isRefusal({ text }: ShellEntry): boolean {
  return /^-?\w*sh: /.test(text) && isFailure(text);
}

function repaintCause({ gap, rewoundTo, mayRepaint }: Progress): RepaintCause | null {
  if (gap === 'cleared') return 'wiped';
  if (rewoundTo !== null) return 'drawn over';
  return mayRepaint ? 'disturbed' : null;
}

/** If logged commands were drawn over only to be drawn again, the entries that follow the last of them. */
function skipRepeated(entries: ShellEntry[], erased: Line[], beingTyped: number): ShellEntry[] | null {
  const commands = entries
    .slice(0, entries.length - beingTyped)
    .filter(({ isPrompt, text, reported }) => isPrompt && text !== '' && !reported);
  const last = commands[erased.length - 1];
  if (!last || erased.some(({ text }, index) => commands[index]?.text !== text)) return null;
  const rest = entries.slice(entries.indexOf(last) + 1);
  const nextPrompt = rest.findIndex(({ isPrompt }) => isPrompt);
  return nextPrompt === -1 ? rest : rest.slice(nextPrompt);
}
