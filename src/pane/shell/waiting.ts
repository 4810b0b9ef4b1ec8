import { textBeforeCursor } from '../../screen/dialog.ts';
import { fingerprint } from '../../screen/fingerprint.ts';
import { findRequest, type InputRequest } from '../../screen/request.ts';
import type { Dialog, Screen } from '../../screen/screen.ts';
import type { PollTimer } from '../agent/poll-timer.ts';
import { isWorthALook, questionAsked, type ScreenContext, type TerminalUse } from './asking.ts';
import { Stillness } from './stillness.ts';

export const QUIET_MS = 250;
/** An answer that is not echoed leaves the screen as it was. */
const HIDDEN_ANSWER_MS = 3000;
const LONGEST_WAIT_MS = 3_600_000;

type RequestContext = Pick<ScreenContext, 'screen' | 'command' | 'entered'>;

/** Decides when a pane's terminal is worth a look, and follows the question that it is waiting on. */
export class WaitingDetector {
  readonly #stillness: Stillness;
  #open: Dialog | null = null;
  #isHidden = false;

  constructor(timer: PollTimer) {
    this.#stillness = new Stillness(QUIET_MS, timer);
  }

  /** `now` is null at first sight. What plainly asks is checked at once, so that no input is sent past it. */
  needsTerminal(context: RequestContext, now: number | null): boolean {
    const request = this.#requestOn(context);
    if (!request) return false;
    const isNew = request.dialog.text !== this.#open?.text;
    return this.#isQuiet(context.screen, now) || (isNew && request.clarity !== 'possible');
  }

  /** Gives the question that the pane is waiting on. `terminal` is there if `needsTerminal` asked for it. */
  update(
    context: ScreenContext,
    terminal: TerminalUse | null,
    { now, historical }: { now: number; historical: boolean },
  ): Dialog | null {
    const request = this.#requestOn(context);
    const isQuiet = request !== null && this.#isQuiet(context.screen, historical ? null : now);
    this.#stillness.note(request && steadyKey(context.screen), now);
    this.#open = request && this.#judge(request, context, terminal, isQuiet);

    if (terminal) this.#isHidden = terminal.modes?.echoes === false && terminal.input === 'reading';
    const mayEndUnseen = this.#open !== null && (this.#isHidden || this.#open.kind === 'password');
    if (isQuiet) this.#stillness.pollAgain(now, mayEndUnseen ? HIDDEN_ANSWER_MS : LONGEST_WAIT_MS);
    return this.#open;
  }

  clear(): void {
    this.#open = null;
    this.#stillness.note(null, 0);
  }

  #judge(request: InputRequest, context: ScreenContext, terminal: TerminalUse | null, isQuiet: boolean): Dialog | null {
    if (terminal && isQuiet) return questionAsked(request, context, terminal);
    // A program that is busy with a key is not reading just then.
    if (request.dialog.text === this.#open?.text) return { ...request.dialog, kind: this.#open.kind };
    // A program that takes single keys listens while it draws too, so only its finished screen counts.
    const isBlocked = terminal?.input === 'reading' && terminal.modes?.readsLines;
    return terminal && (isBlocked || request.clarity === 'plain') ? questionAsked(request, context, terminal) : null;
  }

  #requestOn({ screen, command, entered }: RequestContext): InputRequest | null {
    const request = this.#withoutAnswer(findRequest(screen, entered), screen);
    return request && isWorthALook(request, screen, command) ? request : null;
  }

  /** What is typed after a question, or under it, is no part of it. */
  #withoutAnswer(request: InputRequest | null, screen: Screen): InputRequest | null {
    const open = this.#open?.options.length === 0 && !screen.alternate ? this.#open : null;
    if (!open || request?.dialog.text === open.text) return request;
    const { typed, firstRow } = textBeforeCursor(screen);
    const isAfter = typed.trimStart().startsWith(open.text) && request?.clarity !== 'plain';
    const isUnder =
      screen.rows[firstRow - 1]?.trim() === open.text && !typed.endsWith(' ') && request?.clarity === 'possible';
    return isAfter || isUnder ? { dialog: open, clarity: 'likely' } : request;
  }

  #isQuiet(screen: Screen, now: number | null): boolean {
    return now === null || this.#stillness.hasLasted(steadyKey(screen), now);
  }
}

/** Equal for two screens that differ only in what moves by itself. */
export function steadyKey({ rows, cursor }: Screen): string {
  return `${cursor.y} ${fingerprint(rows)}`;
}
