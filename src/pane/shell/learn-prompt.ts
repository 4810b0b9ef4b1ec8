import { findDialog } from '../../screen/dialog.ts';
import type { Screen } from '../../screen/screen.ts';
import {
  editingOn,
  guessPromptOfUnfinished,
  isUnderUnfinished,
  mayBeUnderUnfinished,
} from '../../screen/shell/line-editor.ts';
import { Prompts } from '../../screen/shell/prompts.ts';
import { withoutParserState } from '../../screen/shell/syntax.ts';
import type { InputLine } from '../../screen/tracker.ts';
import type { Foreground } from './foreground.ts';

/** A script's `> `, or the shell's own under an unfinished command. */
const ASKS_FOR_MORE = /^[a-z ]*> ?$/;
/** A cursor that has stayed this long is not in the middle of a prompt that is being drawn. */
const REST_MS = 300;
const MAX_CONTINUATION = 5;

export interface CursorContext {
  input: InputLine;
  screen: Screen;
  foreground: Foreground;
  /** A command has been entered, or begun, since the last prompt. */
  isUnderCommand: boolean;
  /** That command is known to lack its last line. */
  isContinuing: boolean;
}

/** What rests left of the cursor while a shell has the terminal, or comes back there on the next line, is its prompt. */
export class PromptLearner {
  #candidate: { text: string; since: number } | null = null;

  /** The first text that the cursor was seen after on the last line that had any. */
  #earlier: Pick<InputLine, 'left' | 'address'> | null = null;

  constructor(private readonly prompts: Prompts) {}

  /** Whether there is text that will be taken for the prompt if the cursor stays after it. */
  get isWaiting(): boolean {
    return this.#candidate !== null;
  }

  /** `now` is null at first sight, when the cursor is taken to be at rest. */
  note(context: CursorContext, now: number | null): void {
    const { prompts } = this;
    const { input, screen, foreground } = context;
    const candidate = this.#candidate;
    this.#candidate = null;
    if (input.left === '' || screen.alternate || foreground.kind === 'program') return;

    if (!prompts.hasLearned && foreground.kind === 'shell') this.#learnAboveFurtherLine(context);
    const known = prompts.split(input.left, Number.POSITIVE_INFINITY);
    if (known && known.command !== '' && prompts.hasLearned) return;
    if (!known && asksSomething(prompts, context)) return;
    // A local shell's first prompt can be taken on trust, whatever it looks like.
    const isFirst = !prompts.hasLearned && foreground.kind === 'shell';
    const prompt = known?.prompt ?? Prompts.guess(input.left, { isTypedOn: isFirst });
    if (prompt !== null) this.#learn(prompt, input);
    else if (isFirst && input.left.endsWith(' ')) {
      const since = candidate?.text === input.left ? candidate.since : now;
      const earlier = this.#earlier?.address === input.address ? null : this.#earlier;
      const hasRested = now === null || since === null || now - since >= REST_MS;
      if (hasRested || earlier?.left === input.left) this.#learn(input.left, input);
      else this.#candidate = { text: input.left, since };
      if (earlier || !this.#earlier) this.#earlier = { left: structuredClone(input.left), address: input.address };
    }
  }

  /** First sight can fall in the further lines of a command, whose prompt would pass for the shell's own. */
  #learnAboveFurtherLine({ input, screen }: CursorContext): void {
    const { prompts } = this;
    const prompt = prompts.continued(input.left) === null ? null : guessPromptOfUnfinished(screen, prompts);
    if (prompt !== null) prompts.learn(prompt);
  }

  #learn(prompt: string, { left, text }: InputLine): void {
    this.prompts.learn(prompt);
    const right = prompt === left ? text.slice(prompt.length) : '';
    if (right.startsWith('   ')) this.prompts.noteRightPrompt(right);
  }
}

function asksSomething(prompts: Prompts, context: CursorContext): boolean {
  const { input, screen, isUnderCommand } = context;
  const { hasLearned } = prompts;
  const isContinuing = context.isContinuing || isUnderUnfinished(screen, prompts);
  if (editingOn(screen, prompts) === 'search' || (isContinuing && prompts.continued(input.left) !== null)) return true;
  if (!hasLearned && withoutParserState(input.left).startsWith('> ') && mayBeUnderUnfinished(screen, prompts))
    return true;
  if (isContinuing && hasLearned && withoutParserState(input.left).length <= MAX_CONTINUATION) return true;
  return findDialog(screen) !== null || (hasLearned && isUnderCommand && ASKS_FOR_MORE.test(input.left));
}
