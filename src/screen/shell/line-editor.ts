import { spansOf } from '../../text/sgr.ts';
import { textWidth } from '../../text/width.ts';
import { linesFrom, type Screen } from '../screen.ts';
import { Prompts } from './prompts.ts';
import { isIncomplete } from './syntax.ts';

/** The search fields of fish, zsh and atuin, and the count of matches in fzf and its like. */
const SEARCH =
  /^(?:search|(?:failing )?(?:bck|fwd)-i-search):|^[ │]{0,2}\[ +(?:GLOBAL|HOST|SESSION\+?|DIRECTORY|WORKSPACE|SRCH: \w+) +\]|^[\s│]+\d+\/\d+ /;
/** atuin draws this before its field. */
const SEARCH_TITLE = /^ {0,2}Atuin v\d/;
const MAX_PASTE_ROWS = 50;

/** Why the cursor is below a prompt's line that has not been entered: a `paste` of several lines, or a `search`. */
export type Editing = 'paste' | 'search' | null;

/** Reads the marks that line editors leave. */
export function editingOn({ rows, styled, cursor }: Screen, prompts: Prompts): Editing {
  const promptOf = (text: string): string | undefined => prompts.split(text, Number.POSITIVE_INFINITY)?.prompt;
  const row = rows[cursor.y] ?? '';
  if (promptOf(row) !== undefined && !SEARCH.test(rows[cursor.y + 1] ?? '')) return null;
  if ([-1, 0, 1].some((offset) => SEARCH.test(rows[cursor.y + offset] ?? ''))) return 'search';

  for (let y = cursor.y - 1; y >= Math.max(0, cursor.y - MAX_PASTE_ROWS); y--) {
    if (SEARCH_TITLE.test(rows[y] ?? '')) return 'search';
    const prompt = promptOf(rows[y] ?? '');
    if (prompt === undefined) continue;
    // bash and zsh show what was pasted in reverse, until the next key. fish lines it up under the first line.
    const first = rows[y] ?? '';
    if (first.length <= prompt.length) return null;
    const isReversed = isReversedAt(styled[y] ?? '', first.length - first.slice(prompt.length).trimStart().length);
    const indent = ' '.repeat(textWidth(prompt));
    const isLinedUp = (text: string): boolean => text.startsWith(indent) && text[indent.length] !== ' ';
    const isIndented =
      cursor.x >= indent.length && rows.slice(y + 1, cursor.y + 1).every((text) => text === '' || isLinedUp(text));
    return isReversed || isIndented ? 'paste' : null;
  }
  return null;
}

/** Whether the rows above the cursor are the start of a command, so that the shell is asking for the rest. */
export function isUnderUnfinished(screen: Screen, prompts: Prompts): boolean {
  const { line, further } = enteredAbove(screen, prompts);
  const first = prompts.split(line, screen.width)?.command;
  return first !== undefined && isIncomplete([first, ...further].join('\n'));
}

/** What looks like a prompt before such a start, where the shell's own is not known. */
export function guessPromptOfUnfinished(screen: Screen, prompts: Prompts): string | null {
  const { line, further } = enteredAbove(screen, prompts);
  const prompt = prompts.split(line, screen.width) ? null : Prompts.guess(line, { isTypedOn: true });
  return prompt !== null && isIncomplete([line.slice(prompt.length), ...further].join('\n')) ? prompt : null;
}

/** Whether they can be such a start under a prompt of any look, which may end at any space of its line. */
export function mayBeUnderUnfinished(screen: Screen, prompts: Prompts): boolean {
  const { line, further } = enteredAbove(screen, prompts);
  const starts = [...line.slice(0, screen.width).matchAll(/^| /g)].map(({ index }) => index);
  return starts.some(
    (start) => !isIncomplete(line.slice(0, start)) && isIncomplete([line.slice(start), ...further].join('\n')),
  );
}

/** The last line above the cursor that has no continuation prompt, and what was entered at those below it. */
function enteredAbove(screen: Screen, prompts: Prompts): { line: string; further: (string | null)[] } {
  const lines = linesFrom({ ...screen, rows: screen.rows.slice(0, screen.cursor.y) }, 0);
  const start = lines.findLastIndex((text) => prompts.continued(text) === null);
  return { line: lines[start] ?? '', further: lines.slice(start + 1).map((text) => prompts.continued(text)) };
}

/** A prompt may be in reverse itself, so it is the cell after it that counts. */
function isReversedAt(styled: string, offset: number): boolean {
  let end = 0;
  const span = spansOf([styled])[0]?.find(({ text }) => {
    end += text.length;
    return end > offset;
  });
  return span?.style.inverse === true;
}
