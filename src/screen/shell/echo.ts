import { takeWidth, textWidth } from '../../text/width.ts';
import type { Line } from '../screen.ts';
import { isIncomplete } from './syntax.ts';

/** bash's history joins the lines of a loop with semicolons. */
const IGNORED = /[\s;]+/g;
/** It also drops the backslash that continues a line. */
const LEFT_OUT_AT_END = /^;*(?: *\\(?= |$))?/;
const MAX_PROMPT = 400;
const MAX_CONTINUATION_PROMPT = 40;
const WORD_CHARACTER = /[\p{L}\p{N}_/.-]/u;

/** One line of a command on the screen. */
export interface EchoLine {
  /** What stands before the command's text. */
  prompt: string;
  typed: string;
}

/** Where a command's text stands on the screen. */
export interface Echo {
  prompt: string;
  lines: EchoLine[];
  /** Output that shares its last line: after a command that fills a row exactly, bash prints no newline. */
  trailing: string;
}

interface Reading extends EchoLine {
  /** How many of the wanted letters it holds. */
  taken: number;
  trailing: string;
}

/** Whether the lines from `index` on show a command, whatever prompts stand before its lines and to their right. */
export function matchEcho(command: string, lines: readonly Line[], index: number, width: number): Echo | null {
  const wanted = lettersOf(command);
  if (wanted === '') return null;

  for (const first of readings(lines[index]?.text ?? '', wanted, width, MAX_PROMPT)) {
    const read = [first];
    let rest = wanted.slice(first.taken);
    while (rest !== '') {
      const text = lines[index + read.length]?.text;
      const reading = text === undefined ? null : readFurther(text, rest, width);
      if (!reading || (reading.prompt.trim() !== '' && !mayGoOnAtPrompt(command, read))) break;
      read.push(reading);
      rest = rest.slice(reading.taken);
    }
    if (rest === '') return { prompt: first.prompt, lines: read, trailing: read.at(-1)?.trailing ?? '' };
  }
  return null;
}

/** A line that was only wrapped goes on at the edge, with no prompt. */
function mayGoOnAtPrompt(command: string, read: readonly EchoLine[]): boolean {
  return command.includes('\n') || isIncomplete(read.map(({ typed }) => typed).join('\n'));
}

function readFurther(text: string, wanted: string, width: number): Reading | null {
  const [reading] = readings(text, wanted, width, MAX_CONTINUATION_PROMPT);
  // An empty line of the command shows a continuation prompt alone.
  const mayBeEmpty = !/[\p{L}\p{N}]$/u.test(text) && text.length <= MAX_CONTINUATION_PROMPT;
  return reading ?? (mayBeEmpty ? { prompt: text, typed: '', taken: 0, trailing: '' } : null);
}

/** The ways to read a line as a prompt and then the start of `wanted`, the shortest prompt first. */
function* readings(line: string, wanted: string, width: number, maxPrompt: number): Generator<Reading> {
  const initial = wanted[0] ?? '';
  for (
    let start = line.indexOf(initial);
    start !== -1 && start <= maxPrompt;
    start = line.indexOf(initial, start + 1)
  ) {
    if (WORD_CHARACTER.test(line[start - 1] ?? '') && WORD_CHARACTER.test(initial)) continue;
    const { end, taken } = sharedStart(line, start, wanted);
    const after = line.slice(end).replace(LEFT_OUT_AT_END, '');
    const reading = { prompt: line.slice(0, start), typed: line.slice(start, line.length - after.length), taken };
    if (after.trim() === '' || isRightPrompt(after, line, width)) yield { ...reading, trailing: '' };
    else if (taken === wanted.length && endsRow(line.slice(0, end), width)) yield { ...reading, trailing: after };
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

/** With less room than a wide gap, it is known by reaching the edge. A gap further on means that more was typed. */
function isRightPrompt(after: string, line: string, width: number): boolean {
  const gap = after.indexOf('    ');
  if (gap !== -1) return gap === 0;
  return after.startsWith(' ') && Math.abs(textWidth(takeWidth(line, 2 * width)) - width + 1) <= 1;
}

function endsRow(text: string, width: number): boolean {
  return textWidth(text) % width === 0;
}

function lettersOf(text: string): string {
  return text.replace(IGNORED, '');
}
