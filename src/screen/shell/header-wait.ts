import type { Line } from '../screen.ts';
import type { Prompts } from './prompts.ts';

const WAIT_MS = 400;

/** bash draws a two-line prompt in two writes. The first line waits a moment for the second, or it would be output. */
export class HeaderWait {
  #waiting: { line: Line; since: number } | null = null;

  constructor(private readonly prompts: Prompts) {}

  /** The line that was kept back, if any. It goes before the lines of the next capture. */
  get lines(): Line[] {
    return this.#waiting ? [this.#waiting.line] : [];
  }

  /** Gives the lines that need not wait. `now` is null when no prompt can be on its way. */
  pass(lines: Line[], folder: string, now: number | null): Line[] {
    const line = lines.at(-1);
    const before = this.#waiting;
    this.#waiting = null;
    if (!line || now === null || !this.prompts.mayBeHeader(line.text, folder)) return lines;

    const since = line.address === before?.line.address ? before.since : now;
    if (now - since >= WAIT_MS) return lines;
    this.#waiting = { line, since };
    return lines.slice(0, -1);
  }

  /** No prompt will come, so the line was output, unless it is the header to the letter. */
  giveUp(): { line: Line; since: number } | null {
    const waiting = this.#waiting;
    this.#waiting = null;
    return waiting && !this.prompts.header.isCopy(waiting.line.text) ? waiting : null;
  }
}
