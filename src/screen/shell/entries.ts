import type { Line } from '../screen.ts';
import type { PromptLine, Prompts } from './prompts.ts';
import { CONTINUATION_PROMPT, isIncomplete } from './syntax.ts';

const MAX_COMMAND_LINES = 200;

/** A prompt line, with `text` reduced to what was typed; or a line of output. */
export interface ShellEntry extends Line {
  isPrompt: boolean;
}

export interface PromptLayout {
  width: number;
  /** The name of the working directory, which the first line of a two-line prompt tends to show. */
  folder: string;
}

/**
 * Sorts lines into prompts and output. A prompt takes in the line above it, if it has two, and the further lines of a
 * long command. `above` is the line before the first of these.
 */
export function toEntries(
  lines: readonly Line[],
  prompts: Prompts,
  { width, folder }: PromptLayout,
  above: string | null,
): ShellEntry[] {
  const entries: ShellEntry[] = [];
  let unfinished: ShellEntry | null = null;
  let previous = above;

  for (const line of lines) {
    const isContinued: boolean =
      unfinished !== null && CONTINUATION_PROMPT.test(line.text) && !prompts.isOwn(line.text);
    const split: PromptLine | null = isContinued ? null : prompts.split(line.text, width);
    if (split) {
      if (split.leading !== '') entries.push({ ...line, text: withoutPartialLineMark(split.leading), isPrompt: false });
      else trimAbovePrompt(entries, prompts.findHeader(previous, { ...line, ...split }, folder));
      // Output on the same line takes the line's address, so the command gets the next.
      const prompt: ShellEntry = {
        ...line,
        address: line.address + (split.leading === '' ? 0 : 1),
        text: split.command,
        isPrompt: true,
      };
      entries.push(prompt);
      unfinished = isIncomplete(prompt.text) ? prompt : null;
    } else if (unfinished && (isContinued || /^\s/.test(line.text) || !looksLikeComplaint(line.text))) {
      unfinished.text += `\n${isContinued ? line.text.replace(CONTINUATION_PROMPT, '') : line.text.trim()}`;
      if (!isIncomplete(unfinished.text) || unfinished.text.split('\n').length >= MAX_COMMAND_LINES) unfinished = null;
    } else {
      entries.push({ ...line, text: line.text.replace(/⏎$/, ''), isPrompt: false });
      unfinished = null;
    }
    previous = split ? null : line.text;
  }
  return entries;
}

/** Takes off the output what is really the prompt's: its first line, and a blank line above that. */
function trimAbovePrompt(entries: ShellEntry[], headerStart: number | null): void {
  const lastOutput = (): ShellEntry | undefined => (entries.at(-1)?.isPrompt ? undefined : entries.at(-1));
  if (headerStart === 0 && lastOutput()) entries.pop();
  if (headerStart === 0 && lastOutput()?.text === '') entries.pop();
  const last = lastOutput();
  if (last && headerStart) last.text = last.text.slice(0, headerStart);
}

function withoutPartialLineMark(text: string): string {
  return text.replace(/[%#¶⏎] +$/, '').trimEnd();
}

function looksLikeComplaint(text: string): boolean {
  return /^-?\w*sh: /.test(text);
}
