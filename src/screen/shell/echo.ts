import { takeWidth, textWidth } from '../../text/width.ts';
import type { Line } from '../screen.ts';

/** bash's history joins the lines of a loop with semicolons. */
const IGNORED = /[\s;]+/g;
const MAX_PROMPT = 400;
const MAX_CONTINUATION_PROMPT = 40;
const WORD_CHARACTER = /[\p{L}\p{N}_/.-]/u;

/** Where a command's text stands on the screen. */
export interface Echo {
  /** What stands before it on its first line. */
  prompt: string;
  lineCount: number;
  /** Output that shares its last line: after a command that fills a row exactly, bash prints no newline. */
  trailing: string;
}

/** Whether the lines from `index` on show a command, whatever prompts stand before its lines and to their right. */
export function matchEcho(command: string, lines: readonly Line[], index: number, width: number): Echo | null {
  const wanted = lettersOf(command);
  const first = lines[index]?.text ?? '';
  if (wanted === '') return null;

  for (const { start, taken, trailing } of readings(first, wanted, width, MAX_PROMPT)) {
    const splitsWord = WORD_CHARACTER.test(first[start - 1] ?? '') && WORD_CHARACTER.test(first[start] ?? '');
    const rest = splitsWord ? null : matchRest(wanted.slice(taken), lines, index + 1, width);
    if (rest)
      return { prompt: first.slice(0, start), lineCount: rest.end - index, trailing: rest.trailing || trailing };
  }
  return null;
}

function matchRest(
  wanted: string,
  lines: readonly Line[],
  from: number,
  width: number,
): { end: number; trailing: string } | null {
  let rest = wanted;
  let trailing = '';
  let end = from;
  for (; rest !== ''; end++) {
    const text = lines[end]?.text;
    if (text === undefined) return null;
    const [reading] = readings(text, rest, width, MAX_CONTINUATION_PROMPT);
    // An empty line of the command shows a continuation prompt alone.
    if (!reading && /[\p{L}\p{N}]$/u.test(text)) return null;
    if (!reading && text.length > MAX_CONTINUATION_PROMPT) return null;
    rest = rest.slice(reading?.taken ?? 0);
    trailing = reading?.trailing ?? '';
  }
  return { end, trailing };
}

/** The ways to read a line as a prompt and then the start of `wanted`, the shortest prompt first. */
function* readings(line: string, wanted: string, width: number, maxPrompt: number) {
  const initial = wanted[0] ?? '';
  for (
    let start = line.indexOf(initial);
    start !== -1 && start <= maxPrompt;
    start = line.indexOf(initial, start + 1)
  ) {
    const { end, taken } = sharedStart(line, start, wanted);
    const after = line.slice(end).replace(/^;+/, '');
    if (after.trim() === '' || isRightPrompt(after, line, width)) yield { start, taken, trailing: '' };
    else if (taken === wanted.length && endsRow(line.slice(0, end), width)) yield { start, taken, trailing: after };
  }
}

/** How much of `wanted` a line holds from `start` on, and where in the line that ends. */
function sharedStart(line: string, start: number, wanted: string): { end: number; taken: number } {
  let end = start;
  let taken = 0;
  for (let at = start; at < line.length && taken < wanted.length; at++) {
    if (line[at] === wanted[taken]) [end, taken] = [at + 1, taken + 1];
    else if (lettersOf(line.charAt(at)) !== '') break;
  }
  return { end, taken };
}

function isRightPrompt(after: string, line: string, width: number): boolean {
  return (
    /^ {4}/.test(after) || (after.startsWith(' ') && Math.abs(textWidth(takeWidth(line, 2 * width)) - width + 1) <= 1)
  );
}

function endsRow(text: string, width: number): boolean {
  return textWidth(text) % width === 0;
}

function lettersOf(text: string): string {
  return text.replace(IGNORED, '');
}
