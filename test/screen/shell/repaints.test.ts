import { expect, test } from 'vitest';
import { Prompts } from '../../../src/screen/shell/prompts.ts';
import { ShellReader } from '../../../src/screen/shell/reader.ts';
import { Collection } from '../../../src/watch/derive.ts';

const ROWS = Array.from({ length: 8 }, (_, index) => `row ${index}`);
const CAUSES = { resize: { mayRepaint: true }, wipe: { gap: 'cleared' }, 'draw-over': { rewoundTo: 100 } };

/** A command that has printed `ROWS` and runs on. Each `look` is one capture. */
function runningCommand() {
  const events = new Collection();
  const reader = new ShellReader(new Prompts(), events);
  let now = 0;
  let address = 0;
  const look = (texts, { afterMs = 10, ...changes } = {}) => {
    now += afterMs;
    address = changes.rewoundTo ?? address;
    const lines = texts.map((text, index) => ({ era: 0, address: address + 100 * index, text }));
    address += 100 * lines.length;
    const progress = { lines, input: null, rewoundTo: null, gap: null, mayRepaint: false, ...changes };
    reader.read(progress, { width: 80, folder: 'app', now, isAllOutput: false, isJobRunning: true });
  };
  const linesOf = (kind) =>
    [...events.drafts.values()]
      .filter((event) => event.kind === kind)
      .flatMap(({ id }) => events.bodies.get(id).text.split('\n'));
  look(['$ paint', ...ROWS]);
  look([], { afterMs: 2000 });
  return { reader, look, linesOf };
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
