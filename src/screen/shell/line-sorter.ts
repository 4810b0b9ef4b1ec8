import type { GapReason, Progress } from '../progress.ts';
import type { Line } from '../screen.ts';
import type { InputLine } from '../tracker.ts';
import type { AbandonClues } from './abandoned.ts';
import { EntrySorter, type PromptLayout, type ShellEntry, type ShellLine } from './entries.ts';
import { ExactFit } from './exact-fit.ts';
import { inferWidths, joinHandWraps } from './hand-wraps.ts';
import { HeaderWait } from './header-wait.ts';
import type { Prompts } from './prompts.ts';
import { type FollowContext, ReportFollower } from './report-follower.ts';
import { clearsScreen, isIncomplete, withoutParserState } from './syntax.ts';
import { withoutLongCopies } from './transient-copies.ts';
import { type Typed, TypedLine } from './typed-line.ts';

const MAX_HELD_LINES = 200;
/** How long a line that the cursor has left waits for a job, a prompt or a report to show what became of it. */
const ENTER_WAIT_MS = 300;
/** How long a shell may take to draw its line again after a resize. */
const REDRAW_MS = 1500;
const NEW_CONTINUATION = /^ ?[^\p{L}\p{N}\s]{1,4} $/u;

export interface SortContext
  extends Pick<FollowContext, 'now' | 'foreground' | 'isJobRunning' | 'end' | 'reportedFrom' | 'editing'> {
  /** A program has had the terminal since before these lines, so none of them is a prompt. */
  isAllOutput: boolean;
}

/** Sorts each capture's lines into prompts and output, and keeps back those that the next capture has to settle. */
export class LineSorter {
  readonly reports: ReportFollower;
  isAtPrompt = false;
  /** A search is open, or was at the capture before, so lines under no command are its list. */
  hasSearch = false;
  readonly #entries: EntrySorter;
  readonly #exactFit: ExactFit;
  readonly #header: HeaderWait;
  readonly #line = new TypedLine();
  /** The lines of a command that is not known to have been entered. */
  #held: ShellLine[] = [];
  /** Held lines that the cursor has gone back up to. Unless they change, they are not handed out a second time. */
  #revisited: ShellLine[] = [];
  /** The lines of the paste that the last capture showed. */
  #pasted: string[] = [];
  #doubt: { address: number; since: number; isFresh: boolean } | null = null;
  #width = 0;
  #resize = { at: Number.NEGATIVE_INFINITY, from: 0 };
  #isReporting = false;
  #wasSearching = false;

  constructor(
    private readonly prompts: Prompts,
    isLive: boolean,
  ) {
    this.reports = new ReportFollower(prompts);
    this.#entries = new EntrySorter(prompts, isLive);
    this.#exactFit = new ExactFit(prompts);
    this.#header = new HeaderWait(prompts);
  }

  get isContinuing(): boolean {
    return this.#held.length > 0;
  }

  get heldFrom(): number | undefined {
    return this.#held[0]?.address;
  }

  get isHoldingHeader(): boolean {
    return this.#header.lines.length > 0;
  }

  /** Whether another look, soon, will settle something. */
  get isUndecided(): boolean {
    return this.#doubt?.isFresh === true || this.reports.isUndecided;
  }

  /** Whether a command seems to have run whose line is nowhere on the screen. */
  hasLostLine(progress: Progress, { width, ranProgram }: { width: number; ranProgram: boolean }): boolean {
    if (!this.reports.isReporting) return ranProgram && this.#line.hasVanished(progress, this.prompts);
    const kept = [...this.#held, ...this.#revisited].filter(
      ({ address }) => address < (progress.rewoundTo ?? Number.POSITIVE_INFINITY),
    );
    return this.reports.hasLostLine([...kept, ...progress.lines], width);
  }

