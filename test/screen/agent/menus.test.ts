import { describe, expect, test } from 'vitest';
import { markersOf } from '../../../src/agents/markers.ts';
import { readAgentScreen } from '../../../src/screen/agent/read.ts';
import { screenOf } from './draw.ts';

const RULE = '─'.repeat(78);
const read = (agent, rows) => readAgentScreen(screenOf(rows), markersOf(agent));
const boxed = (indent, corners, rows) => [
  `${indent}${corners[0]}${'─'.repeat(70)}${corners[1]}`,
  ...rows.map((row) => `${indent}│ ${row.padEnd(69)}│`),
  `${indent}${corners[2]}${'─'.repeat(70)}${corners[3]}`,
];

describe('a menu before the agent starts is a question that takes no text', () => {
  test.each([
    [
      'codex',
      ['  Folder access', '  /srv/tea', '', '  Trust this folder? Codex can run files here.', ''],
      ['› 1. Trust and continue', '  2. Go back', '', '  enter continue · esc back'],
      { text: /^Trust this folder\?/, options: ['Trust and continue', 'Go back'] },
    ],
    [
      'codex',
      ['', '  Update available · 0.177.3 → 0.180.0', ''],
      ['  1. Update now', '› 2. Skip', '  3. Skip until next version', '', '  enter continue · esc skip'],
      { text: /^Update available/, options: ['Update now', 'Skip', 'Skip until next version'], selected: 1 },
    ],
    [
      'codex',
      ['  Choose how you want to use Codex.', '', '> 1. Sign in with ChatGPT', '     With a plan', ''],
      ['  2. Sign in another way', '     With a key', '', '  Press enter to continue'],
      { text: /^Choose how/, descriptions: ['With a plan', 'With a key'] },
    ],
    [
      'claude',
      [RULE, '  Detected a custom API key', '', '  Do you want to use this API key?', ''],
      ['    Yes', '  ❯ No (recommended)', '', '  enter to confirm · esc to cancel'],
      { text: /^Do you want to use/, options: ['Yes', 'No (recommended)'], selected: 1 },
    ],
    [
      'claude',
      [RULE, ' Trust this folder?', '', ' Files here can run code.', ''],
      [' ❯ No, exit', '   Yes, I trust this folder', '', ' enter to confirm · esc to cancel'],
      { text: /^Trust this folder\?/, options: ['No, exit', 'Yes, I trust this folder'] },
    ],
    [
      'gemini',
      ['ℹ Skipping project agents.', ''],
      boxed(' ', '╭╮╰╯', ['Do you trust the files in this folder?', '', '● 1. Trust folder', "  2. Don't trust"]),
      { text: /^Do you trust the files in this folder\?$/, options: ['Trust folder', "Don't trust"] },
    ],
    [
      'qwen',
      [],
      boxed('  ', '┌┐└┘', [
        'Connect a Provider',
        '',
        '› Studio',
        '  With a plan',
        '',
        '  Custom',
        '  Your own',
        '',
        'Terms',
      ]),
      { text: /^Connect a Provider$/, options: ['Studio', 'Custom'], descriptions: ['With a plan', 'Your own'] },
    ],
    [
      'kimi',
      [` ${RULE}`, '  Trust this folder?', '  ↑↓ navigate · Enter select · Esc exit', '', '  /srv/tea', ''],
      ['     Trust this folder', '     Remembered.', '', "   ❯ Don't trust", '     Exit.', '', ` ${RULE}`],
      { text: /^Trust this folder\?\n\/srv\/tea$/, options: ['Trust this folder', "Don't trust"], selected: 1 },
    ],
    [
      'kimi',
      [` ${RULE}`, '  Select a platform', '  ↑↓ navigate · Enter select · Esc cancel', ''],
      ['   ❯ Kimi Code', '     Kimi Platform', '', ` ${RULE}`],
      { text: /^Select a platform$/, options: ['Kimi Code', 'Kimi Platform'] },
    ],
  ])('%s, %#', (agent, heading, options, { text, ...expected }) => {
    const { dialog, input } = read(agent, [...heading, ...options]);
    expect(dialog).toMatchObject({ text: expect.stringMatching(text), words: null, isCut: false, ...expected });
    expect(input).toBeNull();
  });
});

test.each([
  ['❯ 1. Yes', '  2. No', 'tab to amend · esc to cancel', null],
  ['  1. Yes', '❯ 2. No, and tell Claude what to do differently', 'esc to cancel', ''],
  ['  1. Yes', '❯ 2. No, use git clean', 'esc to cancel', 'use git clean'],
])('the field in which Claude Code is told why not: %s, %s', (yes, no, hint, typed) => {
  const rows = [RULE, ' rm -r build', '', ' Do you want to proceed?', ` ${yes}`, ` ${no}`, '', ` ${hint}`];
  expect(read('claude', rows).dialog.words).toEqual({ index: 1, isRefusal: true, field: { opens: 'Tab', typed } });
});

test.each([
  ['Allow edit?', '/srv/tea/pot.ts', 'pot.ts'],
  ['Allow bash?', './edit.sh', undefined],
])('pi names the file of an edit, whose diff is to come from the transcript: %s', (asked, about, file) => {
  const rows = [RULE, '', ` ${asked}`, '', ` ${about}`, '', ' → Yes', '   No', '', ' ↑↓ navigate  enter select', RULE];
  expect(read('pi', rows).dialog.unshownFile).toBe(file);
});

test('Copilot CLI is told no without words by Escape, since its empty field ignores Enter', () => {
  const options = ['   1. Yes', ' ❯ 2. No, and tell Copilot what to do differently (Esc to stop)'];
  const inside = [' Do you want to run this command?', '', ...options, '', ' ↑/↓ to navigate · enter to select'];
  const rows = [`╭${'─'.repeat(70)}╮`, ...inside.map((row) => `│${row.padEnd(70)}│`), `╰${'─'.repeat(70)}╯`];
  expect(read('copilot', rows).dialog.words).toMatchObject({ index: 1, field: { typed: '', wordless: 'Escape' } });
});

test.each([
  ['its top is out of sight', [' echo 45', ''], []],
  ['it hides changes', [RULE, ' 1 - row 1', ' … 110 more changes hidden (ctrl+e to preview)', ''], []],
  ['it says so', [RULE, ' echo 45', ''], [' ↑ 30 more lines']],
])('a dialog is cut when %s', (_, above, below) => {
  const rows = [...above, ' Do you want to proceed?', ' ❯ 1. Yes', '   2. No', ...below, ' esc to cancel'];
  expect(read('claude', rows).dialog.isCut).toBe(true);
});

test.each([
  ['❯ Drop the old tables▮', 'Drop the old tables'],
  ['❯ ▮Drop the old tables', 'Drop the old tables'],
  ['❯ \x1b[38;5;245mDrop the old tables▮\x1b[m', 'Drop the old tables'],
  ['❯ ▮\x1b[2mrun the tests\x1b[m', ''],
  ['❯ ▮\x1b[7mr\x1b[0;38;2;108;112;134mun the tests\x1b[m', ''],
  ['❯ ▮Try "fix the kettle"', ''],
])('the input box %j holds %j', (row, draft) => {
  expect(read('claude', ['', RULE, row, RULE, '  ? for shortcuts']).input.draft).toBe(draft);
});
