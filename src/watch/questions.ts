import type { PaneLog } from '../log/pane-log.ts';
import { clip, MAX_EVENT_TEXT } from '../log/text.ts';
import type { Question } from '../log/types.ts';
import type { Dialog, Line } from '../screen/screen.ts';

const MAX_OPTIONS = 30;

/** Logs the questions that a plain program asks, and what was typed in answer where the screen shows it. */
export class Questions {
  #open: { question: Question; identity: string; line: Line | null } | null = null;

  constructor(private readonly log: PaneLog) {}

  get open(): Question | null {
    return this.#open?.question ?? null;
  }

  /** `line` is the cursor's line, on the main screen. The same words on a later line are a new question. */
  update(dialog: Dialog | null, line: Line | null, now: number | null): { isNew: boolean } {
    const asked = dialog?.selected === null ? line : null;
    const identity = dialog ? [asked?.era, asked?.address, dialog.text, ...dialog.options].join('\n') : null;
    if (identity === this.#open?.identity) return { isNew: false };
    this.#open = null;
    if (!dialog || identity === null) return { isNew: false };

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

function seen(ts: number | null): { ts: number | null; source: 'screen'; historical: boolean } {
  return { ts, source: 'screen', historical: ts === null };
}
