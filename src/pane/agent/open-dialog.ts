import type { Question } from '../../protocol/types.ts';
import type { Block } from '../../screen/agent/blocks.ts';
import { ELISION } from '../../screen/agent/dialog.ts';
import type { ShownDialog } from '../../screen/agent/read.ts';
import { lettersOf, startAlike } from '../../screen/agent/wording.ts';
import type { Screen } from '../../screen/screen.ts';
import { hashText } from '../../text/text.ts';
import { callShownBy, type PendingCall, wholeQuestion } from './whole-question.ts';

/** A dialog's details, such as a diff, may be drawn this long after its frame. */
const DRAWING_MS = 700;
const FOLDED_LETTERS = 40;
/** Stands for a diff that is still being worked out. */
const PLACEHOLDER = '\n…';

/** One dialog, for as long as it is open. */
export class OpenDialog {
  /** The option that panelog itself chose. */
  chosen: string | undefined;
  #size: string;
  #call: PendingCall | undefined;
  /** Tells this question from what the same dialog showed before. */
  #revision = '';

  constructor(
    readonly id: string,
    public dialog: ShownDialog,
    private readonly openedAt: number,
    screen: Screen,
    /** The conversation as it was last seen. */
    readonly blocks: Block[],
    /** It was seen along with this dialog, so it has all that was said before. */
    readonly showsBlocks: boolean,
  ) {
    this.#size = sizeOf(screen);
  }

  /** The call that it has no room for, where that is known. */
  get callId(): string | undefined {
    return this.#call?.id;
  }

  get question(): Question {
    return wholeQuestion(this.id + this.#revision, this.dialog, this.#call);
  }

  /** Takes the calls that are under way. Two long ones may look the same in a dialog that has no room for them. */
  noteCalls(calls: PendingCall[]): void {
    const call = this.dialog.isCut ? callShownBy(this.dialog, calls) : undefined;
    if (call && this.#call && call.id !== this.#call.id) this.#revise(call.id);
    this.#call = call ?? this.#call;
  }

  /** Takes a dialog that is this one drawn again, and refuses any other. */
  update(dialog: ShownDialog, screen: Screen, now: number): boolean {
    if (!this.#isSame(dialog, screen, now)) return false;
    const isRecut =
      areCutAlike(dialog, this.dialog) && (this.#size !== sizeOf(screen) || this.#showsNothingNew(dialog));
    if (!isRecut && contentOf(dialog) !== contentOf(this.dialog)) this.#revise(contentOf(dialog));
    this.dialog = dialog;
    this.#size = sizeOf(screen);
    return true;
  }

  /** The next frame is drawn from the top, so for a moment this dialog's lower rows stand under other text. */
  mayHaveLeft({ text, top, options, optionsTop = -1 }: ShownDialog, { cursor }: Screen): boolean {
    const isBeforeOptions = cursor.y < optionsTop || (cursor.y === optionsTop && cursor.x === 0);
    if (isBeforeOptions && options.at(-1) === this.dialog.options.at(-1)) return true;
    return top === 0 || hasLinesOf(this.dialog.text, text) || hasLinesOf(text, this.dialog.text);
  }

  /** panelog itself is about to choose this option. */
  choose(option: number, label?: string): void {
    this.chosen = label ?? this.dialog.options[option];
  }

  #revise(reason: string): void {
    this.#revision = `-${hashText(this.#revision + reason)}`;
  }

  /** Whoever was given the whole call has seen all that this dialog shows. */
  #showsNothingNew(dialog: ShownDialog): boolean {
    return this.#call !== undefined && wholeQuestion(this.id, dialog, this.#call).detail === this.question.detail;
  }

  /** A dialog's text changes for three reasons: the pane is resized, more is drawn, or other lines are left out. */
  #isSame(dialog: ShownDialog, screen: Screen, now: number): boolean {
    const known = this.dialog;
    const isResized = this.#size !== sizeOf(screen);
    // `rm -r build` and `rm -r build/*` have the same letters.
    if (lettersOf(known.text) === lettersOf(dialog.text)) return isResized || contentOf(dialog) === contentOf(known);
    if (isResized && isReflowed(known, dialog)) return true;
    if (!isResized && dialog.options[0] !== known.options[0]) return false;
    return isDrawnFurther(known, dialog, now - this.openedAt) || isCutElsewhere(known, dialog);
  }
}

/** In too small a pane, a menu may show no options. */
function isReflowed(known: ShownDialog, { text, options }: ShownDialog): boolean {
  if (options.length === known.options.length) return true;
  return options.length * known.options.length === 0 && firstLineOf(text) === firstLineOf(known.text);
}

function isDrawnFurther(known: ShownDialog, { text }: ShownDialog, ageMs: number): boolean {
  if (known.text.endsWith(PLACEHOLDER) && firstLineOf(text) === firstLineOf(known.text)) return true;
  const drawn = lettersOf(known.text);
  return (drawn === '' || ageMs <= DRAWING_MS) && lettersOf(text).startsWith(drawn);
}

/** An agent may fold a request, or cut it again, once it has measured the room. */
function isCutElsewhere(known: ShownDialog, dialog: ShownDialog): boolean {
  if (known.isCut && dialog.isCut && areCutAlike(known, dialog)) return true;
  const [before, after] = [known.text, dialog.text];
  if (ELISION.test(before) === ELISION.test(after)) return false;
  return startAlike(lettersOf(before), lettersOf(after), FOLDED_LETTERS) || isHeadedAsFolded(before, after);
}

/** Without what depends on the width or moves by itself: spaces, borders and spinners. */
function contentOf({ text }: { text: string }): string {
  return text.replace(/[^\p{L}\p{N}!-~]/gu, '');
}

function areCutAlike(one: ShownDialog, other: ShownDialog): boolean {
  return isCutFrom(one, other) || isCutFrom(other, one);
}

function isCutFrom(part: ShownDialog, whole: ShownDialog): boolean {
  const lines = part.text.split('\n').filter((line) => !ELISION.test(line));
  return Boolean(part.isCut) && lines.every((text) => contentOf(whole).includes(contentOf({ text })));
}

/** Whether a text starts with all that a folded one has above its fold, which must be more than the question. */
function isHeadedAsFolded(text: string, folded: string): boolean {
  const lines = folded.split('\n');
  const fold = lines.findIndex((line) => ELISION.test(line));
  return fold > 1 && text.startsWith(`${lines.slice(0, fold).join('\n')}\n`);
}

function hasLinesOf(whole: string, part: string): boolean {
  const lines = whole.split('\n');
  return part.split('\n').every((line) => lines.includes(line));
}

function firstLineOf(text: string): string | undefined {
  return text.split('\n', 1)[0];
}

function sizeOf({ width, height }: Screen): string {
  return `${width}x${height}`;
}
