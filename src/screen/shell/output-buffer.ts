import type { Body } from '../../log/pane-record.ts';
import { separableEnding } from '../../text/redact.ts';
import { clip } from '../../text/text.ts';
import type { Line } from '../screen.ts';
import { WholeOutput } from './whole-output.ts';

/** Enough to reach the first line of a private key. */
const CONTEXT_LINES = 60;
const KEPT_AT_EACH_END = 50;
const MAX_LINE = 1000;
const GONE = -1;

/** The first and the last lines of some output. */
export class OutputBuffer {
  readonly #whole = new WholeOutput();
  #head: Line[] = [];
  #tail: Line[] = [];
  #omitted = 0;
  #isClipped = false;
  #unfixed = 0;

  get count(): number {
    return this.#head.length + this.#omitted + this.#tail.length;
  }

  push(line: Line): void {
    this.#whole.push(line);
    this.#isClipped ||= line.text.length > MAX_LINE;
    const kept = { ...line, text: clip(line.text, MAX_LINE) };
    this.#unfixed++;
    if (this.#omitted === 0 && this.#head.length < KEPT_AT_EACH_END) this.#head.push(kept);
    else if (this.#tail.push(kept) > KEPT_AT_EACH_END) {
      this.#tail.shift();
      this.#omitted++;
    }
  }

  /** The lines so far are gone from the pane: nothing can draw over them, and they cannot be read again. */
  seal(note: string | null): void {
    if (note !== null) this.push({ era: 0, address: 0, text: note });
    for (const line of [...this.#head, ...this.#tail]) line.address = GONE;
    this.#whole.seal();
  }

  /** Drops the lines that were drawn over, from an address on. */
  rewind(address: number): void {
    this.#whole.rewind(address);
    for (const lines of [this.#tail, this.#head]) {
      while ((lines.at(-1)?.address ?? GONE) >= address && (lines === this.#tail || this.#omitted === 0)) lines.pop();
    }
  }

  /** Frees the new lines from the capture that they were cut from, for a buffer that stays open. */
  detach(): void {
    for (const line of [...this.#head, ...this.#tail].slice(-this.#unfixed || Number.POSITIVE_INFINITY)) {
      line.text = structuredClone(line.text);
    }
    this.#unfixed = 0;
  }

  /** As many of the last lines as fit, without the blank ones. */
  ending(maxLines: number, maxLength: number): string {
    const lines = [...this.#head, ...this.#tail].map(({ text }) => text).filter((text) => text !== '');
    const last = lines.slice(-maxLines);
    while (last.length > 1 && last.join('\n').length > maxLength) last.shift();
    const before = lines.slice(-last.length - CONTEXT_LINES, -last.length).map((line) => clip(line, maxLength));
    return clip(separableEnding(before.join('\n'), clip(last.join('\n'), maxLength)), maxLength);
  }

  /** Each body has the lines that have settled since the last, so none may be thrown away. */
  toBody(): Body {
    return { ...this.#ends(), output: this.#whole.take() };
  }

  #ends(): Body {
    const marker = this.#omitted > 0 ? [{ text: `… ${this.#omitted} lines left out …` }] : [];
    const text = [...this.#head, ...marker, ...this.#tail]
      .map((line) => line.text)
      .join('\n')
      .trimEnd();
    const first = this.#head[0];
    const last = this.#tail.at(-1) ?? this.#head.at(-1);
    if (!first || !last || first.address === GONE || (this.#omitted === 0 && !this.#isClipped)) return { text };
    return {
      text,
      whole: { from: { era: first.era, address: first.address }, to: { era: last.era, address: last.address } },
    };
  }
}
