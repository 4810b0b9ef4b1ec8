import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TooLargeError } from '../../src/agents/store/files.ts';
import { withZstdFile, withZstdHead } from '../../src/agents/store/zstd.ts';
import { MAX_BLOCKS } from '../../src/agents/store/zstd-frames.ts';
import { seededRandom } from '../support/random.ts';
import { sandbox } from '../support/sandbox.ts';
import { contentOf, frame, skippable } from './zstd.ts';

const WIDE = frame([Buffer.from('far too wide a window')], { windowLog: 24 });
const readAll = (path) => withZstdFile(path, (file) => file.read(0, file.stats.size));

function saver() {
  const { home } = sandbox();
  let count = 0;
  return (...parts) => {
    const path = join(home, `${count++}.zst`);
    writeFileSync(path, Buffer.concat(parts));
    return path;
  };
}

function someFile(random) {
  const some = (most, make) => Array.from({ length: random.int(1, most) }, make);
  const block = () =>
    random.chance(0.3)
      ? { repeats: random.int(1, 3000), byte: random.int(0, 255) }
      : Buffer.from(some(1500, () => random.int(0, 255)));
  const frames = some(3, () => some(4, block));
  const shapes = [{}, { windowLog: 21, sizeBytes: 4 }, { windowLog: 0, sizeBytes: 4 }, { windowLog: 0, sizeBytes: 8 }];
  const parts = frames.flatMap((blocks) => [
    ...(random.chance(0.3) ? [skippable(random.int(0, 2000))] : []),
    frame(blocks, { ...random.pick(shapes), hasChecksum: random.chance(0.5) }),
  ]);
  return { packed: Buffer.concat(parts), plain: Buffer.concat(frames.flat().map(contentOf)) };
}

test('any part is read as it was packed, in any order', async () => {
  const [random, save] = [seededRandom(1), saver()];
  for (let round = 0; round < 150; round++) {
    const { packed, plain } = someFile(random);
    for (const open of [withZstdFile, withZstdHead]) {
      const ranges = [
        [0, plain.length + 1],
        ...[1, 2, 3].map(() => [random.int(0, plain.length), random.int(0, 2000)]),
      ];
      const read = await open(save(packed), (file) => ranges.map((range) => file.read(...range).toString('hex')));
      expect(read).toEqual(ranges.map(([start, length]) => plain.toString('hex', start, start + length)));
    }
  }
});

test('a file that is cut gives its start, and changed bytes no error but a refusal', async () => {
  const [random, save] = [seededRandom(2), saver()];
  for (let round = 0; round < 150; round++) {
    const { packed, plain } = someFile(random);
    const start = await readAll(save(packed.subarray(0, random.int(0, packed.length))));
    expect(start.equals(plain.subarray(0, start.length))).toBe(true);

    for (let changes = 0; changes < 3; changes++) packed[random.int(0, 20)] = random.int(0, 255);
    const read = await readAll(save(packed)).catch((error) => error);
    expect(Buffer.isBuffer(read) || read instanceof TooLargeError).toBe(true);
  }
});

test('a window that is too wide is refused in any frame, and the start is read up to it', async () => {
  const [random, save] = [seededRandom(3), saver()];
  for (let round = 0; round < 50; round++) {
    const { packed, plain } = someFile(random);
    const path = save(packed, WIDE);
    await expect(readAll(path)).rejects.toThrow('its window is over 8 MiB');
    expect(await withZstdHead(path, (file) => file.read(0, plain.length + 1).equals(plain))).toBe(true);
  }
});

test('the limit on blocks is exact', async () => {
  const save = saver();
  const withBlocks = (count) => readAll(save(frame(Array(count).fill(Buffer.from('a')), { windowLog: 10 })));
  expect(await withBlocks(MAX_BLOCKS)).toHaveLength(MAX_BLOCKS);
  await expect(withBlocks(MAX_BLOCKS + 1)).rejects.toThrow('more than 512 MiB');
});
