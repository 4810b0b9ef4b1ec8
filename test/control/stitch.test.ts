import { expect, test } from 'vitest';
import { nextNotches, stitch } from '../../src/control/probe/stitch.ts';
import { seededRandom } from '../support/random.ts';

const HEADER = ['my project', '──────────'];
const FOOTER = ['──────────', 'type here'];

/** What a program with a pinned header and footer shows, with a badge over its last row once it is scrolled. */
function view(lines, height, scrolled) {
  const rows = lines.slice(lines.length - scrolled - height, lines.length - scrolled);
  return [...HEADER, ...(scrolled > 0 ? rows.with(-1, 'jump to bottom') : rows), ...FOOTER];
}

function scrollToTop(lines, height, rowsFor) {
  const pages = [{ rows: view(lines, height, 0), notches: 0 }];
  for (let scrolled = 0; scrolled < lines.length - height; ) {
    const notches = pages.length === 1 ? 1 : nextNotches(pages.at(-2).rows, pages.at(-1));
    scrolled = Math.min(scrolled + rowsFor(notches), lines.length - height);
    pages.push({ rows: view(lines, height, scrolled), notches });
  }
  return pages;
}

function joined(pages) {
  return stitch(pages).flatMap(({ page, from, to }) => pages[page].rows.slice(from, to));
}

test('pages join without loss or doubles, through blank rows and repeats longer than a page', () => {
  for (let seed = 1; seed <= 150; seed++) {
    const random = seededRandom(seed);
    const height = random.int(12, 40);
    let count = 0;
    const distinct = (length) => Array.from({ length }, () => (random.chance(0.2) ? '' : `row ${count++}`));
    const repeats = () => Array(random.int(2, 2 * height)).fill(random.pick(['again', '']));
    const lines = [...distinct(height), ...repeats(), ...distinct(3), ...repeats(), ...distinct(2 * height)];

    const rowsPerNotch = random.int(1, 3);
    const pages = scrollToTop(lines, height, (notches) => notches * rowsPerNotch);
    expect(joined(pages), `seed ${seed}`).toEqual([...HEADER, ...lines, ...FOOTER]);
  }
});

test('a program that scrolls further the faster the wheel turns is not overrun', () => {
  const lines = Array.from({ length: 300 }, (_, row) => `row ${row}`);
  const pages = scrollToTop(lines, 26, (notches) => Math.floor(notches + notches ** 2 / 10));
  expect(joined(pages)).toEqual([...HEADER, ...lines, ...FOOTER]);
});

test('a heading that sticks to the top row appears only where it belongs', () => {
  const lines = Array.from({ length: 80 }, (_, row) => (row % 20 === 0 ? `prompt ${row}` : `reply ${row}`));
  const pages = [64, 61, 55, 49, 43, 37, 31, 25, 19, 13, 7, 1, 0].map((top) => ({
    rows: lines.slice(top, top + 16).with(0, lines[top - (top % 20)]),
    notches: 2,
  }));
  expect(joined(pages)).toEqual(lines);
});

test('it ends where two pages share nothing, rather than hide a gap', () => {
  const lines = Array.from({ length: 100 }, (_, row) => `row ${row}`);
  const pages = [0, 5, 50, 55].map((scrolled) => ({ rows: view(lines, 16, scrolled), notches: 1 }));
  expect(joined(pages)).toEqual([...HEADER, ...lines.slice(-21), ...FOOTER]);
});
