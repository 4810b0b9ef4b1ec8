import { expect, test } from 'vitest';
import { lookedAtShell } from './looks.ts';

const HEADER = 'dev@box ~/app [12:00:00]';

/** Under a two-line prompt, a command that has printed a line and runs on. */
function runningCommand() {
  const shell = lookedAtShell();
  shell.look([HEADER], { cursorAfter: '$ ' });
  shell.look(['$ make', 'built']);
  shell.look([], { afterMs: 2000 });
  return shell;
}

test('the first line of a prompt is not output, though a capture comes before the second', () => {
  const { look, linesOf } = runningCommand();
  look([HEADER]);
  look([]);
  look([], { cursorAfter: '$ ' });
  expect([linesOf('command'), linesOf('output')]).toEqual([['built'], ['built']]);
});

test.for([
  ['nothing', ({ look }) => look([], { afterMs: 500 }), []],
  ['more output', ({ look }) => look(['done']), ['done']],
  ['the prompt', ({ look }) => look([HEADER], { cursorAfter: '$ ' }), []],
  ["the pane's end", ({ reader }) => reader.end(), []],
])('output that looks like that line is kept when %s follows', ([, follow, more]) => {
  const command = runningCommand();
  command.look(['/usr/bin/cc']);
  expect(command.reader.isHoldingOutput).toBe(true);
  follow(command);
  expect(command.linesOf('command')).toEqual(['built', '/usr/bin/cc', ...more]);
});
