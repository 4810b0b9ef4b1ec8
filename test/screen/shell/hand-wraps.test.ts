import { expect, test } from 'vitest';
import { deriveEvents } from '../../../src/pane/shell/derive.ts';
import { Prompts } from '../../../src/screen/shell/prompts.ts';

const PROMPT = 'box% ';
const NAMES = Array.from({ length: 14 }, (_, index) => `file${index}`).join(' ');

/** The commands of a zsh scrollback that was written at one width and is read at another. */
function commandsAfterResize(command, output, [then, now]) {
  const prompts = new Prompts();
  prompts.learn(PROMPT);
  prompts.wrapsByHand = true;
  const rows = (PROMPT + command).match(new RegExp(`.{1,${then}}`, 'g')).map((row) => row.trimEnd());
  const lines = [...rows, output, PROMPT.trim()].map((text, index) => ({ era: 0, address: index * 1000, text }));
  const { drafts } = deriveEvents(lines, prompts, { width: now, folder: 'app' });
  return [...drafts.values()].filter(({ kind }) => kind === 'command').map(({ text }) => text);
}

test('a command whose output repeats it is whole, wherever it was cut', () => {
  for (let then = 60; then < 70; then++) {
    expect(commandsAfterResize(`echo ${NAMES}`, NAMES, [then, 120]), `at ${then}`).toEqual([`echo ${NAMES}`]);
  }
});

test.for([
  ['a split', [81, 40]],
  ['three rows', [38, 120]],
])('%s gives the old width away', ([, widths]) => {
  expect(commandsAfterResize(`touch ${NAMES}`, 'done', widths)).toEqual([`touch ${NAMES}`]);
});

test('a long command that was never cut is not joined to its output', () => {
  expect(commandsAfterResize(`touch ${NAMES}`, 'done', [120, 120])).toEqual([`touch ${NAMES}`]);
});
