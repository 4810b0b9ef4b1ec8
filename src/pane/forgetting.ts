import type { ForgetMark } from '../checkpoint/schemas.ts';
import type { EventDraft, PaneStatus, Question } from '../protocol/types.ts';
import { lastingBookmarks } from '../screen/bookmark.ts';
import { keyOf } from '../screen/excerpt.ts';
import { fingerprint, steadyText } from '../screen/fingerprint.ts';
import { openLinesIn } from '../screen/forgotten-lines.ts';
import { ForgottenRows } from '../screen/forgotten-rows.ts';
import type { Screen } from '../screen/screen.ts';
import { editingOn, isUnderUnfinished } from '../screen/shell/line-editor.ts';
import { Prompts } from '../screen/shell/prompts.ts';
import { FIRST_ADDRESS, firstWholeRow, Tracker } from '../screen/tracker.ts';
import { hashText } from '../text/text.ts';
import type { Capture } from '../tmux/capture.ts';
import type { PaneStorage } from './host.ts';
import type { PaneReader } from './pane-reader.ts';
import { isShell } from './shell/foreground.ts';

/** How much history a capture needs for a mark to be made from it. */
export const MARK_ROWS = 200;
const FORGOTTEN_QUESTION = 'The pane asks something that was forgotten. Its live screen shows what.';
const FORGOTTEN_ANSWER = 'Answered';
/** In characters. A pane that grows can pull this much back out of its history. */
const SCREEN_REACH = 50_000;
const TITLE_CHECK_DIGITS = 4;

/** Says where the past ends for a pane that shows this now, and gives away none of its text. */
export function forgetMarkAt({ excerpt, screen }: Capture, at: number, prompts = new Prompts()): ForgetMark {
  const located = { excerpt, origin: FIRST_ADDRESS };
  const tracker = new Tracker(located);
  tracker.advance(located, firstWholeRow(excerpt));
  return {
    at,
    bookmarks: lastingBookmarks(tracker.anchor, tracker.known.screen),
    open_lines: openLinesIn(excerpt, prompts),
    title: checkOfTitle(screen.title),
    may_be_asking: true,
  };
}

/** Whether a command of several lines is being typed. Without its first, the rest will not be known for a command. */
export function cutsCommand({ facts, screen }: Capture, prompts: Prompts): boolean {
  if (screen.alternate || !isShell(facts.command)) return false;
  return isUnderUnfinished(screen, prompts) || editingOn(screen, prompts) === 'paste';
}

/** Keeps out of a pane's record what tmux still shows from before it was forgotten: rows, a question and a title. */
export class ForgottenFilter {
  readonly #rows: ForgottenRows;
  /** The forgotten question, once it has been seen. */
  #question: { id: string; words: string } | null = null;
  #isAnswerDue = false;
  /** Of the screen at first sight, on which a question may be recognised only a few polls later. */
  readonly #first: { fingerprint: string; text: string };
  #hasMovedOn = false;

  constructor(
    private mark: ForgetMark,
    private readonly reader: PaneReader,
    { screen }: Capture,
    private readonly storage: Pick<PaneStorage, 'setMarks'>,
  ) {
    this.#first = {
      fingerprint: fingerprint(screen.rows),
      text: mark.may_be_asking ? keyOf(screen.rows.join('')) : '',
    };
    const line = screen.alternate ? null : reader.feed.prompts.split(screen.rows[screen.cursor.y] ?? '', screen.width);
    this.#rows = new ForgottenRows(screen, { isAtBarePrompt: line !== null && line.leading + line.command === '' });
  }

  /** Call it before a capture is read. */
  note({ screen }: Capture): void {
    this.#hasMovedOn ||= fingerprint(screen.rows) !== this.#first.fingerprint;
  }

  /** `isFollowed` says that the reader has caught up with this capture, so that its rows have addresses. */
  screen({ screen, excerpt }: Capture, { isFollowed }: { isFollowed: boolean }): Screen {
    const { scrollback, follower } = this.reader;
    const { anchor } = follower.tracker;
    if (screen.alternate || anchor.address > scrollback.floor + SCREEN_REACH)
      return this.#rows.without(screen, () => false);
    if (!isFollowed) return this.#rows.without(screen, () => true);

    const origin = anchor.address - excerpt.offsetOf(anchor.row);
    const forgotten = excerpt.linesFrom(excerpt.firstRow).filter(({ row, text }) => {
      const address = origin + excerpt.offsetOf(row);
      return address < scrollback.floor || scrollback.withoutForgotten({ address, text }).text !== text;
    });
    const top = excerpt.extent.historySize;
    return this.#rows.without(screen, (y) => forgotten.some(({ row, endRow }) => row <= top + y && top + y < endRow));
  }

  title(title: string): string {
    return checkOfTitle(title) === this.mark.title ? '' : title;
  }

  /** The pane still waits, and can still be answered, so the question stays and only its words go. */
  status(status: PaneStatus): PaneStatus {
    const { question } = status;
    if (question && this.#isForgotten(question)) {
      const { id, secret, words } = question;
      const blank = { id, secret, words, text: FORGOTTEN_QUESTION, options: [] };
      return { ...status, headline: FORGOTTEN_QUESTION, question: blank };
    }
    if (this.mark.may_be_asking && this.#hasMovedOn) {
      this.mark = { ...this.mark, may_be_asking: false };
      // If this is not stored, a restart only blanks one question more.
      this.storage.setMarks({ forgotten: this.mark }).catch(() => {});
    }
    return status;
  }

  event(draft: EventDraft): EventDraft {
    if (draft.kind === 'question') this.#isAnswerDue = this.#isForgotten(draft);
    if (!this.#isAnswerDue) return draft;
    if (draft.kind === 'question') return { ...draft, text: FORGOTTEN_QUESTION, meta: { options: [] } };
    return draft.kind === 'answer' ? { ...draft, text: FORGOTTEN_ANSWER } : draft;
  }

  /** It is the one that was on the screen at first sight. A moved selection changes its id, and a resize its words. */
  #isForgotten({ id, text }: Pick<Question, 'id' | 'text'>): boolean {
    if (!this.mark.may_be_asking) return false;
    const words = hashText(keyOf(text));
    const wasThere =
      !this.#hasMovedOn || text.split('\n').some((line) => this.#first.text.includes(keyOf(line) || '\n'));
    const isSame = this.#question ? id.startsWith(this.#question.id) || words === this.#question.words : wasThere;
    if (isSame) this.#question = { id: this.#question?.id ?? id, words };
    return isSame;
  }
}

function checkOfTitle(title: string): string {
  return hashText(steadyText(title)).slice(-TITLE_CHECK_DIGITS);
}
