import { findDialog, pointerKeys, textBeforeCursor, withoutFrame } from './dialog.ts';
import { startsWithSpinner } from './fingerprint.ts';
import type { Dialog, Screen } from './screen.ts';

/** What a screen would be asking, if its program waits for input. */
export interface InputRequest {
  dialog: Dialog;
  /**
   * How much the screen says by itself. Nothing but a question looks `plain`. One that is `likely` looks like a label
   * too, as in `Building: `. `possible` is any other text that the cursor rests at.
   */
  clarity: 'plain' | 'likely' | 'possible';
}

const POINTED = /^(\s*[❯›>»▶▸→●]\s+)(\S.*)$/;
const UNPOINTED = /^(\s*(?:○\s+)?)(\S.*)$/;
const TICK_BOX = /^(?:[◯◉○●◻◼☐☑✓✔]|\[[ x*]\])\s/;
/** fzf counts its matches on a rule beside the list, and draws a scroll bar along it. */
const FINDER_TRIM = /^ +\d+\/\d+.*──$|(?<! ) +│$/;
const ROWS_UNDER_LIST = 2;
const COMMAND_START = 20;
const HEADING = /^[?◆] |\p{L} ?[?？]|[:：]$/u;
/** Libraries drop this hint at the first key, which must not make it another question. */
const LIST_HINT = /\s*(?:[›»…]\s*)?(?:- Use arrow.*|\((?:Use arrow|Press <).*)?$/;
const BUTTONS = /^(?:<\s*\p{L}[\p{L} ]*>\s*)+$/u;
const MAX_BOX_ROWS = 12;

/** A debugger stops the program by itself, unlike the other programs that show a prompt for commands. */
const DEBUGGER = /^(?:\(+[\w+:]{2,12}\)+|i?pdb>|debug>|\s*DB<+\d+>+|\[\d+\] pry\(.*\)>) $/;
const HAS_DEFAULT = /\p{L} ?(?:\[[^\]]{0,80}\] ?[:：?]|[:：] \([^)]{0,80}\)) $/u;
const INVITES = /^(?:\? |(?:please|enter|type|choose|select)\b.*[:>] ?$)/i;
const ENDS_ASKING = /[:：?？›»>] ?$/;
/** It ends as only a question does, whatever numbers and keys it names: `[2/5] Port (Ctrl-C cancels): `. */
const ENDS_AS_FIELD = /(?:[:?] |[：？] ?|\?\.\.\. ?)$/;
/** A line that ends as a question does, or has one in it. A placeholder, as in `id = ?`, is none. */
const ASKS = /\p{L}.*(?:[:：？]$|[^\s=,(] ?\?$)|\p{L}['"”)]?[?？] \S/u;
const ASKS_TO_GO_ON =
  /\b(?:press|hit) \[?(?:any key|a key|enter|return|space|y)\b.*(?:\b(?:continue|proceed|confirm|when)\b|(?:,| or) .*\b(?:abort|cancel))/i;
/** An answer that is listed under its question: `[s] staging`, `a) all`. */
const KEYED_CHOICE = /^\s*[[(]?[\p{L}\d][\])] ?\S/u;
/** The question, where an answer has been begun after it. */
const BEFORE_ANSWER = /^.*?(?:[:：?？›»>\])] )+(?=\S[^:?]*$)/;
const PROGRESS = /\d ?%|[▁-▏░-▓━■]{2,}|\[[#=>. -]{5,}\]|\d\/\d.*\d|(?:\.\.\.|…) *$|\s{3,}$/;
const TABLE_ROW = /\S {2,}\S+(?: \S+)* {2,}\S+(?: \S+)* {2,}\S/;
/** How a terminal shows an arrow or Esc that was pressed while a program reads a line. */
const ECHOED_KEYS = /^(?:\^\[(?:[[O][A-Z])?)+$/;
const PAGER = /^(?::$|\(END\)|--\s?\p{L}+\s?--)|\blines? \d+[-/]\d+/u;
const KEY_HINT =
  /\b(?:press|hit|type) .{1,24} (?:to|for) (?:quit|exit|stop|show|help|re-?run|restart|reload)|\bctrl[-+ ]?[cd]\b|\bwatch(?:ing| usage)\b|\bfor (?:file )?changes\b/i;

/** A poll asks twice: before it reads the terminal, and after. */
const found = new WeakMap<Screen, { entered: string; request: InputRequest | null }>();

/**
 * Words give a question its text and options. Whether it is being asked is for the process to say. `entered` is the
 * command that is running.
 */
export function findRequest(screen: Screen, entered = ''): InputRequest | null {
  if (found.get(screen)?.entered !== entered) found.set(screen, { entered, request: requestOn(screen, entered) });
  return found.get(screen)?.request ?? null;
}

function requestOn(screen: Screen, entered: string): InputRequest | null {
  const dialog = findDialog(screen) ?? findButtons(screen);
  if (dialog) return { dialog, clarity: 'plain' };
  return findList(screen, entered) ?? findFramedField(screen) ?? (screen.alternate ? null : findField(screen));
}

/** A list without numbers, in which the arrow keys move a pointer. */
function findList({ rows: all, alternate }: Screen, entered: string): InputRequest | null {
  const rows = all.map((row) => row.replace(/^[│┃]/, ' ').replace(FINDER_TRIM, ''));
  const pointed = rows.findLastIndex((row) => POINTED.test(row));
  const [, pointer, choice = ''] = POINTED.exec(rows[pointed] ?? '') ?? [];
  // A shell's prompt can be the same mark, with indented output above it.
  if (pointer === undefined || choice.slice(0, COMMAND_START) === entered.slice(0, COMMAND_START)) return null;
  const column = pointer.length;

  // A tick box may stand where a plain option's label does.
  const labelIn = (row = ''): string | null => {
    const [, lead = '', label = null] = UNPOINTED.exec(row) ?? [];
    return lead.length === column && !POINTED.test(row) ? label : null;
  };
  let [first, last] = [pointed, pointed];
  while (labelIn(rows[first - 1]) !== null) first--;
  while (labelIn(rows[last + 1]) !== null) last++;
  const heading = rows.slice(Math.max(0, first - 2), first).findLast((row) => row.trim() !== '') ?? '';
  const below = rows.slice(last + 1).filter((row) => row.trim() !== '');
  const isAsked = HEADING.test(heading);
  if (first === last || below.length > ROWS_UNDER_LIST || below.some((row) => KEY_HINT.test(row) && !isAsked))
    return null;
  if (!isAsked && (alternate || POINTED.test(heading))) return null;

  const options = rows.slice(first, last + 1).map((row) => row.slice(column));
  const selected = pointed - first;
  const choose = options.every((option) => TICK_BOX.test(option)) ? 'Space' : 'Enter';
  const text =
    heading
      .replace(/^[?◆] +/, '')
      .replace(LIST_HINT, '')
      .trim() || 'Choose an option';
  const dialog: Dialog = { kind: 'menu', text, options, selected, keys: pointerKeys(options.length, selected, choose) };
  return { dialog, clarity: isAsked ? 'plain' : 'possible' };
}

/** A box with a row of buttons, as whiptail and dialog draw for installers. */
function findButtons({ rows }: Screen): Dialog | null {
  const buttons = rows.findLastIndex((row) => /^\s*[│x]/.test(row) && BUTTONS.test(insideBox(row)));
  if (buttons === -1) return null;
  const top = rows.slice(0, buttons).findLastIndex((row) => /^\s*(?:┌|lq)/.test(row));
  const text = rows
    .slice(top + 1, buttons)
    .map(insideBox)
    .filter((row) => /\p{L}/u.test(row));
  return field([...text.slice(0, MAX_BOX_ROWS), insideBox(rows[buttons] ?? '').replace(/\s+/g, ' ')].join('\n'));
}

/** Outside UTF-8, tmux gives a box's side as the letter that draws it. */
function insideBox(row: string): string {
  return withoutFrame(row.replace(/^\s*x(.*)x\s*$/, '$1'));
}

/** A field of the kind that draws its own cursor: `◆  Name?`, then the text, then `└`. */
function findFramedField({ rows }: Screen): InputRequest | null {
  const shown = rows.filter((row) => row !== '');
  const top = shown.findLastIndex((row) => /^[◆▲] /.test(row));
  const inside = shown.slice(top + 1, -1);
  if (top === -1 || !shown.at(-1)?.startsWith('└') || !inside.every((row) => row.startsWith('│'))) return null;
  return { dialog: field(shown[top]?.slice(1) ?? ''), clarity: 'plain' };
}

/** Text that the cursor rests after or, when it ends its line, just under. */
function findField(screen: Screen): InputRequest | null {
  const { typed, firstRow } = textBeforeCursor(screen);
  if (ECHOED_KEYS.test(typed)) return null;
  if (!/\p{L}/u.test(typed)) return isNoQuestion(typed) ? null : findAbove(screen.rows.slice(0, firstRow));
  return isNoQuestion(typed) ? null : findAtCursor(typed);
}

/** The last line, or the question over a few lines of choices. */
function findAbove(rows: readonly string[]): InputRequest | null {
  const heading = rows.findLastIndex((row) => !KEYED_CHOICE.test(row));
  const hasChoices = rows.length - heading <= MAX_BOX_ROWS && ASKS.test(rows[heading] ?? '');
  const asking = hasChoices ? rows.slice(heading) : rows.slice(-1);
  const [first = ''] = asking;
  if (!/\p{L}/u.test(first) || isNoQuestion(first)) return null;
  const isLikely = ASKS.test(first) || ASKS_TO_GO_ON.test(first);
  return { dialog: field(asking.join('\n')), clarity: isLikely ? 'likely' : 'possible' };
}

function findAtCursor(text: string): InputRequest {
  if (DEBUGGER.test(text) || HAS_DEFAULT.test(text) || (INVITES.test(text) && /\s$/.test(text)))
    return { dialog: field(text), clarity: 'plain' };
  if (ENDS_ASKING.test(text) || ASKS_TO_GO_ON.test(text)) return { dialog: field(text), clarity: 'likely' };
  const begun = text.endsWith(' ') ? undefined : BEFORE_ANSWER.exec(text)?.[0];
  return { dialog: field(begun ?? text), clarity: 'possible' };
}

function isNoQuestion(text: string): boolean {
  if (startsWithSpinner(text) || TABLE_ROW.test(text) || PAGER.test(text)) return true;
  return !ENDS_AS_FIELD.test(text) && (PROGRESS.test(text) || isKeyHint(text));
}

/** What a server or a watcher says of the keys that it takes on the side. */
export function isKeyHint(line: string): boolean {
  return KEY_HINT.test(line) && !ASKS_TO_GO_ON.test(line);
}

export function isDebuggerPrompt(text: string): boolean {
  return DEBUGGER.test(text);
}

function field(text: string): Dialog {
  return { kind: 'input', text: text.trim(), options: [], selected: null, keys: [] };
}
