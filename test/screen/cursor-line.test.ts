import { expect, test } from 'vitest';
import { followsQuestion, standsAtCursor, typedAfterQuestion, typedAtPrompt } from '../../src/screen/cursor-line.ts';
import { Prompts } from '../../src/screen/shell/prompts.ts';
import { screenOf } from './agent/draw.ts';

const on = (text) => screenOf(text.split('\n'), { width: 30 });

test.each([
  ['Drop it? [y/N] ▮', 'Drop it? [y/N]', ''],
  ['Drop it? [y/N] y▮', 'Drop it? [y/N]', 'y'],
  ['Drop it? [y/N] ▮yes', 'Drop it? [y/N]', 'yes'],
  ['Drop all of the old tables now\n? [y/N] n▮', 'Drop all of the old tables now? [y/N]', 'n'],
  ['Drop it? [y/N]\n▮', 'Drop it? [y/N]', ''],
  ['1) apple\n2) pear\n#? 2▮', 'Pick one', '2'],
  ['Host: a:b▮', 'Host:', 'a:b'],
])('after the question in %j stands %3$j', (screen, question, typed) => {
  expect(typedAfterQuestion(on(screen), question)).toBe(typed);
});

test.each([
  ['me@box:~$ ▮', 'shell', ''],
  ['me@box:~$ rm -r ▮', 'shell', 'rm -r'],
  ['me@box:~$ rm ▮-r old', 'shell', 'rm -r old'],
  ['me@box:~$ ▮rm -r old', 'shell', 'rm -r old'],
  ['me@box:~$ ▮            12:30', 'shell', ''],
  ['me@box:~$ git▮\x1b[90m status', 'shell', 'git'],
  ['me@box:~$ echo aaaaaaaaaaaaaaa\nbbb▮', 'shell', 'echo aaaaaaaaaaaaaaabbb'],
  ['me@box:~$ echo one\necho two▮', 'shell', 'echo one\necho two'],
  ['me@box:~$ cat <<E\n> ▮', 'shell', ''],
  ['me@box:~$ make\nBuilding▮', null, ''],
  ['me@box:~$ make\n> step one▮', null, ''],
  ['me@box:~$ python3\n>>> 6 * ▮', 'other', '6 *'],
])('at the prompt in %j stands %3$j', (screen, editor, typed) => {
  expect(typedAtPrompt(on(screen), new Prompts(), editor)).toBe(typed);
});

test.each([
  ['Go? [y/N] y▮', true],
  ['Go? [y/N] ▮', false],
  ['Go? [y/N] y\n▮', false],
  ['Go? [y/N] y\nGo? [y/N] ▮', false],
  ['Go? [y/N] y\nPress any key▮', false],
])('whether "y" is still at the cursor in %j', (screen, expected) => {
  expect(standsAtCursor(on('Go? [y/N] ▮'), on(screen), 'y')).toBe(expected);
});

test('text after the same words, asked again, is not after the question that was seen', () => {
  const before = on('rm a\nGo? [y/N] ▮');
  expect(followsQuestion(before, on('rm a\nGo? [y/N] y▮'), 'y')).toBe(true);
  expect(followsQuestion(before, on('rm a\nGo? [y/N] n\nrm b\nGo? [y/N] y▮'), 'y')).toBe(false);
});
