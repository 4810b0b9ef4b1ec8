import type { PaneLog } from '../../log/pane-log.ts';
import type { EventDraft, Question } from '../../protocol/types.ts';
import { fingerprint, startsWithSpinner, steadyText } from '../../screen/fingerprint.ts';
import type { Dialog, Line, Screen } from '../../screen/screen.ts';
import { redact } from '../../text/redact.ts';
import { clip, hashText, MAX_EVENT_TEXT } from '../../text/text.ts';

const MAX_OPTIONS = 30;
const MAX_OPTION_TEXT = 200;
const SUBJECT_ROWS = 8;

interface ShownDialog {
  dialog: Dialog;
  screen: Screen;
  /** The cursor's line, on the main screen. */
  line: Line | null;
}

/** How a question looks. Rows move on a resize, so two of these can only be compared in full at one size. */
interface Appearance {
  size: string;
  /** Its place and words, and the rows above it, without timers: when these change it is another question. */
  wording: string;
  subject: string;
  /** Everything: when this changes, an answer to what the user saw may mean something else. */
  exact: string;
}

/** Logs the questions that a plain program asks, and what was typed in answer where the screen shows it. */
export class ShellQuestions {
  #open: { question: Question; event: EventDraft; appearance: Appearance; line: Line | null } | null = null;
  /** The address of the last question's line, until other text follows it. */
  #askedAt: number | null = null;
  #isAskedLineFinished = false;

  constructor(private readonly log: PaneLog) {}

  get open(): Question | null {
    return this.#open?.question ?? null;
  }

  /** `now` is null at first sight. */
  update(asking: ShownDialog | null, now: number | null): { isNew: boolean } {
    const previous = this.#open;
    this.#open = null;
    if (!asking) return { isNew: false };

    // An answered question stays above the cursor, just like one that was printed with a newline.
    const line = asking.dialog.selected === null ? asking.line : null;
    if (line?.text === '' && this.#isAskedLineFinished) return { isNew: false };
    this.#askedAt = line?.text ? line.address : null;
    this.#isAskedLineFinished = false;

    const appearance = appearanceOf({ ...asking, line });
    const isResized = appearance.size !== previous?.appearance.size;
    const isAlike =
      previous?.appearance.wording === appearance.wording &&
      (isResized || appearance.subject === previous.appearance.subject) &&
      offersAlike(asking.dialog, previous.question);
    const same = isAlike ? previous : null;
    const { text, ...meta } = describe(asking.dialog);
    const event = same ? { ...same.event, text } : this.#logNew(text, meta, now);
    const asked = { text, ...meta, ...particularsOf(asking.dialog) };
    let question = same?.question ?? { id: event.id, ...asked };
    if (same && !isResized && appearance.exact !== same.appearance.exact) {
      question = { id: `${event.id}-${appearance.exact}`, ...asked };
      this.log.put(event);
    }
    this.#open = { question, event, appearance, line: structuredClone(line) };
    return { isNew: !same };
  }

  /** Takes the lines that have just been finished. */
  noteLines(lines: readonly Line[], now: number): void {
    this.#logAnswer(lines, now);
    const last = lines.findLast(({ text }) => text !== '');
    if (!last) return;
    this.#isAskedLineFinished = last.address === this.#askedAt;
    if (!this.#isAskedLineFinished) this.#askedAt = null;
  }

  /** The question's own line now ends with the answer. */
  #logAnswer(lines: readonly Line[], now: number): void {
    const { question, line: asked } = this.#open ?? {};
    if (!question || question.secret || !asked?.text) return;
    const isOwnLine = asked.text.startsWith(question.text);
    const stem = isOwnLine ? question.text : (/^.*[\])?:>#]/.exec(asked.text)?.[0] ?? asked.text);
    const answered = lines.find(({ address, text }) => address === asked.address && text.startsWith(stem));
    const typed = answered?.text.slice(stem.length).trim();
    if (!typed) return;
    const chosen = /^\d+$/.test(typed) ? question.options[Number(typed) - 1] : undefined;
    this.log.append({ ...seenAt(now), kind: 'answer', text: chosen ? `${typed}: ${chosen}` : typed });
  }

  #logNew(text: string, meta: Omit<Question, 'id' | 'text'>, now: number | null): EventDraft {
    // After a restart the question that is still on screen is the newest event of the restored log.
    const newest = this.log.events.at(-1);
    if (now === null && newest?.kind === 'question') {
      const asked = this.log.withoutForgotten({ ...newest, text });
      if (steadyText(redact(newest.text)) === steadyText(redact(asked.text))) return newest;
    }
    return this.log.append({ ...seenAt(now), kind: 'question', text, meta });
  }
}

function describe({ kind, text, options }: Dialog): Omit<Question, 'id'> {
  return {
    text: clip(text, MAX_EVENT_TEXT),
    options: options.slice(0, MAX_OPTIONS).map((option) => clip(option, MAX_OPTION_TEXT)),
    ...(kind === 'password' && { secret: true }),
  };
}

/** What someone who is to answer needs, and the log does not. */
function particularsOf({ text, selected }: Dialog): Pick<Question, 'detail' | 'words'> {
  const firstLine = text.indexOf('\n');
  const detail = firstLine > 0 && firstLine < MAX_EVENT_TEXT ? text.slice(firstLine + 1) : text;
  return { ...(text.length > MAX_EVENT_TEXT && { detail }), ...(selected !== null && { words: 'none' }) };
}

/** A list may scroll under its pointer, reword the option at it or tick a box, and stay the same question. */
function offersAlike({ selected, options }: Dialog, asked: Question): boolean {
  return selected === null || options.some((option) => asked.options.includes(clip(option, MAX_OPTION_TEXT)));
}

/** `Proceed? [y/N]` can be redrawn in place about something else, which only the rows above it show. */
function appearanceOf({ dialog, screen: { rows, cursor, width, height }, line }: ShownDialog): Appearance {
  const words = [...dialog.text.split('\n'), ...dialog.options];
  const above = dialog.selected === null ? rows.slice(Math.max(0, cursor.y - SUBJECT_ROWS), cursor.y) : [];
  return {
    size: `${width}x${height}`,
    wording: `${line?.era} ${line?.address} ${fingerprint(dialog.selected === null ? words : [dialog.text])}`,
    subject: fingerprint(above),
    exact: hashText([...above, ...words].map((row) => (startsWithSpinner(row) ? steadyText(row) : row)).join('\n')),
  };
}

function seenAt(ts: number | null): Pick<EventDraft, 'ts' | 'source' | 'historical'> {
  return { ts, source: 'screen', historical: ts === null };
}
