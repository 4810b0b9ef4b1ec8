import { basename } from 'node:path';
import { Decompress } from 'fzstd';
import { RecentMap } from '../../util/recent-map.ts';
import { MiB, type OpenFile, stampOf, TooLargeError, withFile } from './files.ts';
import { pace } from './pace.ts';
import { extentOf } from './zstd-frames.ts';

/** Small, because a few bytes can stand for a whole block of 128 KiB. */
const INPUT_BYTES = 1024;
/** Transcripts are read from the end, so this much of it is kept from the first pass. Most fit whole. */
const TAIL_BYTES = 16 * MiB;
/** A list unpacks no more than this of each file. */
export const HEAD_BYTES = 16 * MiB;

interface Ending {
  size: number;
  tail: Buffer;
}

const endings = new RecentMap<string, WeakRef<Ending>>(32);

/** Like `withFile`, for the contents of a Zstandard file. It takes a pass over them to learn their size. */
export function withZstdFile<Result>(
  path: string,
  use: (file: OpenFile) => Promise<Result> | Result,
): Promise<Result | null> {
  return withFile(path, async (packed) => {
    const key = `${path} ${stampOf(path)}`;
    const ending = endings.get(key)?.deref() ?? (await endingOf(packed, path));
    endings.set(key, new WeakRef(ending));
    const { size, tail } = ending;
    const reader = new ZstdReader(packed);
    const tailStart = size - tail.length;
    return use({
      stats: { ...packed.stats, size },
      read: (start, length) =>
        start < tailStart ? reader.read(start, length) : tail.subarray(start - tailStart).subarray(0, length),
      seek: (offset) => reader.seek(offset < tailStart ? offset : 0),
    });
  });
}

function endingOf(packed: OpenFile, path: string): Promise<Ending> {
  const { excess } = extentOf(packed);
  if (excess) throw new TooLargeError(`${basename(path)} was not read: ${excess}`);
  return new ZstdReader(packed).ending();
}

/** The same without that pass, for reading from the start only. The file ends at `HEAD_BYTES`, or where it passes a limit. */
export function withZstdHead<Result>(
  path: string,
  use: (file: OpenFile) => Promise<Result> | Result,
): Promise<Result | null> {
  return withFile(path, (packed) => {
    const reader = new ZstdReader(packed, extentOf(packed).end);
    const stats = { ...packed.stats, size: HEAD_BYTES };
    return use({ stats, read: (start, length) => reader.read(start, length) });
  });
}

/** Holds only the blocks that are being read. The format cannot be entered midway, so going back starts again. */
class ZstdReader {
  #blocks: Uint8Array[] = [];
  /** The offsets at which those blocks start and end. */
  #start = 0;
  #end = 0;
  #consumed = 0;
  #decompressor = this.#createDecompressor();

  constructor(
    private readonly packed: OpenFile,
    private readonly packedEnd = packed.stats.size,
  ) {}

  read(start: number, length: number): Buffer {
    if (start < this.#start) this.#restart();
    do this.#dropBefore(start);
    while (this.#end < start + length && this.#decompressMore());
    return Buffer.concat(this.#blocks).subarray(start - this.#start, start - this.#start + length);
  }

  async seek(offset: number, keptBytes = 0): Promise<void> {
    if (offset < this.#start) this.#restart();
    while (this.#end < offset && this.#decompressMore()) {
      this.#dropBefore(Math.min(offset, this.#end - keptBytes));
      await pace();
    }
  }

  async ending(): Promise<Ending> {
    await this.seek(Number.POSITIVE_INFINITY, TAIL_BYTES);
    return { size: this.#end, tail: Buffer.concat(this.#blocks) };
  }

  /** A damaged file ends where the damage starts. */
  #decompressMore(): boolean {
    const input = this.packed.read(this.#consumed, Math.min(INPUT_BYTES, this.packedEnd - this.#consumed));
    if (input.length === 0) return false;
    this.#consumed += input.length;
    try {
      this.#decompressor.push(input, this.#consumed === this.packedEnd);
    } catch {
      this.#consumed = this.packedEnd;
    }
    return true;
  }

  #dropBefore(offset: number): void {
    for (let [block] = this.#blocks; block && this.#start + block.length <= offset; [block] = this.#blocks) {
      this.#start += block.length;
      this.#blocks.shift();
    }
  }

  #restart(): void {
    this.#blocks = [];
    this.#start = this.#end = this.#consumed = 0;
    this.#decompressor = this.#createDecompressor();
  }

  #createDecompressor(): Decompress {
    return new Decompress((block) => {
      this.#blocks.push(block);
      this.#end += block.length;
    });
  }
}
