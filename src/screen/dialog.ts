import { asksForSecret } from '../text/secrets/typed.ts';
import { textWidth } from '../text/width.ts';
import { textLeftOf } from './cells.ts';
import type { Dialog, Screen } from './screen.ts';

const PASSWORD = /\b(?:password|passphrase|passcode|pin|verification code|one-time code)\b.{0,200}[:?] ?[*•]*$/i;
const CONFIRM = /[[(](y(?:es)?(?: ?[/,|] ?[\w?[\]]{1,16}){1,16})[\])][\s?:]{0,4}(?:y|n|yes|no)?$/i;
/** In other languages: `[J/n]`, or after a question mark `(oui/non)` and `[Д/н]`. */
const TRANSLATED_CONFIRM =
  /(?:[[(](\p{L}\/n)[\])]|[?？].{0,40}[[(](\p{L}{1,4}(?:\/\p{L}{1,8}){1,4})[\])])[\s?？:：]{0,4}\p{L}{0,4}$/iu;
const DEFAULTS_TO_YES = /\? \((?:y|yes)\)\s*(?:y|n|yes|no)?$/i;
const PLAIN_QUESTION = /\p{L}.*(?:\? |？ ?)$/u;
const PRESS_A_KEY = /\b(?:press|hit) (?:any key|\[?(?:enter|return)\]?) to (?:continue|proceed)/i;
const MENU_INPUT = /^(.*[:?>#\]]) ?\d{0,3}$/;
const OPTION = /^([❯›>▶→●]\s*)?(?:\[(\d{1,2})\]|(\d{1,2})[.):])\s+(\S.*)$/;
const FRAME = /^[\s│┃║|]+|[\s│┃║|]+$/g;
const RULE = /^[─-╿\s-]*$/;

const ROWS_BETWEEN_OPTIONS = 3;
const ROWS_UNDER_MENU = 6;
const HEADING_ROWS = 6;

/** Finds a question that any program might ask: yes or no, a password, or a numbered menu. */
export function findDialog(screen: Screen): Dialog | null {
  const { typed, firstRow } = textBeforeCursor(screen);
  return (
    findPassword(typed) ??
    findConfirm(typed === '' ? unanswered(screen.rows[firstRow - 1] ?? '') : typed) ??
    findTypedMenu(screen.rows.slice(0, firstRow), typed) ??
    findPointerMenu(screen.rows) ??
    findOpenQuestion(typed)
  );
}

/** The cursor's line up to the cursor, with the rows above that wrap into it. A right-hand prompt fills a row too. */
export function textBeforeCursor({ rows, wraps, cursor, width }: Screen): { typed: string; firstRow: number } {
  let typed = textLeftOf(rows[cursor.y] ?? '', cursor.x);
  let firstRow = cursor.y;
  for (; typed !== '' && firstRow > 0 && cursor.y - firstRow < 4; firstRow--) {
    const above = rows[firstRow - 1] ?? '';
    const spare = width - textWidth(above);
    if (!(wraps?.[firstRow - 1] ?? spare <= 1) || RULE.test(above)) break;
    typed = above + ' '.repeat(Math.max(0, spare)) + typed;
  }
  return { typed, firstRow };
}

function findPassword(typed: string): Dialog | null {
  if (!PASSWORD.test(typed) && !(/[:：] ?[*•]*$/.test(typed) && asksForSecret(typed))) return null;
  return { kind: 'password', text: typed.replace(/[\s*•]+$/, '').trim(), options: [], selected: null, keys: [] };
}

function findConfirm(line: string): Dialog | null {
  const [, short, long] = CONFIRM.exec(line.trimEnd()) ?? TRANSLATED_CONFIRM.exec(line.trimEnd()) ?? [];
  const choices = short ?? long ?? (DEFAULTS_TO_YES.test(line) ? 'y/n' : null);
  if (choices === null) return null;
  const answers = choices.split(/ ?[/,|] ?/).filter((answer) => /^[\p{L}\d]+$/u.test(answer));
  // In `[y/N]` the capital marks the default; in `[y,n,j,J]` it is another answer.
  const options = answers.length <= 3 ? answers.map((answer) => answer.toLowerCase()) : answers;
  const text = line.trim().replace(/(?<=[\])?:：？])\s*\p{L}{1,4}$/u, '');
  return { kind: 'confirm', text, options, selected: null, keys: options.map((option) => [...option, 'Enter']) };
}

