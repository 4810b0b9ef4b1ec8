import { hashText } from '../text/text.ts';
import { type Excerpt, keyOf } from './excerpt.ts';
import type { Prompts } from './shell/prompts.ts';

/** Enough to tell that a line has been drawn over, and too little to guess its text from. */
const CHECK_DIGITS = 3;

/**
 * A line that was not finished when its pane was forgotten: the cursor's, or one below it. It will be handed out
 * later, and must then lack what it had. It is described so that it can be stored.
 */
export interface OpenLine {
  /** Its address, counted from where the forgotten lines end. */
  offset: number;
  length: number;
  check: string;
  /** Where a shell's prompt is in it. That stays, or the next command would not be known for one. */
  prompt: [from: number, to: number];
}

export function openLinesIn(excerpt: Excerpt, prompts: Prompts): OpenLine[] {
  const split = (text: string) => prompts.split(text, excerpt.extent.width);
  const all = excerpt.linesFrom(excerpt.firstRow);
  const spans = all.filter(({ endRow }) => endRow > (excerpt.cursor?.row ?? Infinity));
  const lastPrompt = all
    .slice(0, all.length - spans.length)
    .flatMap(({ text }) => split(text)?.prompt.trimEnd() ?? [])
    .findLast((prompt) => prompt !== prompts.transient?.trimEnd());
  return spans.flatMap(({ text, row }) => {
    const { leading = '', prompt = '', command = text } = split(text) ?? {};
    const promptEnd = leading.length + prompt.length;
    // Output that had no newline of its own can pass for the start of the prompt.
    const promptStart = leading.length + Math.max(0, prompt.lastIndexOf(lastPrompt ?? prompt));
    if (keyOf(text.slice(0, promptStart) + command) === '') return [];
    const length = Math.min(text.length, promptEnd + text.slice(promptEnd).indexOf(command) + command.length);
    const offset = excerpt.offsetOf(row) - excerpt.offsetOf(spans[0]?.row ?? row);
    // Output before a prompt stays on the screen when what was typed after it is erased.
    const lengths = promptStart > 0 && length > promptEnd ? [length, promptEnd] : [length];
    return lengths.map((length): OpenLine => {
      return { offset, length, check: checkOf(text.slice(0, length)), prompt: [promptStart, promptEnd] };
    });
  });
}

/** A line's text without what it had when it was forgotten. `offset` is its address, counted as an open line's is. */
export function withoutOpenLines(text: string, offset: number, openLines: readonly OpenLine[]): string {
  const open = openLines.find((line) => line.offset === offset && line.check === checkOf(text.slice(0, line.length)));
  if (!open) return text;
  return `${text.slice(...open.prompt)}${open.length > open.prompt[1] ? '…' : ''}${text.slice(open.length)}`;
}

/** Whether it takes nothing that was typed at a prompt. */
export function isOnlyOutput({ length, prompt: [, promptEnd] }: OpenLine): boolean {
  return promptEnd === 0 || length <= promptEnd;
}

function checkOf(text: string): string {
  return hashText(keyOf(text)).slice(-CHECK_DIGITS);
}
