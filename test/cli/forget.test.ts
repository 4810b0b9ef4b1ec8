import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { filesIn, storedText } from '../support/files.ts';
import { statePath } from '../support/hook.ts';
import { CLI, panePath, Sandbox, sandbox, until } from '../support/sandbox.ts';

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

test('a pane that never existed is refused, but one that has gone is not', async () => {
  expect(await box.panelog(['forget', '%99'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('There is no pane %99'),
  });
  const closed = await box.pane('cat');
  await box.whenRead(closed);
  await box.tmux('kill-pane', '-t', closed);
  for (const _ of ['kept', 'gone']) expect((await box.post(`${panePath(closed)}/forget`)).status).toBe(200);
  await expectKept();
});

test('with no tmux server, the files of the named pane go and no others, and an unknown pane is refused', async () => {
  const ended = sandbox();
  const others = ['checkpoint/31.json', 'prompts/7-1/31.jsonl'];
  for (const name of ['checkpoint/3.json', 'prompts/7-1/3.jsonl', 'prompts/7-1/3.session.json', ...others]) {
    mkdirSync(dirname(statePath(ended, name)), { recursive: true });
    writeFileSync(statePath(ended, name), name);
  }
  expect(await ended.panelog(['forget', '%99'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('nothing is kept of pane %99'),
  });
  expect((await ended.panelog(['forget', '%3'])).stdout).toBe('Forgot pane %3.');
  expect(filesIn(statePath(ended))).toEqual(others);
});

test('a mark that cannot be stored is a loud failure, and the rest is still erased', async () => {
  const other = await box.pane();
  await box.type(other, 'echo heron');
  await until(() => expect(storedText(box)).toContain('heron'));
  rmSync(statePath(box, 'marks.json'), { force: true });
  mkdirSync(statePath(box, 'marks.json'));
  onTestFinished(() => rmSync(statePath(box, 'marks.json'), { recursive: true }));
  expect(await box.panelog(['forget', other])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/Could not finish forgetting \(EISDIR/),
  });
  expect(storedText(box) + (await box.texts(other))).not.toContain('heron');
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

test('a body of null counts as none, as in the first release', async () => {
  const other = await box.pane();
  await box.type(other, 'echo heron');
  await until(async () => expect(await box.texts(other)).toHaveLength(1));
  expect((await box.post(`${panePath(other)}/forget`, null)).status).toBe(200);
  expect(await box.texts(other)).toEqual([]);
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
