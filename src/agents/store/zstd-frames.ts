import { MiB, type OpenFile } from './files.ts';

const FRAME_MAGIC = 0xfd2fb528;
/** Its last four bits are free. */
const SKIPPABLE_MAGIC = 0x184d2a5;
const LONGEST_HEADER = 18;
const BLOCK_HEADER = 3;
const REPEATED_BYTE = 1;
const BLOCK_BYTES = 128 * 1024;

export const MAX_BLOCKS = 4096;
/** The decoder moves its whole window for each block. Codex uses 2 MiB. */
const MAX_WINDOW = 8 * MiB;

export interface ReadableExtent {
  /** How many of the file's bytes are within the limits. */
  end: number;
  /** The limit that the rest passes. */
  excess?: string;
  /** Those bytes unpack to no more than this. */
  maxUnpacked: number;
  /** They are whole frames, and all of the file. */
  isWhole: boolean;
}

/** Finds whether a Zstandard file is too costly to unpack, from its headers alone. Damage is left to the decoder. */
export function extentOf(packed: OpenFile): ReadableExtent {
  let offset = 0;
  /** Null between frames. */
  let frame: Frame | null = null;
  let blocks = 0;
  const upTo = (end: number, isWhole = false) => ({ end, maxUnpacked: blocks * BLOCK_BYTES, isWhole });
  for (; offset < packed.stats.size; blocks++) {
    if (blocks === MAX_BLOCKS) {
      return { ...upTo(offset), excess: `it unpacks to more than ${(MAX_BLOCKS * BLOCK_BYTES) / MiB} MiB` };
    }
    if (!frame) {
      const header = bytesAt(packed, offset, LONGEST_HEADER);
      if (header.readUInt32LE() >>> 4 === SKIPPABLE_MAGIC) {
        offset += 8 + header.readUInt32LE(4);
        continue;
      }
      if (header.readUInt32LE() !== FRAME_MAGIC) break;
      frame = frameOf(header);
      if (frame.window > MAX_WINDOW) return { ...upTo(offset), excess: `its window is over ${MAX_WINDOW / MiB} MiB` };
      offset += frame.headerBytes;
    }
    const block = bytesAt(packed, offset, BLOCK_HEADER).readUIntLE(0, BLOCK_HEADER);
    offset += BLOCK_HEADER + (((block >> 1) & 3) === REPEATED_BYTE ? 1 : block >> 3);
    if (block & 1) {
      offset += frame.checksumBytes;
      frame = null;
    }
  }
  return upTo(packed.stats.size, blocks > 0 && !frame && offset === packed.stats.size);
}

interface Frame {
  headerBytes: number;
  checksumBytes: number;
  window: number;
}

/** See RFC 8878, section 3.1.1.1. A frame of one segment has its whole content for a window. */
function frameOf(header: Buffer): Frame {
  const [flags, descriptor] = [header.readUInt8(4), header.readUInt8(5)];
  const isOneSegment = (flags & 0x20) !== 0;
  const sizeAt = (isOneSegment ? 5 : 6) + ((1 << (flags & 3)) >> 1);
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(isOneSegment);
  const window = isOneSegment
    ? header.readUIntLE(sizeAt, Math.min(sizeBytes, 6))
    : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  return { headerBytes: sizeAt + sizeBytes, checksumBytes: flags & 4, window };
}

/** Zeros stand for what is past the end. */
function bytesAt(file: OpenFile, offset: number, length: number): Buffer {
  return Buffer.concat([file.read(offset, length)], length);
}
