import { keyOf } from '../excerpt.ts';
import { withZeros } from '../fingerprint.ts';
import { isCompletionList } from './completions.ts';
import type { ShellLine } from './entries.ts';
import type { PromptLine, Prompts } from './prompts.ts';

/** No line editor leaves more under a line than a tall screen holds. */
const MAX_LEFT_LINES = 100;
/** zsh and fish tell of a job's end at once, and draw their prompt again under that. */
const JOB_NOTICE = /^\[\d+\] {2}[-+ ] |^fish: Job \d/;

interface Layout {
  prompts: Prompts;
  width: number;
  folder: string;
}

/**
 * How many of the lines between a command and the `next` prompt are its output. A shell draws a prompt again without a
 * report after Ctrl-L, a resize or a list of completions, and a late capture finds the old one above it. Any other line
 * that looks like a prompt was printed.
 */
export function countOutput(lines: readonly ShellLine[], next: string, layout: Layout): number {
  const { prompts, width } = layout;
  let [end, below] = [lines.length, prompts.split(next, width)];
  for (let index = end - 1; below && index >= Math.max(0, end - MAX_LEFT_LINES); index--) {
    const { text } = lines[index] as ShellLine;
    const old = prompts.split(text, width);
    if (!old) continue;
    const isSamePrompt = withZeros(old.prompt.trim()) === withZeros(below.prompt.trim()) || prompts.isOwn(old.prompt);
    const under = withoutHeader(lines.slice(index + 1, end), layout);
    if (!isSamePrompt || !isLeftBehind(old, under, below)) break;
    [end, below] = [index, old];
  }
  return end;
}

function isLeftBehind({ command }: PromptLine, under: string[], next: PromptLine): boolean {
  if (command === '') return under.every((text) => JOB_NOTICE.test(text));
  const isCarriedOver = keyOf(next.command).startsWith(keyOf(command));
  return isCarriedOver || (under.at(-1) ?? command).endsWith('^C') || isCompletionList(command, under);
}

/** What some lines above a prompt say, apart from blank lines and the prompt's own. */
export function withoutHeader(lines: readonly ShellLine[], { prompts, folder }: Layout): string[] {
  const texts = lines.map(({ text }) => text).filter((text) => text !== '');
  return texts.slice(0, texts.findLastIndex((text) => !prompts.mayBeHeader(text, folder)) + 1);
}
