import type { PaneLog } from '../log/pane-log.ts';
import { clip, MAX_EVENT_TEXT } from '../log/text.ts';
import type { Question } from '../log/types.ts';
import { fingerprint, steadyText } from '../screen/fingerprint.ts';
import type { Dialog, Line, Screen } from '../screen/screen.ts';

const MAX_OPTIONS = 30;
const SUBJECT_ROWS = 8;

/** What a question is about. Two hashes can only be compared at one size. */
interface Subject {
  hash: string;
  size: string;
}

/** Logs the questions that a plain program asks, and what was typed in answer where the screen shows it. */
export class Questions {
  #open: { question: Question; identity: string; subject: Subject; line: Line | null } | null = null;
  #answeredAbove: number | null = null;

  constructor(private readonly log: PaneLog) {}

  get open(): Question | null {
    return this.#open?.question ?? null;
  }

  /** `line` is the cursor's line, on the main screen. The same words on a later line are a new question. */
  update(asking: { dialog: Dialog; screen: Screen; line: Line | null } | null, now: number | null): { isNew: boolean } {
    const previous = this.#open;
    this.#open = null;
    if (!asking) return { isNew: false };

    const { dialog, screen, line } = asking;
    // Enter alone leaves the question standing above the cursor, just like one that was printed with a newline.
    if (previous?.line?.text && line?.text === '') this.#answeredAbove = line.address;
    if (line?.text === '' && line.address === this.#answeredAbove) return { isNew: false };

    const asked = dialog.selected === null ? line : null;
    const identity = [asked?.era, asked?.address, ...dialog.text.split('\n').map(steadyText), ...dialog.options].join(
      '\n',
    );
    const subject = subjectOf(dialog, screen);
    const isSameSubject = subject.size !== previous?.subject.size || subject.hash === previous.subject.hash;
    if (previous?.identity === identity && isSameSubject) {
      this.#open = { ...previous, subject };
      return { isNew: false };
    }

    const text = clip(dialog.text, MAX_EVENT_TEXT);
    const options = dialog.options.slice(0, MAX_OPTIONS).map((option) => clip(option, 200));
    const secret = dialog.kind === 'password' ? { secret: true } : {};
    // After a restart the question that is still on screen is the newest event of the restored log.
    const newest = this.log.events.at(-1);
    const restored = now === null && newest?.kind === 'question' ? newest : null;
    const { id } = restored ?? this.log.append({ ...seen(now), kind: 'question', text, meta: { options, ...secret } });
    this.#open = {
      question: { id, text, options, ...secret },
      identity,
      subject,
      line: asked && { ...asked, text: structuredClone(asked.text) },
    };
    return { isNew: true };
  }

  /** Looks among newly finished lines for the question's own, which now ends with the answer. */
  noteAnswer(lines: readonly Line[], now: number): void {
    const { question, line: asked } = this.#open ?? {};
    if (!question || question.secret || !asked?.text) return;
    const stem = /^.*[\])?:>#]/.exec(asked.text)?.[0] ?? asked.text;
    const answered = lines.find(({ address, text }) => address === asked.address && text.startsWith(stem));
    const typed = answered?.text.slice(stem.length).trim();
    if (!typed) return;
    const chosen = /^\d+$/.test(typed) ? question.options[Number(typed) - 1] : undefined;
    this.log.append({ ...seen(now), kind: 'answer', text: chosen ? `${typed}: ${chosen}` : typed });
  }
}

/** `Proceed? [y/N]` can be redrawn in place about something else, which only the rows above it show. */
function subjectOf({ selected }: Dialog, { rows, cursor, width, height }: Screen): Subject {
  const above = selected === null ? rows.slice(Math.max(0, cursor.y - SUBJECT_ROWS), cursor.y) : [];
  return { hash: fingerprint(above), size: `${width}x${height}` };
}

function seen(ts: number | null): { ts: number | null; source: 'screen'; historical: boolean } {
  return { ts, source: 'screen', historical: ts === null };
}
