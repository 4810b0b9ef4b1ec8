import { isGrey, spansOf } from '../text/sgr.ts';
import { textWidth } from '../text/width.ts';
import { textLeftOf } from './cells.ts';
import type { Screen } from './screen.ts';
import type { Prompts } from './shell/prompts.ts';

const REPL_PROMPT = /^(?:>>>|\.\.\.|In \[\d+\]:|\(\w+\)|[\w .:=()[\]-]{0,40}[>#]) /;
const QUESTION_END = /^.*[\])?:>#]/;
const COMPARED_LENGTH = 40;

/** What has been typed after a question, and not entered. `question` is its text. */
export function typedAfterQuestion(screen: Screen, question: string): string {
  const line = lineAtCursor(screen) + textRightOfCursor(screen);
  const asked = question.split('\n').find((row) => row !== '' && line.trimStart().startsWith(row));
  return (asked ? line.trimStart().slice(asked.length) : line.replace(QUESTION_END, '')).trim();
}

/**
 * What has been typed at the prompt of a shell or a REPL, and not entered. `editor` says who is taking keys, since only
 * a shell's own editor holds several lines with no prompt before them.
 */
export function typedAtPrompt(
  screen: Screen,
  prompts: Pick<Prompts, 'split'>,
  editor: 'shell' | 'other' | null,
): string {
  const line = lineAtCursor(screen);
  const commandIn = (text: string) => prompts.split(text, Number.POSITIVE_INFINITY)?.command;
  const withRest = (typed: string) => (typed + textRightOfCursor(screen)).trim();
  const spaceAtCursor = /\s*$/.exec(line)?.[0] ?? '';

  const command = commandIn(leftOfCursor(screen)) ?? commandIn(line);
  if (command !== undefined) return withRest(command + spaceAtCursor);
  if (editor && REPL_PROMPT.test(line)) return withRest(line.replace(REPL_PROMPT, ''));
  if (editor !== 'shell' || line.trim() === '') return '';

  const above = screen.rows.slice(0, screen.cursor.y);
  const first = above.findLastIndex((row) => commandIn(row) !== undefined);
  const start = commandIn(above[first] ?? '');
  return start ? withRest([start, ...above.slice(first + 1), leftOfCursor(screen)].join('\n')) : '';
}

/** Whether `text` has been typed where the cursor stood, and the cursor is still just after it. */
export function standsAtCursor(before: Screen, now: Screen, text: string): boolean {
  const lines = text.split('\n');
  const last = lines.findLast((line) => line.trim()) ?? '';
  const expected = squeezed(lines.length > 1 ? last : lineAtCursor(before) + text).slice(-COMPARED_LENGTH);
  const shown = text.trimEnd() === text || lines.length === 1 ? lineAtCursor(now) : textAboveCursor(now);
  return squeezed(shown).endsWith(expected) && textAboveCursor(now) !== textAboveCursor(before);
}

/** The same after a question, where what stands above must be as it was too: the next may ask in the same words. */
export function followsQuestion(before: Screen, now: Screen, text: string): boolean {
  const expected = squeezed(textAboveCursor(before) + text).slice(-COMPARED_LENGTH * 4);
  return standsAtCursor(before, now, text) && squeezed(textAboveCursor(now)).endsWith(expected);
}

/** Whether the end of `text` is on screen more often than it was. */
export function hasAppeared(before: Screen, now: Screen, text: string): boolean {
  const end = squeezed(text.trimEnd().split('\n').at(-1) ?? '').slice(-COMPARED_LENGTH / 2);
  const count = ({ rows }: Screen) => squeezed(rows.join('')).split(end).length;
  return end !== '' && count(now) > count(before);
}

/** The cursor's line up to the cursor, with the full rows above it taken as wrapped. */
export function lineAtCursor(screen: Screen): string {
  const { rows, cursor, width } = screen;
  let line = leftOfCursor(screen);
  for (let y = cursor.y - 1; y >= 0; y--) {
    const spare = width - textWidth(rows[y] ?? '');
    if (spare > (line === '' ? 0 : 1)) break;
    line = rows[y] + ' '.repeat(Math.max(0, spare)) + line;
  }
  return line;
}

/** It ends at a gap, which a right-hand prompt follows. A greyed suggestion is not text. */
export function textRightOfCursor(screen: Screen): string {
  const start = leftOfCursor(screen).length;
  let rest = '';
  let offset = 0;
  for (const { text, style } of spansOf(screen.styled)[screen.cursor.y] ?? []) {
    const part = text.slice(Math.max(0, start - offset));
    offset += text.length;
    if (part.trim() && isGrey(style)) break;
    rest += part;
  }
  return rest.split(/ {2}/, 1).join().trimEnd();
}

function leftOfCursor({ rows, cursor }: Screen): string {
  return textLeftOf(rows[cursor.y] ?? '', cursor.x);
}

function textAboveCursor(screen: Screen): string {
  return [...screen.rows.slice(0, screen.cursor.y), leftOfCursor(screen)].join('\n');
}

/** Without spaces, and the borders of a box, which differ with how the text is wrapped. */
function squeezed(text: string): string {
  return text.replace(/[\s│┃]/g, '');
}
