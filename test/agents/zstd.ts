const integer = (value, size) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, size);

export const contentOf = (block) => (block.repeats ? Buffer.alloc(block.repeats, block.byte) : block);

/**
 * A Zstandard frame of blocks that need no compressor: bytes as they are, or `{repeats, byte}`. With `sizeBytes` it
 * declares its size, and with no `windowLog` it is one segment.
 */
export function frame(blocks, { windowLog = 17, sizeBytes = 0, hasChecksum = false } = {}) {
  const size = blocks.reduce((total, block) => total + (block.repeats ?? block.length), 0);
  const flags = (sizeBytes ? Math.log2(sizeBytes) << 6 : 0) | (windowLog ? 0 : 0x20) | (hasChecksum ? 4 : 0);
  return Buffer.concat([
    integer(0xfd2fb528, 4),
    Buffer.from(windowLog ? [flags, (windowLog - 10) << 3] : [flags]),
    integer(size, sizeBytes),
    ...blocks.flatMap((block, index) => [
      integer((block.repeats ?? block.length) * 8 + (block.repeats ? 2 : 0) + Number(index === blocks.length - 1), 3),
      block.repeats ? Buffer.of(block.byte) : block,
    ]),
    Buffer.alloc(hasChecksum ? 4 : 0),
  ]);
}

export const skippable = (length) => Buffer.concat([integer(0x184d2a53, 4), integer(length, 4), Buffer.alloc(length)]);

export function piecesOf(bytes, size) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
}
