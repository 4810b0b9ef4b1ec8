import { orderField } from '../../log/order.ts';
import { attempt } from '../../util/attempt.ts';
import type { FullEntry } from '../agent.ts';
import type { OpenFile } from '../store/files.ts';
import { scanRecords } from '../store/records.ts';
import { EntryBuilder } from './entry-builder.ts';
import type { Decoder } from './steps.ts';

const FILE_DIGITS = 2;
const OFFSET_DIGITS = 11;

/** How many files a position can tell apart. */
export const MAX_FILES = 16 ** FILE_DIGITS;

/**
 * A reader that starts in the middle of a file can misplace what its first records repeat, and miss what they complete.
 * After this many records that add entries, it is in step.
 */
const WARM_UP_RECORDS = 6;

/** The position of the record at `offset` in the conversation's file number `index`. */
function placeOf(index: number, offset: number): string {
  return orderField(index, FILE_DIGITS) + orderField(offset, OFFSET_DIGITS);
}

export function locate(position: string): { index: number; offset: number } {
  return {
    index: Number.parseInt(position.slice(0, FILE_DIGITS), 16),
    offset: Number.parseInt(position.slice(FILE_DIGITS, FILE_DIGITS + OFFSET_DIGITS), 16),
  };
}

/** Stands for the entries of a file that is not read. */
export function noticeInPlaceOf(index: number, text: string, before?: string): FullEntry[] {
  const entries = new EntryBuilder().enter([{ type: 'notice', time: undefined, text }], placeOf(index, 0));
  return entries.filter(({ position }) => before === undefined || position < before);
}

interface Pass {
  visit(entry: FullEntry): void;
  /** Only entries before this position are visited. Reading goes on past it for the results of their calls. */
  before?: string;
  maxLine?: number;
}

/** Reads one JSON Lines file forwards from any offset, and can carry on when the file has grown. */
export class FileReader<Shape> {
  /** Entries from this position on are as a reader from the start of the file would give them. */
  reliableFrom: string | null;
  readonly #builder = new EntryBuilder();
  #warmUp = WARM_UP_RECORDS;

  constructor(
    readonly index: number,
    public offset: number,
    readonly decode: Decoder<Shape>,
  ) {
    this.reliableFrom = offset === 0 ? placeOf(index, 0) : null;
  }

  /** Gives whether it read to the end of the file. */
  async read(file: OpenFile, { visit, before, maxLine }: Pass): Promise<boolean> {
    const range = { start: this.offset, end: file.stats.size, maxLine };
    let hasStopped = false;
    this.offset = await scanRecords<Shape>(file, range, (record, offset) => {
      const place = placeOf(this.index, offset);
      for (const entry of this.#enter(record, place)) {
        if (before === undefined || entry.position < before) visit(entry);
      }
      hasStopped = before !== undefined && place >= before && !this.#builder.isWaitingBefore(before);
      return hasStopped;
    });
    return !hasStopped;
  }

  #enter(record: Shape, place: string): FullEntry[] {
    const entries = attempt(() => this.#builder.enter(this.decode(record), place)) ?? [];
    const adds = entries.some(({ position }) => position > place);
    if (this.reliableFrom === null && adds && this.#warmUp-- === 0) this.reliableFrom = place;
    const { reliableFrom } = this;
    return reliableFrom === null ? [] : entries.filter(({ position }) => position >= reliableFrom);
  }
}
