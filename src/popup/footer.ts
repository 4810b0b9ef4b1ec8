import { LIVENESS_LABELS } from '../client/describe.ts';
import type { Liveness } from '../client/liveness.ts';
import { messageOf } from '../protocol/refusal.ts';
import type { KeyBinding } from './key-bindings.ts';
import { clickable, joinLines, lineWidth, type StyledLine, spaces, span } from './terminal/line.ts';
import { clampLines, paragraph } from './terminal/wrap.ts';
import { STYLE } from './theme.ts';
import type { Task } from './view.ts';
import { inset, rule } from './widgets/chrome.ts';

const RESULT_MS = 4000;
const MOST_MESSAGE_ROWS = 6;
const RULE_ENDS = 7;
const GAP = spaces(2);

/** The bottom row: key hints or the news of an action, and whether the data is live. */
export class Footer {
  #running = new Set<string>();
  #message: { text: string; style: string; until: number } | undefined;

  /** A task that is already running is not started again, so a repeated key acts once. */
  async perform(progress: string, task: Task): Promise<void> {
    if (this.#running.has(progress)) return;
    this.#running.add(progress);
    try {
      const text = await task();
      if (typeof text === 'string') {
        this.#message = { text, style: STYLE.good, until: Date.now() + RESULT_MS + text.length * 40 };
      }
    } catch (error) {
      this.#message = { text: messageOf(error), style: STYLE.bad, until: Infinity };
    }
    this.#running.delete(progress);
  }

  dismiss(): void {
    this.#message = undefined;
  }

  /** One row, or more for a long message. */
  render(bindings: KeyBinding[], liveness: Liveness, width: number): StyledLine[] {
    const indicator = livenessIndicator(liveness);
    const room = width - lineWidth(indicator) - RULE_ENDS;
    const news = this.#news(width - 2);
    const [first = []] = news;
    if (news.length === 1 && lineWidth(first) <= room) return [rule(width, first, indicator)];
    const above = news.length > 0 ? [rule(width), ...inset(news)] : [];
    return [...above, rule(width, hints(bindings, room), indicator)];
  }

  #news(width: number): StyledLine[] {
    if (this.#message && Date.now() < this.#message.until) {
      return clampLines(paragraph(this.#message.text, width, this.#message.style), MOST_MESSAGE_ROWS, width);
    }
    const progress = [...this.#running].at(-1);
    return progress ? [[span(`${progress}…`, STYLE.accent)]] : [];
  }
}

function livenessIndicator(liveness: Liveness): StyledLine {
  const label = LIVENESS_LABELS[liveness];
  if (liveness === 'live') return [span('● ', STYLE.good), span(label, STYLE.faint)];
  if (liveness === 'connecting') return [span(`○ ${label}`, STYLE.faint)];
  return [span(` ${label} `, STYLE.bad, STYLE.inverse)];
}

/** As many hints as fit. The last one always stays, being the way to the help or the way out. */
function hints(bindings: KeyBinding[], width: number): StyledLine {
  const all = bindings.flatMap(({ keys: [key = ''], hint, run }) =>
    hint ? [clickable([span(key, STYLE.strong), span(` ${hint}`, STYLE.faint)], () => run(key))] : [],
  );
  while (all.length > 1 && lineWidth(joinLines(all, GAP)) > width) all.splice(-2, 1);
  return joinLines(all, GAP);
}
