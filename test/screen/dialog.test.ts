import { expect, test } from 'vitest';
import { findDialog } from '../../src/screen/dialog.ts';

/** The cursor is at the end of the text. */
function screenOf(text, width = 80) {
  const rows = text.split('\n');
  return { rows: rows.map((row) => row.trimEnd()), width, cursor: { x: rows.at(-1).length, y: rows.length - 1 } };
}

test.for([
  [
    'Do you want to continue? [Y/n] ',
    {
      kind: 'confirm',
      options: ['y', 'n'],
      keys: [
        ['y', 'Enter'],
        ['n', 'Enter'],
      ],
    },
  ],
  ['Do you want to continue? [Y/n] y', { text: 'Do you want to continue? [Y/n]' }],
  ['Are you sure (yes/no/[fingerprint])? ', { options: ['yes', 'no'] }],
  ['(1/2) Stage this hunk [y,n,q,j,J,?]? ', { options: ['y', 'n', 'q', 'j', 'J'] }],
  ['Ok to proceed? (y) ', { options: ['y', 'n'] }],
  ['Deploy now? [y/N]\n', { kind: 'confirm' }],
  ['[sudo] password for dev: ', { kind: 'password' }],
  [
    "Enter passphrase for key '/home/dev/.ssh/id': ****",
    { kind: 'password', text: "Enter passphrase for key '/home/dev/.ssh/id':" },
  ],
  ["rm: remove regular file 'a'? ", { kind: 'input' }],
  ['Pick one\n1) a  3) c\n2) b  4) d\n#? ', { kind: 'menu', text: 'Pick one', options: ['a', 'b', 'c', 'd'] }],
  [
    '│ Run it?  │\n│   1. Yes │\n│ ❯ 2. No  │\n╰──────────╯\n',
    { text: 'Run it?', selected: 1, keys: [['Up', 'Enter'], ['Enter']] },
  ],
])('finds %j', ([text, expected]) => {
  expect(findDialog(screenOf(text))).toMatchObject(expected);
});

test('finds a question that has wrapped', () => {
  expect(findDialog(screenOf('Remove all of it? [y\n/N] ', 20))).toMatchObject({ text: 'Remove all of it? [y/N]' });
});

test('a full row above a question is no part of it, unless it wraps', () => {
  const screen = { ...screenOf('box % ask       [0]\nPour it? [y/N] ', 20), wraps: [false, false] };
  expect(findDialog(screen)).toMatchObject({ text: 'Pour it? [y/N]' });
});

test.for([
  'Continue? [y/N] y\n',
  'Continue? [y/N] y\nworking',
  'Password changed.\n',
  'Steps:\n1. build\n2. test\n',
  '> 1. a quoted list\n> 2. of two\n',
  '1. a\n3. c\nChoice: ',
  'Downloading: ',
])('finds nothing in %j', (text) => {
  expect(findDialog(screenOf(text))).toBeNull();
});
