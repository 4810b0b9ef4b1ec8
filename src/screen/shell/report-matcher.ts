import type { Place } from '../../log/order.ts';
import { keyOf } from '../excerpt.ts';
import type { InputLine } from '../tracker.ts';
import { completesLastWord, isCompletionList } from './completions.ts';
import { type Echo, matchEcho } from './echo.ts';
import type { ShellLine } from './entries.ts';
import { withoutHeader } from './output-end.ts';
import type { Prompts } from './prompts.ts';
import type { ReportedCommand } from './reported-commands.ts';
import { clearsScreen } from './syntax.ts';

/** After so many commands in a row whose lines are gone, the rest are gone too. It keeps a backlog from costing its square. */
const MAX_MISSES = 10;
/** The echo of a command whose line is known by other means than its text. */
const ONE_LINE: Echo = { prompt: '', lines: [{ prompt: '', typed: '' }], trailing: '' };

export interface MatchContext {
  prompts: Prompts;
  width: number;
  folder: string;
  /** Null for scrollback that is read at first sight. */
  now: number | null;
  input: InputLine | null;
  /** The place after the last line. */
  end: Place;
  /** The lines that came before these are gone, so it is the last commands that can be found, not the first. */
  isAfterLoss: boolean;
  /** An earlier command may still be printing. */
  hasRunning: boolean;
}

interface Match {
  index: number;
  /** Null for a prompt line whose text stands in for one that the shell did not know. */
  echo: Echo | null;
}

/**
 * Finds reported commands among new lines, and marks the line of each. One whose line is gone gets a line of its own.
 * Also says how many were placed: the screen may not show the rest yet.
 */
export function placeCommands(
  commands: readonly ReportedCommand[],
  lines: readonly ShellLine[],
  context: MatchContext,
): { lines: ShellLine[]; placed: number } {
  if (commands.length === 0) return { lines: [...lines], placed: 0 };
  // In scrollback, a command that is younger than the capture could only match an earlier copy of its line.
  const isAhead = (command: ReportedCommand): boolean =>
    context.now === null && !command.isStartShown && isStillTyped(command, context.input);
  const ahead = commands.findIndex(isAhead);
  const matches = new Matcher(ahead === -1 ? commands : commands.slice(0, ahead), lines, context).matchAll();
  const placed = countPlaced(commands, matches, context);
  const marked: ShellLine[] = [];
  let next = 0;

  for (const [position, command] of commands.slice(0, placed).entries()) {
    const match = matches[position];
    const startsThese = next === 0 && (context.isAfterLoss || !context.hasRunning || command.isPasted);
    const until =
      match?.index ?? (startsThese ? 0 : (matches.find((later, at) => later && at > position)?.index ?? lines.length));
    for (; next < until; next++) marked.push(lines[next] as ShellLine);
    const { era, address } = lines[next] ?? context.end;
    if (!match) marked.push({ era, address, text: '', reported: command, isLineless: true });
    else {
      marked.push(...mark(lines.slice(next, next + (match.echo?.lines.length ?? 1)), command, match.echo));
      next += match.echo?.lines.length ?? 1;
    }
  }
  return { lines: [...marked, ...lines.slice(next)], placed };
}

function countPlaced(
  commands: readonly ReportedCommand[],
  matches: readonly (Match | undefined)[],
  { input, end, now, isAfterLoss, hasRunning }: MatchContext,
): number {
  // `clear` sends the cursor home before it erases, and lines below the cursor have yet to be handed out.
  const isCaughtUp = input !== null && input.address >= end.address;
  // Something cleared the screen: a command that is known to, or else the first to have started.
  const hasCleared = (command: ReportedCommand, position: number): boolean =>
    isAfterLoss && !isStillTyped(command, input) && (clearsScreen(command.text) || (position === 0 && !hasRunning));
  const isDue = (command: ReportedCommand, position: number): boolean =>
    matches[position] !== undefined ||
    (command.isStartShown && (isCaughtUp || isAfterLoss)) ||
    (now !== null && hasCleared(command, position));
  return commands.findLastIndex(isDue) + 1;
}

