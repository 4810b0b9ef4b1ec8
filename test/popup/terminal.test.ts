import xterm from '@xterm/headless';
import { describe, expect, test } from 'vitest';
import { InputParser } from '../../src/popup/terminal/keys.ts';
import { fitWidth, lineWidth, span, spread, textRows } from '../../src/popup/terminal/line.ts';
import { Painter } from '../../src/popup/terminal/painter.ts';
import { paragraph, wrapAnywhere, wrapWords } from '../../src/popup/terminal/wrap.ts';
import { textWidth } from '../../src/text/width.ts';
import { seededRandom } from '../support/random.ts';

const FAMILY = '👨‍👩‍👧‍👦';
const PIECES = ['a', 'word', ' ', '日本語', '한', 'é', 'e\u0301', '😀', '❤️', '👍🏽', '🇯🇵', FAMILY, '1️⃣', '─', 'ｱ', 'कि'];

const textOf = (line) => line.map(({ text }) => text).join('');
const randomText = (random, pieces) => Array.from({ length: random.int(0, 30) }, () => random.pick(pieces)).join('');

describe('widths', () => {
  test.each([
    ['plain', 5],
    ['日本語', 6],
    ['ｱｲ', 2],
    ['e\u0301', 1],
    ['\u1112\u1161\u11ab', 2],
    ['a\u200bb', 2],
    ['😀', 2],
    ['❤', 1],
    ['❤️', 2],
    ['👍🏽', 2],
    ['🇯🇵🇫🇷', 4],
    ['1️⃣', 2],
    [FAMILY, 2],
  ])('%s takes %i cells', (text, width) => {
    expect(textWidth(text)).toBe(width);
  });

  test('a wide character never straddles the edge', () => {
    expect(textOf(fitWidth([span('ab日本語')], 6))).toBe('ab日… ');
    expect(wrapAnywhere([span('abc日本語')], 4).map(textOf)).toEqual(['abc', '日本', '語']);
  });

  test('tabs stop at multiples of eight cells', () => {
    expect(textRows('日本\tx\ty\r\nz')).toEqual(['日本    x       y', 'z']);
  });

  test('words move to the next row whole, unless they would not fit there either', () => {
    expect(paragraph('one two three four', 9).map(textOf)).toEqual(['one two', 'three', 'four']);
    expect(paragraph('a /very/long/path', 9).map(textOf)).toEqual(['a /very/l', 'ong/path']);
  });

  test('fitting is exact, and wrapping loses nothing but the spaces at the breaks', () => {
    const random = seededRandom(1);
    for (let round = 0; round < 300; round++) {
      const line = [span(randomText(random, PIECES)), span(randomText(random, PIECES), '1')];
      const width = random.int(4, 40);
      expect(lineWidth(fitWidth(line, width))).toBe(width);
      expect(lineWidth(spread(line, [span(randomText(random, PIECES))], width))).toBe(width);
      const rows = wrapWords(line, width);
      expect(Math.max(...rows.map(lineWidth))).toBeLessThanOrEqual(width);
      expect(rows.map(textOf).join('').replaceAll(' ', '')).toBe(textOf(line).replaceAll(' ', ''));
    }
  });
});

describe('painting', () => {
  test('the frame stays aligned on a terminal that has its own idea of emoji widths', async () => {
    const random = seededRandom(2);
    const terminal = new xterm.Terminal({ cols: 21, rows: 8, allowProposedApi: true });
    const painter = new Painter();
    terminal.write('\x1b[?7l');
    for (let round = 0; round < 30; round++) {
      const frame = Array.from({ length: 8 }, () => [...fitWidth([span(randomText(random, PIECES))], 20), span('|')]);
      await new Promise((resolve) => terminal.write(painter.paint(frame, 21), resolve));
      const edge = frame.map((_, row) => terminal.buffer.active.getLine(row).getCell(20).getChars());
      expect(edge.join('')).toBe('||||||||');
    }
  });

  test('only the rows that changed are sent again', () => {
    const painter = new Painter();
    painter.paint([[span('same')], [span('old')]], 4);
    expect(painter.paint([[span('same')], [span('new')]], 4)).toBe('\x1b[2H\x1b[mnew ');
  });

  test('escape sequences, control characters and bidi controls in text are dropped', () => {
    const text = 'a\x1b[31mb\x1b]0;title\x07c\x9bd\u202ee\u2066f\r\bg\x1b';
    expect(new Painter().paint([[span(text)]], 7)).toBe('\x1b[1H\x1b[mabcdefg');
  });
});

describe('input', () => {
  const BYTES =
    'j\x1b[A\x1bOB\x1b[6~\x04\r日😀\x1b[<65;3;4M\x1b[<0;10;2M\x1b[<0;10;2m\x1b[200~a\rq\x1b[201~\x1b[1;9Z\x1b';
  const EXPECTED = [
    ...['j', 'Up', 'Down', 'PgDn', 'C-d', 'Enter', '日', '😀'].map((name) => ({ type: 'key', name })),
    { type: 'wheel', column: 2, row: 3, direction: 1 },
    { type: 'click', column: 9, row: 1 },
    { type: 'paste', text: 'a\nq' },
    { type: 'key', name: 'Esc' },
  ];

  test('gives the same keys wherever the bytes are cut', () => {
    const characters = [...BYTES];
    for (let cut = 0; cut <= characters.length; cut++) {
      const parser = new InputParser();
      const chunks = [characters.slice(0, cut).join(''), characters.slice(cut).join('')];
      expect([...chunks.flatMap((chunk) => parser.push(chunk)), ...parser.flush()]).toEqual(EXPECTED);
    }
  });

  test('recovers from noise', () => {
    const random = seededRandom(3);
    for (let round = 0; round < 300; round++) {
      const parser = new InputParser();
      parser.push(randomText(random, [...'\x1b\x1b[[O<;19M~ \0日']));
      expect(parser.push('xq').at(-1)).toEqual({ type: 'key', name: 'q' });
    }
  });
});
