import type { GapReason, Progress } from '../progress.ts';
import type { Line } from '../screen.ts';
import type { InputLine } from '../tracker.ts';
import { isAbandoned, type Typed } from './abandoned.ts';
import { CommandRun, type Sink } from './command-run.ts';
import { type PromptLayout, type ShellEntry, toEntries } from './entries.ts';
import { ExactFit } from './exact-fit.ts';
import { joinHandWraps } from './hand-wraps.ts';
import { HeaderWait } from './header-wait.ts';
import type { Prompts } from './prompts.ts';
import type { RepaintCause } from './repaints.ts';
import { isIncomplete } from './syntax.ts';

const MAX_REMEMBERED_COMMANDS = 100;
const MAX_HELD_LINES = 200;

export interface ShellSink extends Sink {
  /** False if the gap before it already says as much. */
  gap(reason: GapReason): boolean;
  /** A line that looks like a command but was never run. */
  abandon(address: number): void;
}

interface Circumstances extends PromptLayout {
  /** Null for history. */
  now: number | null;
  /** A program has had the terminal since before these lines, so none of them is a prompt. */
  isAllOutput: boolean;
  /** Something other than a shell has the terminal now. */
  isJobRunning: boolean;
}

/** Turns the lines of a pane that runs a shell, or a plain program, into commands, output and errors. */
export class ShellReader {
  readonly #exactFit: ExactFit;
  readonly #header: HeaderWait;
  #run: CommandRun;
  #commands: Line[] = [];
  /** The lines of a command that is still being typed. */
  #held: Line[] = [];
  #lastLine: string | null = null;
  #typed: (Typed & Line & { isSteady: boolean }) | null = null;
  #isAtPrompt = false;
  #leadingTaken: number | null = null;

  constructor(
    private readonly prompts: Prompts,
    private readonly sink: ShellSink,
  ) {
    this.#run = new CommandRun(null, null, sink);
    this.#exactFit = new ExactFit(prompts);
    this.#header = new HeaderWait(prompts);
  }

  get isAtPrompt(): boolean {
    return this.#isAtPrompt;
  }

  get isContinuing(): boolean {
    return this.#held.length > 0;
  }

  get running(): Line | null {
    return this.#run.command;
  }

  get lastCommand(): Line | null {
    return this.#commands.at(-1) ?? null;
  }

  get isHoldingOutput(): boolean {
    return this.#run.isHoldingOutput || this.#header.lines.length > 0;
  }

