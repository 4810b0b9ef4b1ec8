import { textWidth } from '../../text/width.ts';
import type { Line } from '../screen.ts';
import type { Echo } from './echo.ts';
import type { PromptHeader } from './prompt-header.ts';
import type { PromptLine, Prompts } from './prompts.ts';
import type { ReportedCommand } from './reported-commands.ts';
import { isIncomplete } from './syntax.ts';

const MAX_COMMAND_LINES = 200;
const KEPT_ABOVE = 3;
/** So much of a command, after its prompt, shows that a line holds the two a second time. */
const REDRAWN_START = 8;

/** A line, with what is known of it beyond its look. */
export interface ShellLine extends Line {
  /** It was seen being `typed` on; it holds a `prompt` of unknown look; or it is a running command's `output`. */
  role?: 'typed' | 'prompt' | 'output';
  /** The command that the shell says was entered here. */
  reported?: ReportedCommand;
  /** The lines that show that command. This one stands for them all. */
  echo?: Echo;
  /** The command's own line is gone. It ran just before this place. */
  isLineless?: boolean;
  /** Had this line been run, the shell would have said so. */
  isUnreported?: boolean;
}

/** A prompt line, with `text` reduced to what was typed; or a line of output. */
export interface ShellEntry extends ShellLine {
  isPrompt: boolean;
  isPrivate?: boolean;
  /** It has no prompt of its own, but was pasted under the entry before it. */
  isPasted?: boolean;
  /** Its line ends at the pane's edge. */
  fillsRow?: boolean;
  /** The address of the prompt's first line. */
  top?: number;
}

export interface PromptLayout {
  width: number;
  /** The name of the working directory, which the first line of a two-line prompt tends to show. */
  folder: string;
}

/** Sorts lines into prompts and output. A prompt takes in its header, and the further lines of a long command. */
export class EntrySorter {
  /** The newest lines that are not a prompt's last line, oldest first. */
  #recent: Line[] = [];
  /** The prompt that last gave evidence. After a clear, another can stand at the same address. */
  #lastLearned: { address: number; isAtTop: boolean; start?: string } | null = null;

  readonly #header: PromptHeader;

  /** A stretch of scrollback that is read again must not change what the live lines have taught. */
  constructor(
    private readonly prompts: Prompts,
    private readonly isLive: boolean,
  ) {
    this.#header = isLive ? prompts.header : prompts.header.copy();
  }

  /** The lines just above a place, the nearest first, as far as they can be a header. */
  above(address: number): Line[] {
    return this.#recent.filter((line) => line.address < address).reverse();
  }

  /** The lines from this address on are gone. */
  forgetFrom(address: number): void {
    this.#recent = this.#recent.filter((line) => line.address < address);
  }

