import { afterAll, beforeAll, expect, test } from 'vitest';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { CLI, panePath, Sandbox, until } from '../support/sandbox.ts';

const box = new Sandbox();
let pane = '';

beforeAll(async () => {
  pane = await box.pane();
  await box.type(pane, 'echo walrus');
  await box.start();
  await until(expectKept);
});
afterAll(() => box.close());

async function expectKept() {
  expect(await box.texts(pane, 'command')).toEqual(['echo walrus']);
}

test.for(['', ' ', ':', ':.'])('the target %j is refused', async (target) => {
  expect(await box.panelog(['forget', target])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('names no pane'),
  });
  await expectKept();
});

test('a request that means less than its route does is refused', async () => {
  const requests = [
    ['api/forget', { pane }, 'takes no "pane"'],
    ['api/forget', { pane_id: pane }, 'takes no "pane_id"'],
    ['api/forget', [pane], 'takes no "0"'],
    ['api/forget', pane, 'Expected Object'],
    ['api/forget?pane=0', {}, 'takes no "pane"'],
    [`${panePath(pane)}/forget`, { event: 'one' }, 'takes no "event"'],
  ];
  for (const [path, body, cause] of requests) {
    const response = await box.post(path, body);
    expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringContaining(cause)]);
  }
  await expectKept();
});

test('at a terminal, forgetting everything says how much and asks first', async () => {
  const desk = await box.pane();
  const answer = async (keys, outcome) => {
    await box.type(desk, `clear; ${shellQuote(process.execPath, CLI)} forget; echo "exit $?"`);
    await box.shows(desk, /screens of \d panes?\n.*B in .*Forget everything\? \[y\/N\]\s*$/s);
    await box.tmux('send-keys', '-t', desk, ...keys);
    await box.shows(desk, outcome);
  };
  for (const keys of [['Enter'], ['C-d'], ['C-c']]) await answer(keys, /Nothing was forgotten.\nexit 1/);
  await expectKept();
  await answer(['Y', 'Enter'], /Forgot every pane.\nexit 0/);
  expect(await box.texts(pane)).toEqual([]);
});
