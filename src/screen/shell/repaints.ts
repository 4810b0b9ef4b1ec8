import { hashText } from '../../text/text.ts';
import { steadyText } from '../fingerprint.ts';
import type { Line } from '../screen.ts';

const MAX_REMEMBERED = 1000;
/** A repaint can reach tmux in several writes, and be cut short by the next. */
const REPAINT_MS = 1500;
/** Where nothing was seen to be drawn over, fewer known lines than this are more likely a real repeat. */
const MIN_REPAINTED = 3;

export type RepaintCause = 'wiped' | 'drawn over' | 'disturbed';

interface Expectation {
  cause: RepaintCause;
  /** Null until the first lines come. */
  endsAt: number | null;
  /** The last capture cut a repaint short, so however few lines are left belong to it. */
  isUnderWay: boolean;
}

/** Tells the lines that a program prints again, after a resize or over its old ones, from new output. */
export class Repaints {
  /** The lines since the screen was last wiped, and those before that. */
  #frame = new Set<string>();
  #previousFrame = new Set<string>();
  #unhashed: string[] = [];
  #expected: Expectation | null = null;

  /** With `isUnderWay`, the start of the repaint has been recognised already. */
  expect(cause: RepaintCause, now: number, { isUnderWay = false } = {}): void {
    this.settle();
    // The first lines after a wipe can be drawn over a blank one.
    if (cause === 'drawn over' && this.#expected?.cause === 'wiped' && this.#expected.endsAt === null) return;
    if (cause === 'wiped' && this.#frame.size > 0) {
      const unfinished = this.#isExpected(now) ? [...this.#previousFrame] : [];
      this.#previousFrame = new Set([...unfinished, ...this.#frame].slice(-2 * MAX_REMEMBERED));
      this.#frame = new Set();
    }
    this.#expected = { cause, endsAt: null, isUnderWay };
  }

  /** Whether what is repainted takes the place of lines that were taken back. */
  get isInPlace(): boolean {
    return this.#expected?.cause === 'drawn over';
  }

  /**
   * Those of some lines that were on the screen before. With `mayWait`, null if they could as well be the start of a
   * repaint as a real repeat.
   */
  among(lines: readonly Line[], now: number, { mayWait }: { mayWait: boolean }): Set<Line> | null {
    const expected = this.#expected;
    if (!expected || !this.#isExpected(now) || lines.length === 0) return new Set();
    const known = lines.filter(({ text }) => {
      const key = keyOf(text);
      return this.#frame.has(key) || this.#previousFrame.has(key);
    });
    const isSure = expected.isUnderWay || new Set(known.map(({ text }) => text)).size >= MIN_REPAINTED;
    const isRepaint = isSure || (this.isInPlace && expected.endsAt === null);
    expected.endsAt ??= now + REPAINT_MS;
    expected.isUnderWay = isSure && known.at(-1) === lines.at(-1);
    if (isRepaint) return new Set(known);
    return mayWait && known.length === lines.length ? null : new Set();
  }

  remember({ text }: Line): void {
    if (this.#unhashed.push(text) > 2 * MAX_REMEMBERED) this.#unhashed = this.#unhashed.slice(-MAX_REMEMBERED);
  }

  /** Hashing waits until here, because most commands end before anything could be repainted. */
  settle(): void {
    for (const text of this.#unhashed.splice(0)) this.#frame.add(keyOf(text));
    if (this.#frame.size > 2 * MAX_REMEMBERED) this.#frame = new Set([...this.#frame].slice(-MAX_REMEMBERED));
  }

  #isExpected(now: number): boolean {
    return this.#expected !== null && now <= (this.#expected.endsAt ?? now);
  }
}

function keyOf(text: string): string {
  return hashText(steadyText(text.slice(0, 400)));
}
