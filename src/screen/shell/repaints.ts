import { hashText } from '../../log/text.ts';
import { steadyText } from '../fingerprint.ts';
import type { Line } from '../screen.ts';

const MAX_REMEMBERED = 1000;
/** A repaint can reach tmux in several writes. */
const REPAINT_MS = 1000;
/** Where nothing was seen to be drawn over, fewer known lines than this are more likely a real repeat. */
const MIN_REPAINTED = 3;

/** Tells the lines that a program prints again, after a resize or over its old ones, from new output. */
export class Repaints {
  #frame = new Set<string>();
  #unhashed: string[] = [];
  #previous: Set<string> | null = null;
  #isDrawnOver = false;
  #endsAt: number | null = null;

  /** Something happened that programs answer by repainting. */
  expect({ isDrawnOver }: { isDrawnOver: boolean }): void {
    this.settle();
    // A wipe is often seen apart from the repaint after it, so an empty frame does not replace the one before.
    if (this.#frame.size > 0) this.#previous = this.#frame;
    this.#frame = new Set();
    this.#isDrawnOver = isDrawnOver;
    this.#endsAt = null;
  }

  /** Those of some lines that were on the screen before. */
  among(lines: readonly Line[], now: number): Set<Line> {
    if (this.#endsAt !== null && now > this.#endsAt) this.#previous = null;
    const previous = this.#previous;
    if (!previous || lines.length === 0) return new Set();

    this.#endsAt ??= now + REPAINT_MS;
    const known = lines.filter(({ text }) => previous.has(keyOf(text)));
    const isRepaint = this.#isDrawnOver || new Set(known.map(({ text }) => text)).size >= MIN_REPAINTED;
    this.#isDrawnOver = false;
    return new Set(isRepaint ? known : []);
  }

  remember({ text }: Line): void {
    if (this.#unhashed.push(text) > 2 * MAX_REMEMBERED) this.#unhashed = this.#unhashed.slice(-MAX_REMEMBERED);
  }

  /** Hashing waits until here, because most commands end before anything could be repainted. */
  settle(): void {
    for (const text of this.#unhashed.splice(0)) this.#frame.add(keyOf(text));
    if (this.#frame.size > 2 * MAX_REMEMBERED) this.#frame = new Set([...this.#frame].slice(-MAX_REMEMBERED));
  }
}

function keyOf(text: string): string {
  return hashText(steadyText(text.slice(0, 400)));
}