  /** `input` is the line at the cursor, which may be the last of them. */
  sort(lines: readonly ShellLine[], input: Line | null, { width, folder }: PromptLayout): ShellEntry[] {
    const entries: ShellEntry[] = [];
    let unfinished: ShellEntry | null = null;
    let recent = this.above(lines[0]?.address ?? Number.POSITIVE_INFINITY).reverse();
    let aboveLastPrompt = recent;

    for (const line of lines) {
      const continued: string | null = unfinished && !line.reported ? this.prompts.continued(line.text) : null;
      const isContinued: boolean = continued !== null;
      const isPasted = line.role === 'typed' && !unfinished && entries.at(-1)?.isPrompt === true;
      const split: PromptLine | null = isContinued ? null : this.#split(line, width, isPasted);
      if (split) {
        const top = this.#takeHeader(entries, {
          line,
          split,
          recent,
          folder,
          isInput: line.address === input?.address,
        });
        this.#dropLeftHeader(entries);
        const above = entries.at(-1);
        if (above?.isPrompt === false) above.text = withoutPaddedMark(above);
        const prompt: ShellEntry = { ...toPromptEntry(line, split, top), fillsRow: fillsRow(line.text, width) };
        entries.push(prompt);
        unfinished = !line.echo && !line.isLineless && isIncomplete(prompt.text) ? prompt : null;
        [aboveLastPrompt, recent] = [recent, []];
      } else if (unfinished && (isContinued || /^\s/.test(line.text) || !looksLikeComplaint(line.text))) {
        unfinished.text += `\n${continued ?? line.text.trim()}`;
        if (!isIncomplete(unfinished.text) || unfinished.text.split('\n').length >= MAX_COMMAND_LINES)
          unfinished = null;
      } else {
        entries.push({ ...line, text: line.text.replace(/⏎$/, ''), isPrompt: false });
        recent = [...recent.slice(1 - KEPT_ABOVE), line];
        unfinished = null;
      }
    }
    // The prompt at the cursor comes again when it is entered.
    const kept = lines.at(-1)?.address === input?.address && entries.at(-1)?.isPrompt ? aboveLastPrompt : recent;
    this.#recent = kept.map(({ era, address, text }) => ({ era, address, text: structuredClone(text.slice(0, 1000)) }));
    return entries;
  }

  #split(line: ShellLine, width: number, isPasted: boolean): PromptLine | null {
    const { text, role, reported, echo } = line;
    const bare = (command: string, prompt = ''): PromptLine => ({
      leading: '',
      prompt,
      command: command.trim(),
      isPrivate: /^ \S/.test(command),
    });
    if (reported && line.isLineless) return bare(reported.known === 'text' ? reported.text : '');
    if (role === 'output' && !reported) return null;

    const split = this.prompts.split(text, width);
    if (reported && echo) {
      const isPrivate = reported.text.startsWith(' ') || (reported.known !== 'text' && split?.isPrivate === true);
      return { ...(split ?? bare('', echo.prompt)), command: this.#asTyped(reported.text, echo), isPrivate };
    }
    if (split) return this.#lastCopy(split, text, width);
    if (role === 'prompt') return bare('', text);
    return isPasted ? bare(text) : null;
  }

  /** bash's history makes one line of a loop that was typed on several. */
  #asTyped(text: string, { lines: [first, ...rest] }: Echo): string {
    const hasPrompts = rest.length > 0 && rest.every(({ prompt }) => prompt.trim()) && !this.prompts.wrapsByHand;
    const wasJoined = hasPrompts && !text.includes('\n');
    const indented = rest.map(({ prompt, typed }) => (this.prompts.continued(prompt) ?? '') + typed);
    return wasJoined ? [first?.typed, ...indented].join('\n') : text.trim();
  }

  /** After a resize bash draws its line again, and tmux may join that to what is left of the old one. */
  #lastCopy(split: PromptLine, text: string, width: number): PromptLine {
    const start = split.prompt + split.command.slice(0, REDRAWN_START);
    const at = split.prompt.length > 2 && split.command.length > REDRAWN_START ? text.lastIndexOf(start) : -1;
    const copy = at > split.leading.length ? this.prompts.split(text.slice(at), width) : null;
    return copy ? { ...copy, leading: split.leading } : split;
  }

  #startsAsBefore({ command }: PromptLine): boolean {
    const start = this.#lastLearned?.start;
    return Boolean(start) && command.slice(0, REDRAWN_START) === start;
  }

  /** A prompt that is drawn again, after a resize or Ctrl-L, can leave its old header behind. */
  #dropLeftHeader(entries: ShellEntry[]): void {
    for (let index = entries.length - 1; entries[index]?.isPrompt === false; index--) {
      const { text } = entries[index] as ShellEntry;
      if (this.#header.isCopy(text)) entries.length = index;
      else if (text !== '') return;
    }
  }

  /** Takes off the output what is really the prompt's, and gives the address at which the prompt starts. */
  #takeHeader(
    entries: ShellEntry[],
    found: { line: ShellLine; split: PromptLine; recent: readonly Line[]; folder: string; isInput: boolean },
  ): number {
    const { line, split, recent, folder, isInput } = found;
    const header = this.#header;
    const { transient } = this.prompts;
    if (split.leading !== '') {
      const { era, address } = line;
      entries.push({ era, address, text: withoutPartialLineMark(split.leading), isPrompt: false });
    }
    const isRedrawn = !isInput && split.prompt.trim() === transient?.trim();
    // Some themes leave the whole prompt above a line that is cancelled.
    const wasCancelled = line.isUnreported && !line.reported && split.command !== '';
    if (split.leading !== '' || split.prompt === '' || (isRedrawn && !wasCancelled)) return line.address;

    const above = recent.map(({ text }) => text).reverse();
    const isAtTop = above.length === 0;
    const isCutOff = !this.isLive && this.#lastLearned === null && isAtTop;
    const isKnown = line.address === this.#lastLearned?.address && (isAtTop || !this.#lastLearned.isAtTop);
    // bash draws only the last line of its prompt again.
    const isSecondCopy = isAtTop && this.#startsAsBefore(split);
    if (!isCutOff && !isRedrawn && !isKnown && !isSecondCopy) header.learn(above, split.prompt, folder);
    if (!isKnown) this.#lastLearned = { address: line.address, isAtTop };
    if (this.#lastLearned) this.#lastLearned.start = structuredClone(split.command.slice(0, REDRAWN_START));
    const { count, start } = header.find(above, split.prompt, folder);
    const top = recent.at(-count);
    if (count === 0 || !top) return line.address;

    const isOwn = (entry: ShellEntry | undefined): entry is ShellEntry =>
      entry?.isPrompt === false && entry.address >= top.address;
    const last = entries.at(-1);
    if (start && isOwn(last)) last.text = last.text.slice(0, start);
    else while (isOwn(entries.at(-1))) entries.pop();
    return top.address;
  }
}

/** Output on the same line takes the line's address, so the command gets the next. */
function toPromptEntry(line: ShellLine, { leading, prompt, command, isPrivate }: PromptLine, top: number): ShellEntry {
  const address = line.address + (leading === '' ? 0 : 1);
  const isPasted = prompt === '' && line.role === 'typed';
  return { ...line, address, text: command, isPrompt: true, isPrivate, isPasted, top };
}

/** What a line shows apart from a prompt that follows on it, and from the mark that a shell puts before that. */
export function outputIn(line: Line, prompts: Prompts): string {
  const leading = prompts.split(line.text, Number.POSITIVE_INFINITY)?.leading;
  if (leading) return withoutPartialLineMark(leading);
  const header = prompts.header.startIn(line.text);
  return header > 0 ? withoutPartialLineMark(line.text.slice(0, header)) : withoutPaddedMark(line).replace(/⏎$/, '');
}

/** A row that is one short may have ended in a space. */
function fillsRow(text: string, width: number): boolean {
  return (textWidth(text) + 1) % width <= 1;
}

function withoutPaddedMark({ text, isPadded }: Line): string {
  return isPadded ? text.replace(/[%#]$/, '').trimEnd() : text;
}

function withoutPartialLineMark(text: string): string {
  return text.replace(/[%#¶⏎] +$/, '').trimEnd();
}

function looksLikeComplaint(text: string): boolean {
  return /^-?\w*sh: /.test(text);
}
