const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
const CUT_MARK = Buffer.from(' […]');

/**
 * Takes in a JSON line too long to hold, and keeps a shorter one with the same structure by cutting its long strings.
 * A prompt with a 12 MB image is still a prompt, and a huge result still ends its tool call.
 */
export class LongLine {
  readonly #kept: Buffer;
  #length = 0;
  /** Bytes of the current string so far, or -1 between strings. */
  #stringLength = -1;
  /** Bytes left of the current escape, or -1 straight after its backslash. */
  #escape = 0;
  #cutting = false;

  constructor(maxBytes: number) {
    this.#kept = Buffer.allocUnsafe(maxBytes);
  }

  /** Null when even the shorter line does not fit. */
  get bytes(): Buffer | null {
    return this.#length > this.#kept.length ? null : this.#kept.subarray(0, this.#length);
  }

  add(chunk: Buffer): void {
    for (let index = 0; index < chunk.length && this.#length <= this.#kept.length; index++) {
      const byte = chunk[index] as number;
      if (this.#stringLength >= 0) this.#followString(byte);
      else if (byte === QUOTE) this.#stringLength = 0;
      if (!this.#cutting) this.#kept[this.#length++] = byte;
    }
  }

  #followString(byte: number): void {
    this.#stringLength++;
    if (this.#escape < 0) this.#escape = byte === LETTER_U ? 4 : 0;
    else if (this.#escape > 0) this.#escape--;
    else if (byte === QUOTE) this.#endString();
    else {
      if (!this.#cutting && startsCharacter(byte)) this.#cutting = this.#stringLength > this.#allowance();
      if (byte === BACKSLASH) this.#escape = -1;
    }
  }

  /** Each long string leaves room for those after it. */
  #allowance(): number {
    return Math.max(64, (this.#kept.length - this.#length) / 4);
  }

  #endString(): void {
    if (this.#cutting) for (const byte of CUT_MARK) this.#kept[this.#length++] = byte;
    this.#cutting = false;
    this.#stringLength = -1;
  }
}

function startsCharacter(byte: number): boolean {
  return (byte & 0xc0) !== 0x80;
}
