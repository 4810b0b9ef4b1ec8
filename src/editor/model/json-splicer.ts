export type JsonPath = readonly (string | number)[];

interface Span {
  start: number;
  end: number;
}

interface Splice extends Span {
  text: string;
}

const SPACE = /\s*/y;
const SCALAR = /[^\s,\]}]*/y;
const STRUCTURE = /["[\]{}]/g;

/**
 * Changes values in the bytes of a valid JSON object. Parsing and printing would round big numbers, reorder numeric
 * keys and rewrite escapes; splicing leaves every other byte as it is. Keys in paths must be ASCII.
 */
export class JsonSplicer {
  /** One character for each byte, so that offsets agree and invalid UTF-8 is left alone. */
  readonly #json: string;
  readonly #splices: Splice[] = [];
  /** By where each opens, so that changing many elements of one array reads it once. */
  readonly #arrays = new Map<number, Span[]>();

  constructor(private readonly bytes: Buffer) {
    this.#json = bytes.toString('latin1');
  }

  /** A member that its object lacks is added. That object must have others. */
  set(path: JsonPath, value: unknown): void {
    const step = path.at(-1) ?? '';
    const opening = this.#startOf(path.slice(0, -1));
    const start = this.#child(opening, step);
    const text = JSON.stringify(value);
    if (start !== undefined) this.#splices.push({ start, end: this.#endOfValue(start), text });
    else if (typeof step === 'string')
      this.#splices.push({ start: opening + 1, end: opening + 1, text: `"${step}":${text},` });
    else throw new Error(`No value at ${path.join('.')}.`);
  }

  /** Takes a member out of an object that has others, with one of its commas. */
  removeMember(path: JsonPath): void {
    const value = this.#startOf(path);
    const start = this.#json.lastIndexOf(JSON.stringify(path.at(-1)), value - 1);
    const end = this.#nextMember(this.#endOfValue(value));
    const isLast = this.#json[end] === '}';
    this.#splices.push({ start: isLast ? this.#json.lastIndexOf(',', start) : start, end, text: '' });
  }

  /** Takes elements out of an array, each with one of its commas. At least one element must stay. */
  removeElements(path: JsonPath, unwanted: ReadonlySet<number>): void {
    const elements = this.#elements(this.#startOf(path));
    const firstKept = elements.findIndex((_, index) => !unwanted.has(index));
    for (const [index, { start, end }] of elements.entries()) {
      if (!unwanted.has(index)) continue;
      if (index < firstKept) this.#splices.push({ start, end: elements[index + 1]?.start ?? end, text: '' });
      else this.#splices.push({ start: elements[index - 1]?.end ?? start, end, text: '' });
    }
  }

  result(): Buffer {
    const pieces: Buffer[] = [];
    let position = 0;
    for (const { start, end, text } of this.#splices.sort((left, right) => left.start - right.start)) {
      pieces.push(this.bytes.subarray(position, start), Buffer.from(text));
      position = end;
    }
    return Buffer.concat([...pieces, this.bytes.subarray(position)]);
  }

  #startOf(path: JsonPath): number {
    return path.reduce<number>((opening, step) => {
      const start = this.#child(opening, step);
      if (start === undefined) throw new Error(`No value at ${path.join('.')}.`);
      return start;
    }, this.#json.indexOf('{'));
  }

  #child(opening: number, step: string | number): number | undefined {
    return typeof step === 'number' ? this.#elements(opening)[step]?.start : this.#member(opening, step);
  }

  /** Of two members with one key it takes the last, as `JSON.parse` does. */
  #member(opening: number, key: string): number | undefined {
    const quoted = JSON.stringify(key);
    let found: number | undefined;
    for (let position = this.#after(opening); this.#json[position] === '"'; ) {
      const keyEnd = this.#endOfString(position);
      const start = this.#after(this.#skip(SPACE, keyEnd));
      if (this.#json.startsWith(quoted, position)) {
        found = start;
        if (!this.#json.includes(quoted, start)) break;
      }
      position = this.#nextMember(this.#endOfValue(start));
    }
    return found;
  }

  #elements(opening: number): Span[] {
    const known = this.#arrays.get(opening);
    if (known) return known;
    const found: Span[] = [];
    this.#arrays.set(opening, found);
    for (let start = this.#after(opening); start < this.#json.length && this.#json[start] !== ']'; ) {
      const end = this.#endOfValue(start);
      found.push({ start, end });
      start = this.#nextMember(end);
    }
    return found;
  }

  #nextMember(valueEnd: number): number {
    const position = this.#skip(SPACE, valueEnd);
    return this.#json[position] === ',' ? this.#after(position) : position;
  }

  #endOfValue(start: number): number {
    const first = this.#json[start];
    if (first === '"') return this.#endOfString(start);
    if (first !== '{' && first !== '[') return this.#skip(SCALAR, start);
    let position = start + 1;
    for (let depth = 1; depth > 0; ) {
      position = this.#skip(STRUCTURE, position);
      const mark = this.#json[position - 1];
      if (mark === '"') position = this.#endOfString(position - 1);
      else depth += mark === '{' || mark === '[' ? 1 : -1;
    }
    return position;
  }

  #endOfString(opening: number): number {
    let quote = this.#json.indexOf('"', opening + 1);
    while (this.#isEscaped(quote)) quote = this.#json.indexOf('"', quote + 1);
    return quote + 1;
  }

  #isEscaped(position: number): boolean {
    let backslashes = 0;
    while (this.#json[position - backslashes - 1] === '\\') backslashes++;
    return backslashes % 2 === 1;
  }

  /** Where the token after a bracket, colon or comma starts. */
  #after(punctuation: number): number {
    return this.#skip(SPACE, punctuation + 1);
  }

  #skip(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    pattern.test(this.#json);
    return pattern.lastIndex;
  }
}
