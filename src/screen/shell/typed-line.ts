import type { Progress } from '../progress.ts';
import type { Line } from '../screen.ts';
import type { InputLine } from '../tracker.ts';
import type { EntrySorter, ShellEntry, ShellLine } from './entries.ts';
import { Prompts } from './prompts.ts';
import { clearsScreen, isIncomplete } from './syntax.ts';

/** Fewer typed characters start some word of any output by chance. */
const MIN_TELLING = 4;

/** What stood at the prompt, not yet entered. */
export interface Typed extends Line {
  endsInSpace: boolean;
  isPrivate: boolean;
  /** Two captures in a row showed the same. */
  isSteady: boolean;
}

/** Remembers the prompt that the cursor was last at, which says much about the lines that come next. */
export class TypedLine {
  /** Null while nothing is typed. */
  typed: Typed | null = null;
  /** The address of the prompt's last line, and of the line at the cursor. They differ in a command of several lines. */
  #at: { prompt: number; cursor: number } | null = null;

  get steadyText(): string | undefined {
    return this.typed?.isSteady ? this.typed.text : undefined;
  }

  /** What was typed, if it can be believed to be all of a command that has wiped its own line. */
  get whole(): Typed | null {
    const { typed } = this;
    return typed && (typed.isSteady || clearsScreen(typed.text)) && !isIncomplete(typed.text) ? typed : null;
  }

  /** `entry` is the prompt that is being typed at, if there is one. */
  note(entry: ShellEntry | undefined, { address: cursor, left }: InputLine, prompts: Prompts): void {
    this.#at = entry ? { prompt: entry.address, cursor } : null;
    const text = entry
      ? this.#withoutSuggestion(entry.text, prompts.split(left, Number.POSITIVE_INFINITY)?.command)
      : '';
    if (!entry || text === '') {
      this.typed = null;
      return;
    }
    const { era, address, isPrivate = false } = entry;
    const isSteady = address === this.typed?.address && text === this.typed.text;
    this.typed = { era, address, text: structuredClone(text), isPrivate, isSteady, endsInSpace: left.endsWith(' ') };
  }

  /** The cursor has left the line, which is not known to have been entered. */
  noteLeft(): void {
    if (this.#at) this.#at.cursor = this.#at.prompt;
  }

  /** Marks the line that the cursor was on. */
  mark(lines: readonly ShellLine[]): ShellLine[] {
    return lines.map((line) => (line.address === this.#at?.cursor && !line.role ? { ...line, role: 'typed' } : line));
  }

  /** Whether what was typed has gone from a prompt that stays, as it does when a command draws the same screen again. */
  hasVanished(progress: Progress, prompts: Prompts): boolean {
    const { lines, input } = progress;
    if (this.isShownInShort(progress, prompts)) return false;
    const shows = ({ text }: Line): boolean => Boolean(prompts.split(text, Number.POSITIVE_INFINITY)?.command);
    if (!this.typed || !clearsScreen(this.typed.text) || !input || lines.some(shows)) return false;
    // By now the same may have been typed at the next prompt.
    return !shows(input) || input.address !== this.typed.address;
  }

  /** Whether the first new line starts as what was typed does, after nothing but the prompt's last mark. */
  isShownInShort({ lines: [first] }: Progress, { lastMark }: Prompts): boolean {
    return lastMark !== null && this.typed !== null && first?.text.startsWith(lastMark + this.#start) === true;
  }

  /** Learns from a prompt that was redrawn in short as its line was entered. Says whether that is what has happened. */
  learnTransient({ lines: [first], input }: Progress, prompts: Prompts, sorter: EntrySorter): boolean {
    const line = first ?? input;
    if (!line || !this.#at) return false;
    const above = sorter.above(this.#at.prompt);
    const headerRows = above.findIndex(({ address }) => address === line.address) + 1;
    const isOwnMark = prompts.lastMark !== null && `${line.text} `.startsWith(prompts.lastMark);
    // After a restart or a search, the header that was drawn over is no longer remembered.
    const isHeaderLost = headerRows === 0 && line.address < this.#at.prompt && isOwnMark;
    const isReplaced = headerRows > 0 || (first !== undefined && (line.address === this.#at.prompt || isHeaderLost));
    // An empty line has lost the space that ends its prompt.
    const known = prompts.split(`${line.text} `, Number.POSITIVE_INFINITY);
    const isUsual = known && headerRows === 0 && !(isHeaderLost && prompts.transient !== null);
    if (!isReplaced || isUsual || line.text === above[headerRows - 1]?.text) return false;

    const typed = this.#start;
    const end = typed ? line.text.indexOf(` ${typed}`) + 1 : 0;
    const showsTyped = end > 0 && (typed.length >= MIN_TELLING || line.text.slice(end) === typed);
    const byTyping =
      showsTyped && !prompts.header.mayHold(line.text, '') ? line.text.slice(0, end).replace(/ +$/, ' ') : null;
    const prompt = known?.prompt ?? Prompts.guessTransient(`${line.text} `) ?? byTyping;
    // The line may have been typed anew since the last capture.
    const isRetyped = isOwnMark && line.address < this.#at.prompt && !clearsScreen(this.typed?.text ?? '');
    if (prompt === null || (typed && end === 0 && !isRetyped)) return false;
    this.#at = { prompt: line.address, cursor: line.address };
    prompts.learnTransient(prompt);
    if (!isHeaderLost) prompts.header.trust(above.slice(0, headerRows).map(({ text }) => text));
    return true;
  }

  /** As much of what was typed as stays on its first row. */
  get #start(): string {
    return this.typed?.text.split('\n', 1)[0]?.slice(0, 20) ?? '';
  }

  /** Text right of the cursor that has never been left of it is the shell's suggestion. */
  #withoutSuggestion(text: string, left: string | undefined): string {
    if (left === undefined || !text.startsWith(left)) return text;
    return this.typed?.text.endsWith(text.slice(left.length).trim()) ? text : left;
  }
}