  read(progress: Progress, circumstances: Circumstances): void {
    const { rewoundTo } = progress;
    const { lines, input } = this.#exactFit.part(progress.lines, progress.input, {
      ...circumstances,
      typed: this.#steadyText,
    });
    const isIntact = ({ address }: Line): boolean => !progress.gap && (rewoundTo === null || address < rewoundTo);
    const held = [...this.#held, ...this.#header.lines].filter(isIntact);
    const mayPrompt = input !== null && !this.prompts.isBefore(input) && !circumstances.isJobRunning;
    const ready = this.#header.pass([...held, ...lines], circumstances.folder, mayPrompt ? circumstances.now : null);
    let entries = this.#sort(ready, input, circumstances);

    let { gap } = progress;
    const erased = rewoundTo === null ? [] : this.#commands.filter(({ address }) => address >= rewoundTo);
    if (erased.length > 0) {
      const afterErased = skipRepeated(entries, erased, this.#isAtPrompt ? 1 : 0);
      if (afterErased) entries = afterErased;
      else gap ??= 'cleared';
    } else if (rewoundTo !== null && !gap) this.#run.rewind(rewoundTo);

    if (gap && gap !== 'ambiguous') this.#closeLostScreen(gap, entries, circumstances.now);
    if (gap && this.sink.gap(gap)) this.cut();
    const cause = repaintCause({ ...progress, gap });
    const isUnderWay = cause === 'wiped' && progress.mayRepaint && rewoundTo !== null;
    if (cause && circumstances.now !== null) this.#run.repaints.expect(cause, circumstances.now, { isUnderWay });
    this.#take(entries, input, circumstances.now);
  }

  /** Later output starts a new event, because another has come between. */
  cut(): void {
    this.#run.cut();
  }

  /** The shell says that a line which looked like a command was never run. */
  disown(address: number): void {
    this.#commands = this.#commands.filter((command) => command.address !== address);
    this.sink.abandon(address);
  }

  /** The pane's process has gone. */
  end(): void {
    const waiting = this.#header.giveUp();
    if (waiting) this.#run.push(waiting.line, waiting.since);
    this.#begin(null, null);
  }

  get #steadyText(): string | undefined {
    return this.#typed?.isSteady ? this.#typed.text : undefined;
  }

  #sort(lines: Line[], input: InputLine | null, { isAllOutput, ...layout }: Circumstances): ShellEntry[] {
    this.#held = [];
    this.#isAtPrompt = false;
    if (isAllOutput) return lines.map((line) => ({ ...line, isPrompt: false }));

    const all = input ? [...lines, input] : lines;
    const joined = this.prompts.wrapsByHand ? joinHandWraps(all, this.prompts, layout.width, this.#steadyText) : all;
    const isWrapped = input !== null && joined.at(-1)?.address !== input.address;
    const isTyping = isWrapped || this.prompts.isBefore(input);
    const entries = toEntries(isTyping || !input ? joined : joined.slice(0, -1), this.prompts, layout, this.#lastLine);
    this.#lastLine = structuredClone(lines.at(-1)?.text ?? this.#lastLine);

    const last = entries.at(-1);
    if (!input || !last?.isPrompt) return entries;
    const itsLines = lines.filter(({ address }) => address >= last.address - 1);
    const isUnfinished = isWrapped || (!isTyping && isIncomplete(last.text));
    if (isUnfinished && itsLines.length < MAX_HELD_LINES) this.#held = itsLines;
    this.#isAtPrompt = isTyping || this.isContinuing;
    return entries;
  }

  #take(entries: ShellEntry[], input: InputLine | null, now: number | null): void {
    const firstPrompt = entries.findIndex(({ isPrompt }) => isPrompt);
    const continued = firstPrompt === -1 ? entries : entries.slice(0, firstPrompt);
    const isUntaken = ({ address }: ShellEntry): boolean => address !== this.#leadingTaken;
    this.#run.carryOn(continued.filter(isUntaken), now);

    let isListing = false;
    for (const [index, entry] of entries.entries()) {
      if (index < continued.length) continue;
      if (entry.isPrompt) {
        const isBeingTyped = this.#isAtPrompt && index === entries.length - 1;
        const typed = this.#typed?.isSteady ? this.#typed : null;
        isListing = entry.text !== '' && !isBeingTyped && isAbandoned(entries, index, typed, input?.isAtTop ?? false);
        if (isListing) this.sink.abandon(entry.address);
        this.#begin(entry.text === '' || isBeingTyped || isListing ? null : entry, now);
      } else if (!isListing && isUntaken(entry)) this.#run.push(entry, now);
    }
    this.#run.flush(now);
    // Output left of the prompt is taken as soon as the prompt shows, and comes again when the line is entered.
    this.#leadingTaken = input && entries.at(-1)?.address === input.address + 1 ? input.address : null;
    if (input) this.#noteTyped(this.#isAtPrompt ? entries.at(-1) : undefined, input);
  }

  #begin(command: Line | null, now: number | null): void {
    this.#run.end();
    const kept = command && { era: command.era, address: command.address, text: structuredClone(command.text) };
    this.#run = new CommandRun(kept, now, this.sink);
    if (kept && this.#commands.push(kept) > MAX_REMEMBERED_COMMANDS) this.#commands.shift();
  }

  #noteTyped(entry: ShellEntry | undefined, { left }: InputLine): void {
    const isSteady = entry?.address === this.#typed?.address && entry?.text === this.#typed?.text;
    this.#typed = entry?.text
      ? { ...entry, text: structuredClone(entry.text), endsInSpace: left.endsWith(' '), isSteady }
      : null;
  }

  #closeLostScreen(gap: GapReason, entries: ShellEntry[], now: number | null): void {
    // A command can clear the screen, or flood it, before any capture shows it entered.
    const typed = this.#typed;
    const wasEntered = typed?.isSteady && !entries.some(({ isPrompt, text }) => isPrompt && text === typed.text);
    if (wasEntered) this.#begin(typed, now);
    this.#commands = this.#commands.slice(-1).map((command) => ({ ...command, address: -1 }));
    this.#run.flush(now);
    this.#run.seal(gap === 'overrun' ? '… some lines were not seen …' : null);
  }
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
    .filter(({ isPrompt, text }) => isPrompt && text !== '');
  const last = commands[erased.length - 1];
  if (!last || erased.some(({ text }, index) => commands[index]?.text !== text)) return null;
  const rest = entries.slice(entries.indexOf(last) + 1);
  const nextPrompt = rest.findIndex(({ isPrompt }) => isPrompt);
  return nextPrompt === -1 ? rest : rest.slice(nextPrompt);
}