function isStillTyped({ text }: ReportedCommand, input: InputLine | null): boolean {
  return keyOf(input?.text ?? '').includes(keyOf(text));
}

function mark(lines: readonly ShellLine[], reported: ReportedCommand, echo: Echo | null): ShellLine[] {
  const [first] = lines;
  const last = lines.at(-1);
  if (!first || !last || !echo) return lines.map((line) => ({ ...line, reported }));
  const line = { ...first, reported, echo };
  if (echo.trailing === '') return [line];
  const address = last.address + keyOf(last.text).length - keyOf(echo.trailing).length;
  return [line, { era: last.era, address, text: echo.trailing }];
}

/** Whether a line shows one of the first few commands, of those whose text the shell knew. */
export function showsAny(
  commands: readonly ReportedCommand[],
  lines: readonly ShellLine[],
  index: number,
  width: number,
): boolean {
  return commands
    .slice(0, MAX_MISSES)
    .some(({ known, text }) => known === 'text' && matchEcho(text, lines, index, width) !== null);
}

function sharesWord(left: string, right: string): boolean {
  const words = new Set(left.split(/\s+/, 100));
  return right.split(/\s+/, 100).some((word) => words.has(word));
}

class Matcher {
  /** What was typed on each line that has a known prompt. */
  readonly #typed: (string | undefined)[];

  constructor(
    private readonly commands: readonly ReportedCommand[],
    private readonly lines: readonly ShellLine[],
    private readonly context: MatchContext,
  ) {
    this.#typed = lines.map(({ text }) => context.prompts.split(text, context.width)?.command);
  }

  matchAll(): (Match | undefined)[] {
    const { commands, lines, context } = this;
    const matches: (Match | undefined)[] = commands.map(() => undefined);
    const positions = [...commands.keys()];
    let range = { from: 0, to: lines.length };
    let misses = 0;
    for (const position of context.isAfterLoss ? positions.reverse() : positions) {
      const match = misses < MAX_MISSES ? this.#find(position, range) : undefined;
      matches[position] = match;
      misses = match ? 0 : misses + 1;
      if (match && context.isAfterLoss) range = { ...range, to: match.index };
      else if (match) range = { ...range, from: match.index + (match.echo?.lines.length ?? 1) };
    }
    return matches;
  }