  sort(
    progress: Progress,
    context: SortContext & PromptLayout,
    { hasErasedCommand }: { hasErasedCommand: boolean },
  ): { entries: ShellEntry[]; input: InputLine | null; gap: GapReason | null } {
    const { prompts } = this;
    const { rewoundTo } = progress;
    const { now, width, folder } = context;
    this.#noteWidth(width, now);
    const isRepainted = progress.mayRepaint && !this.#line.isShownInShort(progress, prompts);
    const mayBeEdit = !hasErasedCommand && (progress.gap ?? 'cleared') === 'cleared';
    const isTransient = mayBeEdit && !isRepainted && this.#line.learnTransient(progress, prompts, this.#entries);
    // A prompt that is redrawn, or a search that closes, can take most of a nearly empty screen with it.
    const gap = isTransient || (mayBeEdit && this.#wasSearching) ? null : progress.gap;
    this.hasSearch = this.#wasSearching || context.editing === 'search';
    this.#wasSearching = context.editing === 'search';
    if (gap || rewoundTo !== null) this.#entries.forgetFrom(gap ? 0 : (rewoundTo ?? 0));

    // A program that sends the cursor up to an old command, as `clear` does, is not typing it.
    const isOnOldLine = context.foreground.kind === 'program' && (progress.input?.address ?? 0) < context.end.address;
    const parted = this.#exactFit.part(progress.lines, isOnOldLine ? null : progress.input, {
      ...context,
      typed: this.#line.steadyText,
    });
    const isIntact = ({ address }: Line): boolean => !gap && (rewoundTo === null || address < rewoundTo);
    const kept = [...this.#held, ...this.#header.lines, ...this.#revisited].filter(isIntact);
    const held = kept.filter(({ address }) => address < (parted.input?.address ?? Number.POSITIVE_INFINITY));
    this.#revisited = kept.slice(held.length);
    const fresh = gap || rewoundTo !== null ? parted.lines : this.#line.mark(parted.lines);
    const all = this.#markPasted(withoutLongCopies([...held, ...fresh], prompts, width));
    this.#pasted =
      context.editing === 'paste'
        ? [...all, ...(parted.input ? [parted.input] : [])].map(({ text }) => text.trim())
        : [];
    const isAfterLoss = now === null || hasErasedCommand || (gap !== null && gap !== 'ambiguous');
    this.#isReporting = this.reports.isReporting;
    const { lines, input, waiting } = this.reports.mark(all, { ...context, ...parted, isAfterLoss });

    const mayPrompt = input !== null && !prompts.isBefore(input) && input.role === undefined && !context.isJobRunning;
    const ready = this.#header.pass(
      lines,
      folder,
      mayPrompt && waiting.length === 0 && !lines.at(-1)?.reported ? now : null,
    );
    this.#held = waiting;
    if (waiting.length === 0) return { entries: this.#toEntries(ready, input, context), input, gap };
    return { entries: ready.length > 0 ? this.#toEntries(ready, null, context) : [], input: null, gap };
  }

  /** After a capture's entries have been taken. */
  noteCursor(last: ShellEntry | undefined, input: InputLine | null): void {
    if (input && this.#doubt) this.#line.noteLeft();
    else if (input) this.#line.note(this.isAtPrompt ? last : undefined, input, this.prompts);
  }

  clues(known: Pick<AbandonClues, 'clearedAt' | 'ranNothing'> & SortContext): AbandonClues {
    return {
      clearedAt: known.clearedAt,
      ranNothing: known.ranNothing,
      typed: this.#line.typed,
      isAtPrompt: this.isAtPrompt,
      isResized: this.#isResized(known.now),
      cancelsUnmarked: this.prompts.wrapsByHand,
    };
  }

  /** Whether the line that was typed on a screen that is now lost must have been run, though no report says so. */
  wasEnteredUnseen(entries: readonly ShellEntry[], { wasStalled }: { wasStalled: boolean }): boolean {
    const typed = this.#line.whole;
    if (!typed || this.#isReporting) return false;
    // It may as well have been cancelled, and the screen cleared by another.
    if ((wasStalled || entries[0]?.isPrompt) && !clearsScreen(typed.text)) return false;
    if (wasStalled && !typed.isSteady) return false;
    return !entries.some(({ isPrompt, text }) => isPrompt && text.startsWith(typed.text));
  }

  /** What was last seen typed. It can stand for one command only. */
  takeTyped(): Typed | null {
    const { typed } = this.#line;
    this.#line.typed = null;
    return typed;
  }

  /** No more lines will come. Gives the one that was waiting to be a prompt's header. */
  end(): ReturnType<HeaderWait['giveUp']> {
    this.reports.reset();
    [this.#held, this.#revisited, this.#doubt] = [[], [], null];
    return this.#header.giveUp();
  }

  #toEntries(
    lines: ShellLine[],
    input: (InputLine & ShellLine) | null,
    context: SortContext & PromptLayout,
  ): ShellEntry[] {
    const { prompts } = this;
    const doubt = this.#doubt;
    this.#doubt = null;
    this.isAtPrompt = false;
    if (context.isAllOutput && !lines.some(({ reported }) => reported)) {
      return this.#entries.sort(
        lines.map((line) => ({ ...line, role: 'output' })),
        null,
        context,
      );
    }

    const all = input ? [...lines, input] : lines;
    const joined = prompts.wrapsByHand
      ? joinHandWraps(all, prompts, this.#widths(all, context), this.#line.steadyText)
      : all;
    const isWrapped = input !== null && joined.at(-1)?.address !== input.address;
    const isTyping = isWrapped || input?.role === 'prompt' || (input?.role !== 'output' && prompts.isBefore(input));
    const entries = this.#entries.sort(isTyping || !input ? joined : joined.slice(0, -1), input, context);

    const index = entries.findLastIndex(({ isPrompt }) => isPrompt);
    const last = entries[index];
    if (!input || !last || last.reported) return entries;
    const first = isTyping ? last : firstOfPaste(entries, index);
    const itsLines = lines.filter(({ address, reported }) => address >= first.address - 1 && !reported);
    const isLast = index === entries.length - 1;
    if (isTyping) {
      if (isWrapped && itsLines.length < MAX_HELD_LINES) this.#held = itsLines;
      this.isAtPrompt = isLast;
      return entries;
    }

    const isUnfinished = isLast && isIncomplete(last.text);
    if (first.text === '' || itsLines.length >= MAX_HELD_LINES) return entries;
    const mark = prompts.wrapsByHand ? withoutParserState(input.left) : input.left;
    if (isUnfinished && NEW_CONTINUATION.test(mark) && prompts.continued(input.left) === null) {
      prompts.continuation ??= structuredClone(mark);
    }
    if (!isUnfinished && context.editing === null) {
      if (context.now === null) return entries;
      const since = doubt?.address === first.address ? doubt.since : context.now;
      const isFresh = context.now - since < ENTER_WAIT_MS;
      const mayRunYet = isFresh && context.foreground.kind === 'shell' && !clearsScreen(first.text);
      if (!last.isUnreported && !mayRunYet) return entries;
      this.#doubt = { address: first.address, since, isFresh };
    }
    this.#held = context.editing === 'paste' ? itsLines.map((line) => ({ ...line, role: 'typed' })) : itsLines;
    this.isAtPrompt = true;
    return entries.slice(0, entries.indexOf(first) + 1);
  }

  /** A transient prompt draws a paste again as it is entered. */
  #markPasted(lines: readonly ShellLine[]): ShellLine[] {
    if (this.#pasted.length === 0) return [...lines];
    const first = lines.findIndex(({ text }) => this.prompts.split(text, Number.POSITIVE_INFINITY)?.command);
    const isPasted = ({ text }: ShellLine, index: number): boolean =>
      first !== -1 && index > first && text !== '' && text.trim() === this.#pasted[index - first];
    return lines.map((line, index) => (isPasted(line, index) ? { ...line, role: 'typed' } : line));
  }

  #widths(lines: readonly ShellLine[], { now, width }: SortContext & PromptLayout): number[] {
    const { prompts } = this;
    if (now === null) return [width, ...prompts.wrapWidths, ...inferWidths(lines, prompts, width)];
    return this.#isResized(now) ? [width, this.#resize.from] : [width];
  }

  #noteWidth(width: number, now: number | null): void {
    if (now !== null && this.#width !== 0 && width !== this.#width) this.#resize = { at: now, from: this.#width };
    this.#width = width;
  }

  #isResized(now: number | null): boolean {
    return now !== null && now - this.#resize.at < REDRAW_MS;
  }
}

/** The commands of a paste stand under one prompt, and are entered together. */
function firstOfPaste(entries: readonly ShellEntry[], index: number): ShellEntry {
  let first = index;
  while (entries[first]?.isPasted && entries[first - 1]?.isPrompt && !entries[first - 1]?.reported) first--;
  return entries[first] as ShellEntry;
}