/** A question that is printed with a newline waits on the row below, until something stands after it. */
function unanswered(row: string): string {
  return /[\])?:]$/.test(row) ? row : '';
}

function findOpenQuestion(typed: string): Dialog | null {
  if (!PLAIN_QUESTION.test(typed) && !PRESS_A_KEY.test(typed)) return null;
  return { kind: 'input', text: typed.trim(), options: [], selected: null, keys: [] };
}

/** A list that is answered by typing a number, as the shell's `select` draws. */
function findTypedMenu(rowsAbove: string[], typed: string): Dialog | null {
  const request = MENU_INPUT.exec(typed)?.[1]?.trim();
  const menu = request ? lastMenu(rowsAbove) : null;
  if (!request || !menu || menu.rowsBelow > 1) return null;
  const text = [menu.heading.at(-1), /\p{L}/u.test(request) ? request : ''].filter(Boolean).join('\n');
  return {
    kind: 'menu',
    text: text || request,
    options: menu.options.map(({ label }) => label),
    selected: null,
    keys: menu.options.map(({ number }) => [...String(number), 'Enter']),
  };
}

/** A list with a pointer that the arrow keys move. */
function findPointerMenu(rows: string[]): Dialog | null {
  const menu = lastMenu(rows);
  if (!menu || menu.rowsBelow > ROWS_UNDER_MENU) return null;
  if (menu.options.filter(({ isSelected }) => isSelected).length !== 1) return null;
  const selected = menu.options.findIndex(({ isSelected }) => isSelected);
  return {
    kind: 'menu',
    text: menu.heading.join('\n') || 'Choose an option',
    options: menu.options.map(({ label }) => label),
    selected,
    keys: pointerKeys(menu.options.length, selected),
  };
}

/** For each option, the keys that move the pointer to it and take it. */
export function pointerKeys(count: number, selected: number, take = 'Enter'): string[][] {
  return Array.from({ length: count }, (_, index) => [
    ...Array<string>(Math.abs(index - selected)).fill(index > selected ? 'Down' : 'Up'),
    take,
  ]);
}

export function withoutFrame(row: string): string {
  return row.replace(FRAME, '');
}

interface MenuOption {
  number: number;
  label: string;
  isSelected: boolean;
  row: number;
}

/** The lowest run of options numbered from 0 or 1, in one column or several. */
function lastMenu(framed: string[]): { options: MenuOption[]; heading: string[]; rowsBelow: number } | null {
  const rows = framed.map(withoutFrame).filter((row) => !RULE.test(row));
  const found: MenuOption[] = [];
  for (const option of rows.flatMap(optionsIn).reverse()) {
    const isApart = (found.at(-1)?.row ?? option.row) - option.row > ROWS_BETWEEN_OPTIONS;
    if (isApart || found.some(({ number }) => number === option.number)) break;
    found.push(option);
  }

  const options = found.toSorted((left, right) => left.number - right.number);
  const [first] = options;
  if (!first || first.number > 1 || options.length < 2) return null;
  if (options.some(({ number }, index) => number !== first.number + index)) return null;
  return {
    options,
    heading: rows.slice(Math.max(0, first.row - HEADING_ROWS), first.row),
    rowsBelow: rows.length - 1 - (found[0]?.row ?? 0),
  };
}

function optionsIn(text: string, row: number): MenuOption[] {
  return text.split(/(?:\t|\s\s)(?=\d{1,2}\) )/).flatMap((cell) => {
    const [, pointer, bracketed, bare, label] = OPTION.exec(cell.trim()) ?? [];
    return label ? [{ number: Number(bracketed ?? bare), label, isSelected: pointer !== undefined, row }] : [];
  });
}