  #find(position: number, range: { from: number; to: number }): Match | undefined {
    const command = this.commands[position] as ReportedCommand;
    const { lines, context } = this;
    const echoAt = (index: number): Echo | null => {
      const echo = matchEcho(command.text, lines, index, context.width);
      return echo && index + echo.lines.length <= range.to ? echo : null;
    };
    const wasTyped = (index: number): boolean =>
      Boolean(this.#typed[index]) || ['typed', 'prompt'].includes(lines[index]?.role ?? '');
    const atPrompt = (index: number): Match | undefined => {
      if (!wasTyped(index)) return undefined;
      const echo = echoAt(index);
      if (this.#isLeftBehind(index, position, echo)) return undefined;
      if (echo && this.#isWholeCommand(index, echo)) return { index, echo };
      // What stood on a line when the pane was forgotten is left out of it.
      if (command.known === 'text' && this.#typed[index]?.startsWith('…')) return { index, echo: ONE_LINE };
      const mayStandIn = command.known !== 'text' && command.isStartShown && this.#typed[index];
      return mayStandIn && !this.#isOfNeighbour(index, position) ? { index, echo: null } : undefined;
    };
    // Output can end in the same words, so this has to wait until the screen is sure to show the real line.
    const underAnyPrompt = (index: number): Match | undefined => {
      const echo = echoAt(index);
      return echo?.prompt.trim() && this.#isWholeCommand(index, echo) ? { index, echo } : undefined;
    };
    // A line of a paste, or one that history expansion has printed, has no prompt.
    const bare = (index: number): Match | undefined => {
      const echo = echoAt(index);
      const earlier = this.commands.slice(Math.max(0, position - 1), position);
      const isAfterTyped =
        index === range.from || wasTyped(index - 1) || showsAny(earlier, lines, index - 1, context.width);
      return echo?.prompt.trim() === '' && isAfterTyped ? { index, echo } : undefined;
    };
    // A shell can leave a line other than what it runs: cut short, partly drawn over, or with a word not yet expanded.
    const garbled = (index: number): Match | undefined => {
      const typed = command.isPasted ? undefined : this.#typed[index];
      const mayBeIt = typed && !context.isAfterLoss && sharesWord(typed, command.text) && !clearsScreen(command.text);
      const isFree = mayBeIt && !this.#isLeftBehind(index, position, null) && !this.#isOfNeighbour(index, position);
      return isFree ? { index, echo: ONE_LINE } : undefined;
    };
    // The first lines of a long command can be gone, as when the pane is forgotten while it is typed.
    const lastLines = (index: number): Match | undefined => {
      const shown = context.prompts.continued(lines[index]?.text ?? '');
      const from = shown ? command.text.indexOf(`\n${shown}`) : -1;
      const echo = from === -1 ? null : matchEcho(command.text.slice(from), lines, index, context.width);
      return echo ? { index, echo } : undefined;
    };
    const isSure = command.isStartShown && command.known === 'text';
    const ways = isSure
      ? [atPrompt, underAnyPrompt, bare, garbled, lastLines]
      : [atPrompt, ...(position > 0 ? [bare] : [])];
    for (const way of ways) {
      const match = this.#first(way, range);
      if (match) return match;
    }
    return undefined;
  }

  #first(way: (index: number) => Match | undefined, { from, to }: { from: number; to: number }): Match | undefined {
    for (let step = 0; step < to - from; step++) {
      const match = way(this.context.isAfterLoss ? to - 1 - step : from + step);
      if (match) return match;
    }
    return undefined;
  }

  /** Whether a line shows another of the commands that are still to be found. */
  #isOfNeighbour(index: number, position: number): boolean {
    const { commands, context } = this;
    const others = context.isAfterLoss ? commands.slice(0, position).reverse() : commands.slice(position + 1);
    return showsAny(others, this.lines, index, context.width);
  }

  /** `make` is not the echo of `sudo make`. After a resize, though, a prompt can be drawn again in mid-line. */
  #isWholeCommand(index: number, { prompt }: Echo): boolean {
    const before = this.#typed[index] ? this.context.prompts.split(prompt, Number.POSITIVE_INFINITY) : null;
    return !before?.command || (before.prompt.length > 2 && prompt.endsWith(before.prompt));
  }

  /** A line that was cancelled, or that the shell drew again further down with no command to account for both. */
  #isLeftBehind(index: number, position: number, echo: Echo | null): boolean {
    const { commands, lines, context } = this;
    const typed = this.#typed[index] ?? '';
    if (typed.endsWith('^C')) return true;
    const [command, next] = [commands[position] as ReportedCommand, commands[position + 1]];
    if (typed === '' || context.isAfterLoss) return false;

    const end = index + (echo?.lines.length ?? 1);
    let below = end;
    while (below < lines.length && (this.#typed[below] === undefined || lines[below]?.role === 'prompt')) below++;
    const typedBelow = this.#typed[below];
    if (!typedBelow) return false;
    const isAgain = echo ? matchEcho(command.text, lines, below, context.width) : typedBelow.startsWith(typed);
    // The last line may have been entered so lately that its report is yet to come.
    const isUnreported = below === lines.length - 1 && command.isOver;
    const isNext = next !== undefined && (next.known !== 'text' || keyOf(next.text).startsWith(keyOf(typedBelow)));
    if (!isAgain || isUnreported || isNext) return false;
    const between = withoutHeader(
      lines.slice(end, below).filter(({ role }) => role !== 'prompt'),
      context,
    );
    return between.length === 0 || completesLastWord(typed, between) || isCompletionList(typed, between);
  }
}
