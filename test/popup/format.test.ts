import { expect, test } from 'vitest';
import { highlight, layOut } from '../../src/popup/format/body.ts';
import { styledLines, wrapRow } from '../../src/popup/format/screen.ts';
import { lineWidth, span } from '../../src/popup/terminal/line.ts';
import { STYLE } from '../../src/popup/theme.ts';
import { TextField } from '../../src/popup/widgets/text-field.ts';
import { seededRandom } from '../support/random.ts';

const textOf = (line) => line.reduce((text, part) => text + part.text, '').trimEnd();
const styleOf = (lines, text) => lines.flat().find((part) => part.text === text)?.style;

test('Markdown is laid out for the width', async () => {
  const source = [
    '# Plan',
    'Use **bold**, `code` and [a link](https://example.org) <b>too</b>.',
    '1. one\n   - [x] nested\n2. two',
    '| Name | Note |\n|---|---|\n| 日本 | a note that needs two rows here |',
    '```\n\tindented\n```',
  ].join('\n\n');
  const lines = (await layOut(source, 'markdown'))(32);
  expect(lines.map(textOf)).toEqual([
    'Plan',
    '',
    'Use bold, code and a link',
    '(https://example.org)',
    '<b>too</b>.',
    '',
    '1. one',
    '   • [x] nested',
    '2. two',
    '',
    'Name │ Note',
    `─────┼─${'─'.repeat(25)}`,
    '日本 │ a note that needs two',
    '     │ rows here',
    '',
    '│         indented',
  ]);
  expect(styleOf(lines, 'bold')).toBe(STYLE.strong);
});

test('any Markdown lays out, with no control character left', async () => {
  const random = seededRandom(5);
  const pieces = [
    '# ',
    '- ',
    '> ',
    '|',
    '|-|',
    '\n',
    '\n\n',
    '`',
    '```',
    '**',
    '[',
    '](',
    ')',
    '日',
    'a ',
    '\x1b[2J',
    '\u202e',
    '&#27;',
    '\t',
  ];
  for (let round = 0; round < 200; round++) {
    const source = Array.from({ length: 40 }, () => random.pick(pieces)).join('');
    const lines = (await layOut(source, 'markdown'))(random.int(1, 40));
    expect(lines.map(textOf).join('')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  }
});

test('a diff is coloured by line', async () => {
  const lines = (await layOut('@@ -1 +1 @@\n-old\n+new\n same', 'diff'))(40);
  expect(lines.map(([{ style }]) => style)).toEqual([STYLE.accent, STYLE.bad, STYLE.good, '']);
});

test('a match is marked as text, not as a pattern', () => {
  const marked = highlight([span('a.b axb A.B')], 'a.b').filter(({ style }) => style === STYLE.match);
  expect(marked.map(({ text }) => text)).toEqual(['a.b', 'A.B']);
});

test('a screen keeps its colours and nothing else', () => {
  const lines = styledLines(['\x1b[1;31mred\x1b]8;;https://example.org\x1b\\', '\x1b[0;48;2;1;2;3mrgb\x1b[2J\u202e']);
  expect(lines).toEqual([[{ text: 'red', style: '1;31' }], [{ text: 'rgb', style: '48;2;1;2;3' }]]);
});

test('a row wraps for its text but not for its border', () => {
  expect(wrapRow([span('│ text       │')], 8).map(textOf)).toEqual(['│ text']);
  expect(wrapRow([span('│ longer text')], 8).map(textOf)).toEqual(['│ longer', ' text']);
});

test('a text field edits by whole characters, and keeps its cursor in view', () => {
  const field = new TextField();
  field.take({ type: 'paste', text: 'one two 👍🏽\n\x1b[31m' });
  for (const name of ['Left', 'BSpace', 'C-w', '2', 'C-a', 'Delete', 'O']) field.take({ type: 'key', name });
  expect(field.value).toBe('One 2\n');
  expect(textOf(field.render(20, { isSecret: true }))).toBe('••••••');

  field.take({ type: 'paste', text: '長'.repeat(50) });
  const line = field.render(20);
  expect(lineWidth(line.slice(0, line.findIndex(({ style }) => style === STYLE.inverse) + 1))).toBeLessThanOrEqual(20);
});
