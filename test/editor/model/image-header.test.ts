import { expect, test } from 'vitest';
import { MAX_SEGMENTS, readImageHeader } from '../../../src/editor/model/image-header.ts';
import { seededRandom } from '../../support/random.ts';
import { gif, jpeg, png, segment, webp } from '../support/media.ts';

function someImage(random) {
  const [width, height] = [random.int(1, 16_383), random.int(1, 40)].sort(() => random.next() - 0.5);
  const extras = [segment(0xe1, jpeg(160, 120)), segment(0xc4, 'tables of codes'), Buffer.of(0xff)];
  const before = Array.from({ length: random.int(0, 4) }, () => random.pick(extras));
  const [format, make] = random.pick([
    ['png', () => png(width, height, random.int(0, 50))],
    ['jpeg', () => jpeg(width, height, { before, frame: random.pick([0xc0, 0xc1, 0xc2]) })],
    ['gif', () => gif(width, height)],
    ['webp', () => webp(width, height, random.pick(['VP8 ', 'VP8L', 'VP8X']))],
  ]);
  return { bytes: make(), header: { mediaType: `image/${format}`, width, height, isDamaged: false } };
}

test('reads the size of every format, past thumbnails, tables and fill bytes', () => {
  const random = seededRandom(1);
  for (let round = 0; round < 500; round++) {
    const { bytes, header } = someImage(random);
    expect(readImageHeader(bytes)).toEqual(header);
  }
});

test('an image that is cut anywhere is damaged or has its true size', () => {
  const random = seededRandom(2);
  for (let round = 0; round < 2000; round++) {
    const { bytes, header } = someImage(random);
    const cut = readImageHeader(bytes.subarray(0, random.int(12, bytes.length - 1)));
    if (/jpeg|webp/.test(header.mediaType)) expect(cut.isDamaged).toBe(true);
    else if (!cut.isDamaged) expect(cut).toEqual(header);
  }
});

test('changed bytes give a header or none, never an error', () => {
  const random = seededRandom(3);
  for (let round = 0; round < 2000; round++) {
    const { bytes } = someImage(random);
    for (let changes = random.int(1, 6); changes > 0; changes--) {
      bytes[random.int(0, Math.min(60, bytes.length - 1))] = random.pick([0, 0xff, random.int(0, 255)]);
    }
    const { width = 0, height = 0 } = readImageHeader(bytes) ?? {};
    expect([width, height].every((side) => Number.isInteger(side) && side >= 0)).toBe(true);
  }
});

test('gives up on the size after too many segments', () => {
  const after = (count) => readImageHeader(jpeg(9000, 1, { before: Array(count).fill(segment(0xfe, '')) }));
  expect(after(MAX_SEGMENTS - 1).width).toBe(9000);
  expect(after(MAX_SEGMENTS)).toMatchObject({ width: 0, isDamaged: false });
});
