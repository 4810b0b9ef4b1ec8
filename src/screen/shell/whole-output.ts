import type { OutputUpdate } from '../../log/output-update.ts';
import { detached } from '../../text/text.ts';
import type { Line } from '../screen.ts';

/** A line that is further up than a tall screen reaches cannot be drawn over. */
const OPEN_LINES = 120;

/** Hands on every line of some output, and holds only those that it has not handed on or that may yet change. */
export class WholeOutput {
  #settled: string[] = [];
  #open: Pick<Line, 'address' | 'text'>[] = [];
  #isFirst = true;

  push({ address, text }: Line): void {
    this.#open.push({ address, text });
  }

  /** The lines so far can no longer be drawn over. */
  seal(): void {
    this.#settle(this.#open.length);
  }

  rewind(address: number): void {
    while ((this.#open.at(-1)?.address ?? -1) >= address) this.#open.pop();
  }

  take(): OutputUpdate {
    this.#settle(this.#open.length - OPEN_LINES);
    const open = detached(this.#open.map(({ text }) => text).join('\n'));
    // Cut again from the copy, the lines let go of the captures that they came from.
    let start = 0;
    for (const line of this.#open) {
      line.text = open.slice(start, start + line.text.length);
      start += line.text.length + 1;
    }
    const update = { isFirst: this.#isFirst, settled: this.#settled.splice(0).join(''), open };
    this.#isFirst = false;
    return update;
  }

  #settle(count: number): void {
    for (const { text } of this.#open.splice(0, count)) this.#settled.push(`${text}\n`);
  }
}
