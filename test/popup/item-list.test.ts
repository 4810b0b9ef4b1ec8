import { expect, test } from 'vitest';
import { span } from '../../src/popup/terminal/line.ts';
import { ItemList } from '../../src/popup/widgets/item-list.ts';
import { seededRandom } from '../support/random.ts';

const SIZE = { width: 20, height: 8 };

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

/** Item N is `heightOf(N)` rows tall, and the first has a heading. */
function listOf(items, heightOf = () => 1) {
  const drawn = new Set();
  const list = new ItemList({
    follows: true,
    keyOf: String,
    above: (_, index) => (index === 0 ? [[span('start')]] : []),
    draw(item) {
      drawn.add(item);
      return range(1, heightOf(item)).map((row) => [span(`${item}.${row}`)]);
    },
    onOpen() {},
  });
  list.setItems(items);
  const rows = () => list.render(SIZE).map((line) => line.reduce((text, part) => text + part.text, '').trim());
  rows();
  return { list, rows, drawn };
}

test('follows the end until the reader moves up, and again once they are back there', () => {
  const { list, rows } = listOf(range(1, 20));
  list.setItems(range(1, 21));
  expect(rows().at(-1)).toBe('▌21.1');
  list.step(-1);
  list.setItems(range(1, 30));
  expect(rows().slice(-2)).toEqual(['▌20.1', '21.1']);
  list.scroll(100);
  list.setItems(range(1, 31));
  expect(rows().at(-1)).toBe('▌31.1');
});

test('an earlier page takes the place of the heading without moving the first item', () => {
  const { list, rows } = listOf(range(50, 70));
  list.toStart();
  expect(rows().slice(0, 2)).toEqual(['start', '▌50.1']);
  list.setItems(range(1, 70));
  expect(rows().slice(0, 2)).toEqual(['49.1', '▌50.1']);
});

test('whatever the reader did, items added at either end or dropped from the start do not move them', () => {
  const random = seededRandom(4);
  let [first, last] = [10_000, 10_400];
  const { list, rows } = listOf(range(first, last), (item) => 1 + (item % 4));
  list.select(200);
  for (let round = 0; round < 200; round++) {
    if (random.chance(0.5)) list.step(random.pick([1, -1]));
    else list.scroll(random.int(-9, 9));
    const before = rows();
    expect(before).toHaveLength(SIZE.height);
    expect(before.filter((row) => row.startsWith('▌'))).toHaveLength(1 + (list.selected % 4));
    [first, last] = [first + random.int(-5, 3), last + random.int(0, 3)];
    list.setItems(range(first, last));
    expect(rows()).toEqual(before);
  }
});

test('a long list draws only what is near the screen', () => {
  const { list, rows, drawn } = listOf(range(1, 10_000));
  list.toStart();
  rows();
  list.select(5000);
  expect(rows()).toContain('▌5001.1');
  expect(drawn.size).toBeLessThan(100);
});
