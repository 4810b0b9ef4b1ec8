import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PaneStore } from '../../src/log/pane-store.ts';
import { Notifier, SETTLE_MS } from '../../src/notify/notifier.ts';
import { LONG_JOB_MS } from '../../src/notify/pane-news.ts';
import { recordedPane } from '../support/records.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const wait = (ms = SETTLE_MS) => vi.advanceTimersByTimeAsync(ms + 1);

function watched({ inSight = [] } = {}) {
  const store = new PaneStore();
  const pane = recordedPane(store);
  const sent = [];
  const dispatches = [];
  const send = async (dispatch) => {
    dispatches.push(dispatch);
    sent.push(`${dispatch.message.title}: ${dispatch.message.body}`);
  };
  const notifier = new Notifier(store, {
    channels: [{ isInUse: () => true, send }],
    panesInSight: async () => new Set(inSight),
    onError: (error) => sent.push(error),
  });
  notifier.start();
  return { store, pane, sent, dispatches, notifier };
}

async function runJob(pane, { ms = LONG_JOB_MS, meta = {} } = {}) {
  pane.log('command', 'make', { meta });
  pane.become('running');
  await wait(ms);
}

test('a question is told once, however often it is redrawn, and again when it is asked anew', async () => {
  const { pane, sent } = watched();
  for (const _ of [1, 2, 3]) {
    pane.ask('Deploy?');
    await wait();
    pane.become('running');
    await wait(100);
  }
  expect(sent).toEqual(['work:2 api is waiting: Deploy?']);

  await wait();
  pane.ask('Deploy?');
  await wait();
  expect(sent).toHaveLength(2);
});

test('a question whose dialog has shown more since it was logged is told', async () => {
  const { pane, sent } = watched();
  const { id } = pane.log('question', 'Edit it?');
  pane.become('waiting', { question: { id: `${id}-85e9`, text: 'Edit it? +hot', options: [] } });
  await wait();
  expect(sent).toEqual(['work:2 api is waiting: Edit it? +hot']);
});

test('a question that is answered at once is not told', async () => {
  const { pane, sent } = watched();
  pane.ask('Deploy?');
  await wait(200);
  pane.become('idle');
  await wait();
  expect(sent).toEqual([]);
});

test.each([
  ['bootstrap', () => ({ historical: true, ts: null })],
  ['a checkpoint', () => ({ ts: Date.now() - 5000 })],
])('what comes from %s is not told', async (_, origin) => {
  const { pane, sent } = watched();
  pane.log('reply', 'Done', origin());
  pane.become('idle', { tool: 'codex' });
  await wait();
  pane.ask('Deploy?', origin());
  await wait();
  expect(sent).toEqual([]);
});

test('a pane that opens with a question is told, but not again when it is forgotten and read afresh', async () => {
  const { store, sent } = watched();
  const pane = recordedPane(store, '%2');
  pane.ask('Deploy?', { historical: true, ts: null });
  await wait();
  pane.record.log.restore();
  pane.ask('Deploy?', { historical: true, ts: null });
  await wait();
  expect(sent).toHaveLength(1);
});

test.each([
  ['ends', {}, ['work:2 api finished: make']],
  ['fails', { meta: { exit_code: 2 } }, ['work:2 api failed: make (exit 2)']],
  ['seems to fail', { meta: { guess: 'failed' } }, ['work:2 api probably failed: make']],
  ['is short', { ms: LONG_JOB_MS / 2 }, []],
  ['is interrupted', { meta: { exit_code: 130 } }, []],
])('a job that %s', async (_, job, expected) => {
  const { pane, sent } = watched();
  await runJob(pane, job);
  pane.become('idle');
  await wait();
  pane.log('command', 'ls');
  await wait();
  expect(sent).toEqual(expected);
});

test.each([
  [[], ['work:2 api closed: make']],
  [['%9'], []],
])('a job that takes its pane with it is told only when nobody is at a terminal', async (inSight, expected) => {
  const { pane, sent } = watched({ inSight });
  await runJob(pane);
  pane.record.close(Date.now());
  await wait();
  expect(sent).toEqual(expected);
});

test("an agent's turn is told once, with its last reply, even if that comes late", async () => {
  const { pane, sent } = watched();
  pane.log('prompt', 'Fix it');
  pane.become('running', { tool: 'claude' });
  pane.log('reply', 'Looking');
  pane.become('idle');
  await wait(300);
  pane.log('tool', 'Edit a.ts');
  await wait();
  pane.log('reply', 'Fixed with API_TOKEN=hunter2');
  await wait();
  pane.log('notice', 'Session ended');
  await wait();
  expect(sent).toEqual(['work:2 api finished: Fixed with API_TOKEN=[redacted]']);
});

test.each([
  ['an answer', ({ pane }) => pane.become('running')],
  ['another question', ({ pane }) => pane.ask('Really?')],
  ['forgetting', ({ notifier }) => notifier.withdraw('%1')],
  ['forgetting every pane', ({ notifier }) => notifier.withdraw()],
  ['a new log', ({ pane }) => pane.record.log.restore()],
  ['hiding', ({ store, pane }) => store.remove(pane.record)],
  ['closing', ({ pane }) => pane.record.close(Date.now())],
])('a question that is still on its way outlasts a redraw, but not %s', async (_, overtake) => {
  const world = watched();
  world.pane.ask('Deploy?');
  await wait();
  world.pane.ask('Deploy?');
  await wait();
  expect(world.dispatches.map(({ isCurrent }) => isCurrent())).toEqual([true]);
  overtake(world);
  await wait(0);
  expect(world.dispatches[0].isCurrent()).toBe(false);
});

test('newer news overtakes the older, though the pane is idle both times', async () => {
  const { pane, dispatches } = watched();
  for (const _ of [1, 2]) {
    await runJob(pane);
    pane.become('idle');
    await wait();
  }
  expect(dispatches.map(({ isCurrent }) => isCurrent())).toEqual([false, true]);
});

test('a watcher that keeps failing is told once, and again after it was read or had recovered', async () => {
  const { pane, sent } = watched();
  async function rerun(ms) {
    pane.become('running', { headline: 'vitest' });
    await wait(ms);
    pane.crash('1 failed');
    await wait();
    return sent.length;
  }
  expect([await rerun(0), await rerun(100), await rerun(3000)]).toEqual([1, 1, 1]);
  pane.record.log.markSeen(pane.record.log.seq);
  expect([await rerun(100), await rerun(2 * LONG_JOB_MS)]).toEqual([2, 3]);
  expect(sent[0]).toBe('work:2 api failed: vitest: 1 failed');
});

test('a job whose end has been read is not told', async () => {
  const { pane, sent } = watched();
  await runJob(pane, { meta: { exit_code: 2 } });
  pane.become('idle');
  pane.record.log.markSeen(pane.record.log.seq);
  await wait();
  expect(sent).toEqual([]);
});
