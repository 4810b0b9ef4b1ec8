import { oneLine } from '../../text/text.ts';
import { startsWithContext, typedText } from '../../text/typed-text.ts';
import { attempt } from '../../util/attempt.ts';
import type { Decoder } from '../transcript/steps.ts';
import { MiB, type OpenFile, parseObject, withFile } from './files.ts';
import { scanRecords } from './records.ts';

const MAX_TITLE = 120;

const MAX_SCAN = 256 * MiB;
const TAIL_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** What a list needs of a JSON Lines transcript, from bounded reads of its head and tail. */
export class TranscriptEnds<Shape> {
  #tail: Buffer | undefined;

  constructor(readonly file: OpenFile) {}

  /** The first value that `pick` finds in a record, from the start of the file. */
  async first<Value>(pick: (record: Shape) => Value | undefined): Promise<Value | undefined> {
    let found: Value | undefined;
    await scanRecords<Shape>(this.file, { start: 0, end: Math.min(this.file.stats.size, MAX_SCAN) }, (record) => {
      found = attempt(() => pick(record)) ?? undefined;
      return found !== undefined;
    });
    return found;
  }

  /** The last value that `pick` finds near the end of the file. Only lines that contain `word` are parsed. */
  last<Value>(word: string, pick: (record: Shape) => Value | undefined): Value | undefined {
    const { size } = this.file.stats;
    this.#tail ??= this.file.read(Math.max(0, size - TAIL_BYTES), Math.min(size, TAIL_BYTES));
    const tail = this.#tail;
    for (let hit = tail.lastIndexOf(word); hit >= 0; ) {
      const start = tail.lastIndexOf(NEWLINE, hit) + 1;
      const end = tail.indexOf(NEWLINE, hit);
      const record = parseObject<Shape>(tail.subarray(start, end < 0 ? undefined : end));
      const found = record && attempt(() => pick(record));
      if (found) return found;
      hit = start > 0 ? tail.lastIndexOf(word, start - 1) : -1;
    }
    return undefined;
  }

  /** The time of the last record that has one. When none is near the end, the time the file was written. */
  lastTime(field: string & keyof Shape): number {
    return this.last(`${field}"`, (record) => Date.parse(String(record[field]))) ?? this.modified;
  }

  get modified(): number {
    return Math.floor(this.file.stats.mtimeMs);
  }
}

/** Skims each file in turn. One that cannot be read, or for which `describe` gives null, is left out. */
export async function skimFiles<Shape, Summary>(
  paths: string[],
  describe: (ends: TranscriptEnds<Shape>, path: string) => Promise<Summary | null>,
): Promise<Summary[]> {
  const summaries: Summary[] = [];
  for (const path of paths) {
    const summary = await withFile(path, (file) => describe(new TranscriptEnds(file), path)).catch(() => null);
    if (summary) summaries.push(summary);
  }
  return summaries;
}

/** Visits each record of an index, in which later lines override earlier ones. */
export async function readIndex<Shape>(path: string, visit: (record: Shape) => void): Promise<void> {
  await withFile(path, (file) => {
    const range = { start: Math.max(0, file.stats.size - MAX_SCAN), end: file.stats.size };
    return scanRecords<Shape>(file, range, (record) => {
      visit(record);
      return false;
    });
  });
}

export function promptIn<Shape>(record: Shape, decode: Decoder<Shape>): string | undefined {
  const prompts = decode(record).map((step) => (step.type === 'prompt' ? typedText(step.text ?? '') : ''));
  return prompts.find(Boolean);
}

/** The first choice that has any words of the person's or the model's, on one line of bounded length. */
export function titleFrom(...choices: unknown[]): string {
  const texts = choices.filter((choice) => typeof choice === 'string').map(typedText);
  const titles = texts.map((text) => oneLine(text.slice(0, 4096), MAX_TITLE)).filter(Boolean);
  return titles.find((title) => !startsWithContext(title)) ?? titles.at(-1) ?? '';
}
