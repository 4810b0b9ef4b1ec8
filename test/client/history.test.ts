import { expect, onTestFinished, test, vi } from 'vitest';
import { parseFilter } from '../../src/archive/filter.ts';
import { archivedComparison, archivedEvent, describeComparison, paneOf } from '../../src/client/archived.ts';
import { titleOf, wholeText } from '../../src/client/describe.ts';
import { dayOf, describeDay, isDay } from '../../src/client/history-filter.ts';
import { HistoryList } from '../../src/client/history-list.ts';
import { SERVER, temporaryArchive } from '../support/archive.ts';

const NOON = new Date(2026, 2, 2, 12).getTime();

/** A client whose daemon is a real archive. */
function connected() {
  const { archive, add } = temporaryArchive();
  const [forgetListeners, listeners] = [[], []];
  const api = {
    history: vi.fn((query) => archive.ask('find', parseFilter(query))),
    historyEvent: (ref) => archive.ask('open', ref),
    historyDiff: (ref) => archive.ask('diff', ref),
  };
  const listen = (all) => (listener) => all.push(listener) && (() => {});
  const panes = new Map([['%1', { events_seq: 0 }]]);
  const client = { api, panes, liveness: 'live', onForget: listen(forgetListeners), subscribe: listen(listeners) };
  const announce = (paneId) => forgetListeners.map((listener) => listener(paneId));
  const become = (liveness) => Object.assign(client, { liveness }) && listeners.map((listener) => listener());
  const tellOfNews = () => ++panes.get('%1').events_seq && become('live');
  return { archive, add, client, announce, become, tellOfNews };
}

async function settled(model) {
  onTestFinished(() => model.dispose());
  await expect.poll(() => model.isLoading, { interval: 2 }).toBe(false);
  return model;
}

async function textsAfter(list, act) {
  act();
  return (await settled(list)).events.map(({ text }) => text);
}

test('the list goes to the oldest event and back, meets each once, and holds 300 at most', async () => {
  const { add, client } = connected();
  const all = Array.from({ length: 520 }, (_, index) => `run ${index}`);
  await add(all.map((text, index) => ({ text, ts: NOON + Math.floor(index / 7) })));
  const newestFirst = all.toReversed();
  const list = new HistoryList(client);
  await textsAfter(list, () => list.choose());

  const expectWindow = (texts) => {
    const start = newestFirst.indexOf(texts[0]);
    expect(texts).toEqual(newestFirst.slice(start, start + Math.min(texts.length, 300)));
  };
  while (list.hasEarlier) expectWindow(await textsAfter(list, () => list.loadEarlier()));
  expect(list.events.at(-1).text).toBe('run 0');
  const held = list.events.map(({ text }) => text);
  expect(await textsAfter(list, () => list.reload())).toEqual(held);
  while (list.hasLater) expectWindow(await textsAfter(list, () => list.loadLater()));
  expect(list.events[0].text).toBe('run 519');
});

test('filters combine, and typing asks once for the last text', async () => {
  const { add, client } = connected();
  await add([
    { text: 'eve', ts: new Date(2026, 2, 1, 23, 59, 59).getTime() },
    { text: 'make', body: 'No rule', ts: new Date(2026, 2, 2).getTime(), cwd: '/api/src', meta: { exit_code: 2 } },
    { text: 'fix the rule', kind: 'prompt', ts: NOON, cwd: '/api' },
    { text: 'ls', ts: new Date(2026, 2, 2, 23, 59, 59).getTime() },
  ]);
  const list = new HistoryList(client);
  const choose = (...changes) => textsAfter(list, () => changes.map((change) => list.choose(change)));
  expect(await choose({ day: '2026-03-02' })).toEqual(['ls', 'fix the rule', 'make']);
  client.api.history.mockClear();
  expect(await choose({ text: 'l' }, { text: 'RULE' })).toEqual(['fix the rule', 'make']);
  expect(client.api.history).toHaveBeenCalledOnce();
  expect(await choose({ text: '', project: '/api', kind: 'prompt' })).toEqual(['fix the rule']);
  expect(await choose({ kind: '', isFailed: true })).toEqual(['make']);

  client.api.history.mockRejectedValue(new Error('Cannot reach panelog.'));
  expect([await choose({ text: 'other' }), list.error]).toEqual([[], 'Cannot reach panelog.']);
});

