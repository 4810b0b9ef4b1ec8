/**
 * Finds and replaces values in the bytes of valid JSON. Parsing and printing would round big numbers, reorder numeric
 * keys and rewrite escapes; splicing leaves every other byte as it is.
 */

export type JsonPath = readonly (string | number)[];

export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

interface Member extends Span {
  key: string | number;
}

const [QUOTE, BACKSLASH, COMMA, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from('"\\,{}[]');
const SPACE = 0x20;

/** Of two members with one key it takes the last, as `JSON.parse` does. */
export function locate(json: Buffer, path: JsonPath): Span {
  let span: Span = { start: json.indexOf('{'), end: json.length };
  for (const step of path) {
    const member = members(json, span.start).findLast(({ key }) => key === step);
    if (!member) throw new Error(`No value at ${path.join('.')}.`);
    span = member;
  }
  return span;
}

/** The splices that take elements out of an array, each with one of its commas. At least one element must stay. */
export function withoutElements(json: Buffer, path: JsonPath, unwanted: ReadonlySet<number>): Splice[] {
  const elements = members(json, locate(json, path).start);
  const firstKept = elements.findIndex((_, index) => !unwanted.has(index));
  return elements.flatMap(({ start, end }, index) => {
    if (!unwanted.has(index)) return [];
    if (index < firstKept) return { start, end: elements[index + 1]?.start ?? end, text: '' };
    return { start: elements[index - 1]?.end ?? start, end, text: '' };
  });
}

export function splice(json: Buffer, splices: Splice[]): Buffer {
  const pieces: Buffer[] = [];
  let position = 0;
  for (const { start, end, text } of splices.toSorted((left, right) => left.start - right.start)) {
    pieces.push(json.subarray(position, start), Buffer.from(text));
    position = end;
  }
  return Buffer.concat([...pieces, json.subarray(position)]);
}

function members(json: Buffer, opening: number): Member[] {
  const found: Member[] = [];
  let position = skipSpace(json, opening + 1);
  while (position < json.length && !isClosing(json[position])) {
    let key: string | number = found.length;
    if (json[opening] === OPEN_OBJECT) {
      const keyEnd = endOfString(json, position);
      key = JSON.parse(json.toString('utf8', position, keyEnd));
      position = skipSpace(json, skipSpace(json, keyEnd) + 1);
    }
    const end = endOfValue(json, position);
    found.push({ key, start: position, end });
    position = skipSpace(json, end);
    if (json[position] === COMMA) position = skipSpace(json, position + 1);
  }
  return found;
}

function endOfValue(json: Buffer, start: number): number {
  let depth = 0;
  let position = start;
  while (position < json.length) {
    const byte = json[position];
    if (depth === 0 && (byte === COMMA || isClosing(byte) || isSpace(byte))) break;
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (isClosing(byte)) depth--;
    position = byte === QUOTE ? endOfString(json, position) : position + 1;
  }
  return position;
}

function endOfString(json: Buffer, opening: number): number {
  let position = opening + 1;
  while (position < json.length && json[position] !== QUOTE) position += json[position] === BACKSLASH ? 2 : 1;
  return position + 1;
}

function skipSpace(json: Buffer, start: number): number {
  let position = start;
  while (isSpace(json[position])) position++;
  return position;
}

function isSpace(byte: number | undefined): boolean {
  return byte !== undefined && byte <= SPACE;
}

function isClosing(byte: number | undefined): boolean {
  return byte === CLOSE_OBJECT || byte === CLOSE_ARRAY;
}
