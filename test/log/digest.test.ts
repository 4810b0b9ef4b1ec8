import { expect, test } from 'vitest';
import { byNeed, digestOf } from '../../src/log/digest.ts';
import { PaneStore } from '../../src/log/pane-store.ts';
import { recordedPane } from '../support/records.ts';

const exit = (exit_code) => ({ meta: { exit_code } });
const edit = (path, added, removed, meta) => ['tool', `Edit ${path}`, { file: { path, added, removed }, meta }];
const textsOf = (milestones) => milestones.map(({ text }) => text);

function paneWith(...events) {
  const pane = recordedPane();
  for (const event of events) pane.log(...event);
  return pane;
}

const MAKE = ['command', 'make'];
const ERROR = ['error', 'error: no rule'];
const PROMPT = ['prompt', 'Fix it'];
const REPLY = ['reply', 'Done'];

test.each([
  ['a bad exit code', 'failed', [[...MAKE, exit(2)]]],
  ['an error, with no exit code to go by', 'failed', [MAKE, ERROR]],
  ['an error from a command that succeeded', 'finished', [[...MAKE, exit(0)], ERROR]],
  ['a failure that a later command put right', 'finished', [MAKE, ERROR, MAKE]],
  ['output that reads like a failure', 'failed', [[...MAKE, { meta: { guess: 'failed' } }]]],
  ['a guess that the exit code overrules', 'finished', [[...MAKE, { meta: { guess: 'failed', exit_code: 0 } }]]],
  ['an error that a closing summary outweighs', 'finished', [[...MAKE, { meta: { guess: 'passed' } }], ERROR]],
  ['the bad end of a program with no shell', 'failed', [['notice', 'The program ended', exit(3)]]],
  ['the good end of one that printed errors', 'finished', [ERROR, ['notice', 'The program ended', exit(0)]]],
  ['Ctrl-C', 'finished', [[...MAKE, exit(130)]]],
  ['a turn with a failed tool call on the way', 'finished', [PROMPT, ['tool', '$ make', exit(1)], REPLY]],
  ['a turn that ends on an error', 'failed', [PROMPT, REPLY, ERROR]],
  ['a failure from before panelog looked', 'idle', [[...ERROR, { historical: true, ts: null }]]],
])('after %s, a pane is %s', (_, need, events) => {
  expect(digestOf(paneWith(...events)).need).toBe(need);
});

test('only what follows the read position counts', () => {
  const pane = paneWith(edit('a.ts', 1, 1), [...MAKE, exit(2)]);
  pane.record.log.markSeen(pane.record.log.seq);
  expect(digestOf(pane)).toMatchObject({ need: 'idle', milestones: [], files: [], failures: [] });

  pane.log('notice', 'Session ended');
  expect(digestOf(pane)).toMatchObject({ need: 'finished', milestones: [{ text: 'Session ended' }], failures: [] });
});

test('history that is dated after the last reading is told, though it is not unread', () => {
  const pane = paneWith(['reply', 'Old', { historical: true, ts: 10 }], ['reply', 'New', { historical: true, ts: 30 }]);
  expect(digestOf(pane).milestones).toEqual([]);
  expect(digestOf({ ...pane, seenAt: 20 })).toMatchObject({ unread: 0, milestones: [{ text: 'New' }] });
});

test('twelve milestones keep the request, the failure and the result of a long turn, in order', () => {
  const busywork = Array.from({ length: 40 }, (_, index) => [
    ['reply', `Now part ${index}`],
    ['tool', `Read part${index}.ts`],
    edit(`part${index}.ts`, 1, 0),
  ]);
  const result = ['reply', 'All forty parts are converted, and the tests pass.\n\nDetails follow.'];
  const { milestones, files } = digestOf(paneWith(PROMPT, ['tool', '$ make', exit(1)], ...busywork.flat(), result));

  expect(textsOf(milestones)).toEqual([
    'Fix it',
    '$ make (exit 1)',
    ...Array.from({ length: 9 }, (_, index) => `Edit part${31 + index}.ts`),
    'All forty parts are converted, and the tests pass.',
  ]);
  expect(files).toHaveLength(40);
});

test('edits add up by file, unless they failed or are still pending', () => {
  const pending = edit('b.ts', 9, 9, { running: true });
  const pane = paneWith(edit('a.ts', 2, 1), edit('a.ts', 3, 0), edit('a.ts', 9, 9, { failed: true }), pending);
  expect(digestOf(pane).files).toEqual([{ path: 'a.ts', added: 5, removed: 1 }]);
});

test('a failure that repeats is told once, and a server by its last line', () => {
  const pane = paneWith(MAKE, ERROR, ['output', 'retrying'], ERROR, ['output', 'GET /a\nGET /b']);
  expect(textsOf(digestOf(pane).failures)).toEqual(['error: no rule']);
  expect(textsOf(digestOf(pane).milestones)).toEqual(['make', 'error: no rule', 'GET /b']);
});

test('a question is a milestone once it is no longer the open one', () => {
  const pane = paneWith(MAKE);
  pane.ask('Go on?');
  expect(textsOf(digestOf(pane).milestones)).toEqual(['make']);
  pane.become('running');
  expect(textsOf(digestOf(pane).milestones)).toEqual(['make', 'Go on?']);
});

test('panes sort by need, and the longest wait comes first', () => {
  const store = new PaneStore();
  const panes = [1, 2, 3, 4, 5, 6, 7].map((number) => recordedPane(store, `%${number}`));
  const [closed, , working, finished, failed, asked, askedEarlier] = panes;
  closed.record.close(0);
  working.become('running');
  finished.log(...MAKE);
  failed.log(...ERROR);
  for (const pane of [asked, askedEarlier]) pane.ask('Go on?');
  askedEarlier.record.setClocks({ stateSince: 1 });

  const sorted = panes.map((pane) => digestOf(pane)).sort(byNeed);
  expect(sorted.map(({ pane_id }) => pane_id)).toEqual(['%7', '%6', '%5', '%4', '%3', '%2', '%1']);
});

test('a guess is told as a guess, and the errors of a command that passed are no failures', () => {
  const pane = paneWith(['command', 'npm test', exit(0)], ERROR, [...MAKE, { meta: { guess: 'failed' } }]);
  expect(textsOf(digestOf(pane).failures)).toEqual(['make (probably failed)']);
});

test('a program that has crashed but not exited has failed until that is read', () => {
  const pane = paneWith(['command', 'nodemon', { meta: { running: true } }]);
  pane.crash('app crashed');
  expect(digestOf(pane).need).toBe('failed');
  pane.record.log.markSeen(pane.record.log.seq);
  expect(digestOf(pane).need).toBe('working');
});