test('new events and the ends of running commands come in by themselves, with no sign of loading', async () => {
  const { add, client, become, tellOfNews } = connected();
  const make = { id: '000000100000000000', text: 'make' };
  await add([{ ...make, meta: { running: true } }]);
  const list = new HistoryList(client);
  await textsAfter(list, () => list.choose());
  become('live');
  expect(client.api.history).toHaveBeenCalledTimes(1);

  await add([{ ...make, meta: { exit_code: 2 } }, { text: 'ls' }]);
  tellOfNews();
  expect(list.isLoading).toBe(false);
  await expect.poll(() => list.events).toMatchObject([{ text: 'ls' }, { text: 'make', meta: { exit_code: 2 } }]);
});

test('a command of several lines does not pass for one line, and a question keeps its options', () => {
  expect(titleOf({ kind: 'command', text: 'cd /tmp\nls' })).toBe('cd /tmp ↵ ls');
  const question = { kind: 'question', text: 'Go on?', body: 'Go on?', meta: { options: ['Yes', 'No'] } };
  expect(wholeText(question)).toBe('Go on?\n1. Yes\n2. No');
});

test('forgotten text goes: the named pane’s at once, and any other with the next answer', async () => {
  const { archive, add, client, announce, become } = connected();
  const [named] = await add([{ text: 'named' }]);
  const [old, missed] = await add([{ text: 'old' }, { text: 'missed' }, { text: 'kept' }], { paneId: '%7' });
  const list = new HistoryList(client);
  await textsAfter(list, () => list.choose());
  const opened = await Promise.all([named, old].map((ref) => settled(archivedEvent(client, ref))));

  await archive.forget({ type: 'pane', server: SERVER, paneId: '%1' });
  await archive.forget({ type: 'event', ref: old });
  announce('%1');
  expect([list.events.length, opened[0].value]).toEqual([3, undefined]);
  expect(await textsAfter(list, () => {})).toEqual(['kept', 'missed']);
  expect(await settled(opened[1])).toMatchObject({ value: undefined, error: expect.stringContaining('forgotten') });

  become('offline');
  await archive.forget({ type: 'event', ref: missed });
  expect(await textsAfter(list, () => become('live'))).toEqual(['kept']);
});

test('a comparison has the changes, says when there are none, and goes with either run', async () => {
  const { add, client, announce } = connected();
  await add([{ text: 'make', body: 'a', ts: null, at: 1 }], { paneId: '%2' });
  const refs = await add([
    { text: 'make', body: 'b' },
    { text: 'make', body: 'b' },
  ]);
  const [changed, same] = await Promise.all(
    refs.map((ref) => settled(archivedComparison(client, { ref, pane_id: '%1' }))),
  );
  expect(changed.value.diff).toBe('@@ -1,1 +1,1 @@\n-a\n+b');
  expect(describeComparison(changed.value)).toBe('Changes since the previous run');
  expect(describeComparison(same.value)).toMatch(/^The same output as the previous run \(/);
  announce('%2');
  expect([changed.value, same.value?.diff]).toEqual([undefined, '']);
  await Promise.all([changed, same].map(settled));
});

test('a pane of today is not taken for an older one with its id', () => {
  const panes = new Map([['%1', { log_id: 'new' }]]);
  const found = ['new', 'old', undefined].map((log_id) => paneOf({ pane_id: '%1', log_id }, panes) !== undefined);
  expect(found).toEqual([true, false, true]);
});

test('days are checked and named', () => {
  expect(['2026-03-02', '2026-02-30', '2026-3-2', ''].map(isDay)).toEqual([true, false, false, false]);
  const days = [dayOf(NOON), dayOf(NOON, 1), dayOf(NOON, 2), '2025-12-01'];
  expect(days.map((day) => describeDay(day, NOON))).toEqual(['Today', 'Yesterday', 'Sat Feb 28', 'Mon Dec 1 2025']);
});
