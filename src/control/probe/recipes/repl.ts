import type { Screen } from '../../../screen/screen.ts';
import { spansOf } from '../../../text/sgr.ts';
import { textWidth } from '../../../text/width.ts';
import type { Member } from '../foreground.ts';
import type { ProbedPane, Recipe } from '../recipe.ts';

const ENTRIES = 100;
/** Node's colour for what it would complete or evaluate the line to. */
const PREVIEW_GREY = 8;
/** Python's remark at either end of its history. */
const REMARK = /^! /;

interface Repl {
  name: string;
  isRunBy(member: Member): boolean;
  prompt: string;
  continuation: RegExp;
}

export const pythonRepl = historyOf({
  name: 'Python',
  isRunBy: ({ name }) => /^python[\d.]*$/i.test(name),
  prompt: '>>> ',
  continuation: /^\.{3} ?/,
});

export const nodeRepl = historyOf({
  name: 'Node',
  isRunBy: ({ name, args }) => /^node(js)?$/.test(name) && (args.includes('-i') || args.every(isOption)),
  prompt: '> ',
  continuation: /^(?:\||\.{3}) ?/,
});

function historyOf({ name, isRunBy, prompt, continuation }: Repl): Recipe {
  const entryOf = (screen: Screen) => {
    const parts = typedRows(screen).map((row, index, rows) => {
      const next = rows[index + 1] ?? '';
      const whole = continuation.test(next) ? `${row.trimEnd()}\n` : refilled(row, next, screen.width);
      return index === 0 ? whole.slice(prompt.length) : whole.replace(continuation, '');
    });
    return parts.join('').trimEnd();
  };
  const isEmpty = (screen: Screen) => entryOf(screen) === '' && screen.cursor.x === prompt.length;
  const isAtEmptyPrompt = ({ screen: { rows, cursor } }: ProbedPane) =>
    rows[cursor.y] === prompt.trimEnd() && cursor.x === prompt.length && !rows.slice(cursor.y + 1).some(Boolean);

  return {
    reads: `${name}'s input history`,
    suits: ({ foreground }) => foreground.members.slice(-1).some(isRunBy),
    preconditions: [
      { holds: isAtEmptyPrompt, otherwise: `${name} is not at an empty prompt` },
      {
        holds: ({ foreground }) => foreground.readsKeys,
        otherwise: `this ${name} has no line editing, and so no history`,
      },
      { holds: ({ screen }) => !screen.alternate, otherwise: `${name} is on the alternate screen` },
    ],
    // With the prompt alone at the top of the screen, whatever is drawn belongs to one entry.
    backdrop: () => `\x1b[H${prompt}`,
    expects: (screen) => screen.alternate && !wasSubmitted(screen, prompt),
    showsTyping(earlier, later) {
      const [before, after] = [entryOf(earlier), entryOf(later)];
      return before !== '' && after !== before && after.startsWith(before);
    },
    steps: [{ press: { key: 'Up' }, limit: ENTRIES, patience: 2 }],
    // In an entry of several lines, a press may only move the cursor.
    wayBack: [{ press: { key: 'Down' }, until: isEmpty, limit: 3 * ENTRIES, patience: 5 }],
    readFindings({ frames }) {
      const entries = frames.filter(({ rows }) => rows[0]?.startsWith(prompt)).map(entryOf);
      return { commands: entries.filter((entry, index) => entry && entry !== entries[index - 1]).reverse() };
    },
  };
}

function isOption(word: string): boolean {
  return word.startsWith('-');
}

function typedRows({ styled }: Screen): string[] {
  const rows = spansOf(styled).map((spans) => spans.filter(({ style }) => style.foreground !== PREVIEW_GREY));
  return rows.map((spans) => spans.map(({ text }) => text).join('')).filter((row) => row.trim() && !REMARK.test(row));
}

/** A row that was wrapped has lost the spaces at its end, but a wide character that did not fit left none. */
function refilled(row: string, next: string, width: number): string {
  const spare = width - textWidth(row);
  const [first = ''] = next;
  return spare === 1 && textWidth(first) === 2 ? row : row + ' '.repeat(Math.max(0, spare));
}

/** After an Enter, there is another prompt, or the cursor waits under a row that was not full. */
function wasSubmitted({ rows, cursor, width }: Screen, prompt: string): boolean {
  const isUnderShortRow = cursor.x === 0 && textWidth(rows[cursor.y - 1] ?? '') < width - 1;
  return isUnderShortRow || rows.slice(1).some((row) => `${row} `.startsWith(prompt));
}
