import { MiB, type OpenFile, parseObject } from './files.ts';
import { LongLine } from './long-line.ts';
import { pace } from './pace.ts';

const NEWLINE = 0x0a;
const FIRST_CHUNK = 8 * 1024;
const LARGEST_CHUNK = 256 * 1024;

interface Range {
  /** A line that begins before this offset is passed over. */
  start: number;
  end: number;
  /** A longer line has its long strings cut. */
  maxLine?: number;
}

/**
 * Visits the JSON objects of a JSON Lines file with their offsets, until `visit` gives true. Gives the offset to carry
 * on from, which is before a last line that is still being written.
 */
export async function scanRecords<Shape>(
  file: OpenFile,
  { start, end, maxLine = MiB }: Range,
  visit: (record: Shape, offset: number) => boolean,
): Promise<number> {
  const line = new LineBuffer(maxLine);
  // The fragment of a line is not JSON, so it drops out like any other damaged line.
  let lineStart = start;
  let offset = start;
  await file.seek?.(start);
  for (let size = FIRST_CHUNK; offset < end; size = Math.min(size * 2, LARGEST_CHUNK)) {
    await pace();
    const chunk = file.read(offset, Math.min(size, end - offset));
    if (chunk.length === 0) break;
    let from = 0;
    for (let to = chunk.indexOf(NEWLINE); to >= 0; to = chunk.indexOf(NEWLINE, from)) {
      line.add(chunk.subarray(from, to));
      const record = line.take<Shape>();
      from = to + 1;
      if (record && visit(record, lineStart)) return offset + from;
      lineStart = offset + from;
    }
    line.add(chunk.subarray(from));
    offset += chunk.length;
  }

  const unterminated = line.take<Shape>();
  if (!unterminated) return lineStart;
  visit(unterminated, lineStart);
  return offset;
}

class LineBuffer {
  #pieces: Buffer[] = [];
  #length = 0;
  #long: LongLine | null = null;

  constructor(readonly maxBytes: number) {}

  add(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length <= this.maxBytes) return;
    this.#long ??= new LongLine(this.maxBytes);
    for (const held of this.#pieces.splice(0)) this.#long.add(held);
  }

  take<Shape>(): Shape | null {
    const pieces = this.#pieces.splice(0);
    const whole = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    const bytes = this.#long ? this.#long.bytes : whole;
    this.#length = 0;
    this.#long = null;
    return bytes?.length ? parseObject<Shape>(bytes) : null;
  }
}
