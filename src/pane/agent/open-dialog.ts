import type { Block } from '../../screen/agent/blocks.ts';
import { lettersOf, startAlike } from '../../screen/agent/wording.ts';
import type { Dialog, Screen } from '../../screen/screen.ts';

/** A dialog's details, such as a diff, may be drawn this long after its frame. */
const DRAWING_MS = 700;
/** Stands for rows that the dialog has no room for, until the user unfolds it. */
const ELISION = /(?:\.{3}|…) (?:first |last )?\d+ (?:lines|hidden)/;
const FOLDED_LETTERS = 40;
const REFUSING = /^(?:No|Reject|Cancel)\b/;
const DISMISSED = 'Dismissed';

/** One dialog, from when it opens until its answer is known. */
export class OpenDialog {
  #size: string;
  #chosen: string | undefined;
  /** The refusals and answers that the screen showed before this one's. */
  readonly #earlier: Block[];

  constructor(
    readonly id: string,
    public dialog: Dialog,
    private readonly openedAt: number,
    screen: Screen,
    blocks: Block[],
  ) {
    this.#size = sizeOf(screen);
    this.#earlier = verdictsOf(blocks);
  }

  /** Takes a dialog that is this one drawn again, and refuses any other. */
  update(dialog: Dialog, screen: Screen, now: number): boolean {
    if (!this.#isSame(dialog, screen, now)) return false;
    this.dialog = dialog;
    this.#size = sizeOf(screen);
    return true;
  }

  /** The next frame is drawn from the top, so for a moment this dialog's lower rows stand under other text. */
  mayHaveLeft({ text, top }: Dialog & { top?: number }): boolean {
    const known = this.dialog.text.split('\n');
    return top === 0 || text.split('\n').every((line) => known.includes(line));
  }

  /** panelog itself is about to choose this option. */
  choose(option: number): void {
    this.#chosen = this.dialog.options[option];
  }

  /**
   * The answer, by the best evidence. A key such as Esc or a digit chooses without moving the highlight, so what the
   * agent prints afterwards counts for more. `later` is how many questions of the same form were answered after this one.
   */
  answerIn(blocks: Block[], later: number): string {
    const { options, selected } = this.dialog;
    const highlighted = options[selected ?? -1] ?? DISMISSED;
    const verdicts = withoutEach(verdictsOf(blocks), this.#earlier);
    if (later === 0 && verdicts.some(({ kind }) => kind === 'refusal')) {
      this.#chosen ??= [highlighted, ...options].find((option) => REFUSING.test(option)) ?? DISMISSED;
    }
    this.#chosen = verdicts.filter(({ kind }) => kind === 'answer').at(-1 - later)?.text ?? this.#chosen;
    return this.#chosen ?? highlighted;
  }

  #isSame({ text, options }: Dialog, screen: Screen, now: number): boolean {
    const known = this.dialog;
    const [before, after] = [lettersOf(known.text), lettersOf(text)];
    if (before === after) return true;
    if (options[0] !== known.options[0] && this.#size === sizeOf(screen)) return false;
    const isReflowed = this.#size !== sizeOf(screen) && options.length === known.options.length;
    const hasGrown = (before === '' || now - this.openedAt <= DRAWING_MS) && after.startsWith(before);
    const isFolded = ELISION.test(text) !== ELISION.test(known.text) && startAlike(before, after, FOLDED_LETTERS);
    return isReflowed || hasGrown || isFolded;
  }
}

function sizeOf({ width, height }: Screen): string {
  return `${width}x${height}`;
}

function verdictsOf(blocks: Block[]): Block[] {
  const turn = blocks.slice(blocks.findLastIndex(({ kind }) => kind === 'prompt') + 1);
  return turn.filter(({ kind }) => kind === 'answer' || kind === 'refusal');
}

function withoutEach(blocks: Block[], unwanted: Block[]): Block[] {
  const remaining = [...blocks];
  for (const { kind, text } of unwanted) {
    const index = remaining.findIndex(
      (block) => block.kind === kind && block.text.split('\n', 1)[0] === text.split('\n', 1)[0],
    );
    if (index >= 0) remaining.splice(index, 1);
  }
  return remaining;
}
