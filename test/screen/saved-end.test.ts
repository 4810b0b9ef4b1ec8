import { expect, test } from 'vitest';
import { anchorAt } from '../../src/screen/anchor.ts';
import { Excerpt } from '../../src/screen/excerpt.ts';
import { findEnd, saveEnd } from '../../src/screen/saved-end.ts';

const rows = (name, count) => Array.from({ length: count }, (_, index) => `${name}-row-${`${index}`.padStart(3, '0')}`);
const [HISTORY, SCREEN] = [rows('his', 40), rows('scr', 10)];
const ROW = HISTORY[0].length;
const TOP = 10_000;
const END = TOP + SCREEN.length * ROW;
const saved = saveEnd(anchorAt({ address: TOP, row: HISTORY.length }, HISTORY, []), SCREEN);

function shown(texts, historyLimit = 2000) {
  const extent = { historySize: Math.max(0, texts.length - 10), historyLimit };
  return new Excerpt(
    extent,
    0,
    texts.map((text) => ({ text, wraps: false })),
    { row: texts.length, column: 0 },
  );
}

test.each([
  ['has only grown', shown([...HISTORY, ...SCREEN, ...rows('new', 500)]), { origin: TOP - 40 * ROW, intactUntil: END }],
  [
    'has lost all but its last rows to the history limit',
    shown([...SCREEN.slice(4), ...rows('new', 100)], 100),
    { origin: TOP + 4 * ROW, intactUntil: END, isErased: false },
  ],
  ['has had its history erased', shown(SCREEN), { origin: TOP, intactUntil: END, isErased: true }],
  [
    'has drawn over its last rows',
    shown([...HISTORY, ...SCREEN.slice(0, 7), ...rows('new', 5)]),
    { origin: TOP - 40 * ROW, intactUntil: TOP + 7 * ROW },
  ],
  ['was cleared', shown(rows('new', 5)), null],
  ['was cleared, and printed other rows that end alike', shown([...rows('new', 4), ...SCREEN.slice(4)]), null],
])('the saved end of a pane that %s', (_, excerpt, found) => {
  expect(findEnd(saved, excerpt)).toEqual(found);
});

test('a last row that was drawn over is not found in a like row near the top', () => {
  const border = '─'.repeat(60);
  const kept = ['$kimi', border, ...SCREEN];
  const end = saveEnd(anchorAt({ address: TOP, row: 0 }, [], []), [...kept, border]);
  const intactUntil = TOP + kept.join('').length;
  expect(findEnd(end, shown([...kept, ...rows('new', 5)]))).toEqual({ origin: TOP, intactUntil });
});

test('it holds none of the text', () => {
  expect(JSON.stringify(saved)).not.toMatch(/his-|scr-/);
});
