import { expect, test } from 'vitest';
import { PromptLearner } from '../../../src/pane/shell/learn-prompt.ts';
import { outputIn } from '../../../src/screen/shell/entries.ts';
import { Prompts } from '../../../src/screen/shell/prompts.ts';
import { lookedAtShell } from './looks.ts';

/** The prompts that are known once the cursor has been seen, for a moment each, after these texts on successive lines. */
function promptsAfter(...lefts) {
  const prompts = new Prompts();
  prompts.folder = 'app';
  const learner = new PromptLearner(prompts);
  for (const [address, left] of lefts.entries()) {
    const screen = { rows: [left.trimEnd()], styled: [], width: 80, cursor: { x: left.length, y: 0 } };
    const input = { address, left, text: left.trimEnd() };
    learner.note({ input, screen, foreground: { kind: 'shell' }, isUnderCommand: false, isContinuing: false }, address);
  }
  return prompts;
}

test.for([
  [['~/app 🐟 ', '~/app 🐟 '], '~/app 🐟 make', 'make'],
  [['~/app 🐟 '], '~/app 🐟 make', undefined],
  [['⋊> ~/app '], '⋊> ~/app make', 'make'],
  [['search: ', 'search: '], 'search: make', undefined],
])('after a glimpse of %j, the command in %j is %s', ([lefts, line, command]) => {
  expect(promptsAfter(...lefts).split(line, 80)?.command).toBe(command);
});

test('output that runs into a prompt which starts with its directory is output, and a longer name is not', () => {
  expect(promptsAfter('app > ').split('doneapp > ls', 80).leading).toBe('done');
  const moved = promptsAfter('app > ');
  moved.folder = 'webapp';
  expect(moved.split('webapp > ls', 80).leading).toBe('');
});

test('a right-hand prompt that touches the command is no part of it', () => {
  const prompts = promptsAfter('$ ');
  prompts.noteRightPrompt('      0 ~/app');
  expect(prompts.split('$ make install1 ~/app', 21).command).toBe('make install');
});

test("an answer ends where the prompt's header starts", () => {
  const prompts = promptsAfter('❯ ');
  for (const _ of [1, 2]) prompts.header.learn(['~/app on main'], '❯ ', 'app');
  expect(outputIn({ text: 'Go? y~/app on main' }, prompts)).toBe('Go? y');
});

test("zsh's continuation prompt can name what is open before any mark", () => {
  const { look, commands } = lookedAtShell({ prompts: promptsAfter('$ ') });
  look(['$ for n in 1; do', 'for … echo $n', 'for … done', '1'], { cursorAfter: '$ ' });
  expect(commands()).toEqual([['for n in 1; do\necho $n\ndone', '1']]);
});

test('a last line that bash draws again does not rule out the header', () => {
  const { look, commands } = lookedAtShell({ prompts: promptsAfter('λ ') });
  const header = '== dev ==';
  look([header, 'λ true', header, 'λ true', header, 'λ date', 'noon', header], { cursorAfter: 'λ make inst' });
  look(['λ make inst^C', 'λ make install', 'done', header], { cursorAfter: 'λ ' });
  expect(commands().at(-1)).toEqual(['make install', 'done']);
});

test.for([
  ["fish: Unexpected ')' for unopened parenthesis", []],
  ["fish: No matches for wildcard '*.x'.", ['rm a']],
])('under a line, %j leaves the commands %j', ([complaint, expected]) => {
  const { look, commands, linesOf } = lookedAtShell({ prompts: promptsAfter('$ ') });
  look(['$ rm a', complaint, 'rm a', '   ^'], { cursorAfter: '$ ' });
  expect(commands().map(([text]) => text)).toEqual(expected);
  expect([...linesOf('error'), ...linesOf('command')]).toContain(complaint);
});
