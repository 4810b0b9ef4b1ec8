import { expect, test } from 'vitest';
import { spansOf } from '../../src/text/sgr.ts';
import { seededRandom } from '../support/random.ts';

test.each([
  ['1;31', { bold: true, foreground: 1 }],
  ['97;104', { foreground: 15, background: 12 }],
  ['38;5;208;3', { foreground: 208, italic: true }],
  ['48;2;1;2;255', { background: '#0102ff' }],
  ['38:2::1:2:3', { foreground: '#010203' }],
  ['4:3', { underline: true }],
  ['4;4:0', { underline: false }],
  ['58;2;1;2;3', {}],
  ['31;39;1;;7', { inverse: true }],
])('SGR %s', (parameters, style) => {
  expect(spansOf([`\x1b[${parameters}mx`])).toEqual([[{ text: 'x', style }]]);
});

test('a style carries on into the next row, and a link leaves only its label', () => {
  const [, second] = spansOf(['\x1b[32ma', '\x1b]8;;https://example.com\x1b\\b\x1b]8;;\x1b\\\x1b[mc']);
  expect(second).toEqual([
    { text: 'b', style: { foreground: 2 } },
    { text: 'c', style: {} },
  ]);
});

test('no jumble of escapes leaves a control character or a colour that is not one', () => {
  const random = seededRandom(1);
  const pieces = [
    '\x1b[',
    '\x1b[38;',
    '\x1b[48:',
    '\x1b]8;',
    '\x07',
    ';',
    ':',
    '2',
    '5',
    '999',
    'm',
    'm',
    'x',
    '\u202e',
  ];
  const rows = Array.from({ length: 3000 }, () => Array.from({ length: 12 }, () => random.pick(pieces)).join(''));
  for (const { text, style } of spansOf(rows).flat()) {
    expect(text).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    expect(`${style.foreground ?? 0} ${style.background ?? 0}`).toMatch(/^((\d{1,3}|#[\da-f]{6})\b ?){2}$/);
  }
});
