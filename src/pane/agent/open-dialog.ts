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
const REFUSING = /^(?:No|Reject|Cancel)\b/;
const VERDICTS: Block['kind'][] = ['answer', 'refusal', 'reply', 'error'];
const DISMISSED = 'Dismissed';
const UNKNOWN = 'Answered in the terminal; the choice was not seen';

/** What the screen shows once a dialog has closed. */
export interface Aftermath {
  blocks: Block[];
  /** The blocks were read since then. */
  isCurrent: boolean;
  /** The agent was in a turn, and is now at rest. */
  hasStopped: boolean;
}

/** One dialog, from when it opens until its answer is known. */
export class OpenDialog {
  #size: string;
  #chosen: string | undefined;
  #call: PendingCall | undefined;
  /** The last prompt in sight when the turn was seen to stop without a word. */
  #stoppedAfter: string | undefined;
  /** Tells this question from what the same dialog showed before. */
  #revision = '';
  /** What the screen showed of the turn before this dialog. */
  readonly #earlier: Block[];

  constructor(
    readonly id: string,
    public dialog: ShownDialog,
    private readonly openedAt: number,
    screen: Screen,
    blocks: Block[],
  ) {
    this.#size = sizeOf(screen);
    this.#earlier = verdictsOf(blocks);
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
    this.#chosen = label ?? this.dialog.options[option];
  }

  /**
   * The answer, by the best evidence. A key such as Esc or a digit chooses without moving the highlight, so what the
   * agent prints afterwards counts for more. `later` is how many questions of the same form were answered after this one.
   */
  answerIn({ blocks, isCurrent, hasStopped }: Aftermath, later: number): string {
    const prompt = blocks.findLast(({ kind }) => kind === 'prompt')?.text ?? '';
    // The next turn's work says nothing of this request.
    if (prompt && prompt !== (this.#stoppedAfter ?? prompt)) return this.#chosen ?? UNKNOWN;
    const { options, selected } = this.dialog;
    const highlighted = options[selected ?? -1] ?? DISMISSED;
    const verdicts = withoutEach(verdictsOf(blocks), this.#earlier);
    if (later === 0 && verdicts.some(({ kind }) => kind === 'refusal')) {
      this.#chosen ??= [highlighted, ...options].find((option) => REFUSING.test(option)) ?? DISMISSED;
    }
    this.#chosen = verdicts.filter(({ kind }) => kind === 'answer').at(-1 - later)?.text ?? this.#chosen;
    // Not every refusal is told in words that are known here, but one that is not ends the turn with nothing more said.
    const hasGoneOn = isCurrent && (!hasStopped || verdicts.some(({ kind }) => kind === 'reply' || kind === 'error'));
    if (isCurrent && hasStopped) this.#stoppedAfter = hasGoneOn ? undefined : prompt;
    const wasAllowed = hasGoneOn && !REFUSING.test(highlighted) && options.some((option) => REFUSING.test(option));
    return this.#chosen ?? (wasAllowed ? highlighted : UNKNOWN);
  }

  #revise(reason: string): void {
    this.#revision = `-${hashText(this.#revision + reason)}`;
  }

  /** Whoever was given the whole call has seen all that this dialog shows. */
  #showsNothingNew(dialog: ShownDialog): boolean {
    return this.#call !== undefined && wholeQuestion(this.id, dialog, this.#call).detail === this.question.detail;
  }

  #isSame(dialog: ShownDialog, screen: Screen, now: number): boolean {
    const { text, options } = dialog;
    const known = this.dialog;
    const [before, after] = [lettersOf(known.text), lettersOf(text)];
    // `rm -r build` and `rm -r build/*` have the same letters.
    if (before === after) return this.#size !== sizeOf(screen) || contentOf({ text }) === contentOf(known);
    if (options[0] !== known.options[0] && this.#size === sizeOf(screen)) return false;
    // In too small a pane, a menu may show no options.
    const isClipped = options.length * known.options.length === 0 && firstLineOf(text) === firstLineOf(known.text);
    const isReflowed = this.#size !== sizeOf(screen) && (options.length === known.options.length || isClipped);
    const hasGrown = (before === '' || now - this.openedAt <= DRAWING_MS) && after.startsWith(before);
    const startsAlike = startAlike(before, after, FOLDED_LETTERS) || isHeadedAsFolded(known.text, text);
    const isFolded = ELISION.test(text) !== ELISION.test(known.text) && startsAlike;
    // Gemini CLI cuts a request that is too tall again, once it has measured the room.
    const isCutAgain = Boolean(dialog.isCut && known.isCut) && areCutAlike(dialog, known);
    const isFilledIn = known.text.endsWith(PLACEHOLDER) && firstLineOf(text) === firstLineOf(known.text);
    return isReflowed || hasGrown || isFolded || isCutAgain || isFilledIn;
  }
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

function verdictsOf(blocks: Block[]): Block[] {
  const turn = blocks.slice(blocks.findLastIndex(({ kind }) => kind === 'prompt') + 1);
  return turn.filter(({ kind }) => VERDICTS.includes(kind));
}

function withoutEach(blocks: Block[], unwanted: Block[]): Block[] {
  const remaining = [...blocks];
  for (const { kind, text } of unwanted) {
    const index = remaining.findIndex((block) => block.kind === kind && firstLineOf(block.text) === firstLineOf(text));
    if (index >= 0) remaining.splice(index, 1);
  }
  return remaining;
}
