import { expect, test } from 'vitest';
import { lookedAtShell } from './looks.ts';

const ROWS = Array.from({ length: 8 }, (_, index) => `row ${index}`);
const CAUSES = { resize: { mayRepaint: true }, wipe: { gap: 'cleared' }, 'draw-over': { rewoundTo: 100 } };

/** A command that has printed `ROWS` and runs on. */
function runningCommand() {
  const shell = lookedAtShell({ isJobRunning: true });
  shell.look(['$ paint', ...ROWS]);
  shell.look([], { afterMs: 2000 });
  return shell;
}

test.for(Object.keys(CAUSES))('a repaint after a %s is known wherever a capture cuts it', (cause) => {
  for (let cut = 0; cut <= ROWS.length; cut++) {
    const { look, linesOf } = runningCommand();
    look(ROWS.slice(0, cut), CAUSES[cause]);
    look([...ROWS.slice(cut), 'painted']);
    expect(linesOf('output'), `cut at ${cut}`).toEqual([...ROWS, 'painted']);
    expect(linesOf('command'), `cut at ${cut}`).toEqual([...ROWS, 'painted']);
  }
});

test('a repaint that comes a line at a time is known', () => {
  const { look, linesOf } = runningCommand();
  look([], CAUSES.resize);
  for (const row of [...ROWS, 'painted']) look([row]);
  expect(linesOf('output')).toEqual([...ROWS, 'painted']);
});

test.for([
  ['nothing', ({ look }) => look([], { afterMs: 500 }), []],
  ['a new line', ({ look }) => look(['new']), ['new']],
  ['the prompt', ({ look }) => look(['$ next']), []],
  ["the pane's end", ({ reader }) => reader.end(), []],
])('a real repeat just after a resize is kept when %s follows', ([, follow, more]) => {
  const command = runningCommand();
  command.look(['row 7'], CAUSES.resize);
  expect(command.reader.isHoldingOutput).toBe(true);
  follow(command);
  expect(command.linesOf('output')).toEqual([...ROWS, 'row 7', ...more]);
});
