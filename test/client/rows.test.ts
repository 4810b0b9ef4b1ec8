import { expect, test } from 'vitest';
import { describeOutcome } from '../../src/client/describe.ts';
import { formatAge, formatBytes, formatClock, formatDuration } from '../../src/client/format.ts';
import { fuzzyFilter } from '../../src/client/fuzzy.ts';
import { filtersFor, findRow, rowsOf, toggleFold } from '../../src/client/rows.ts';

const tools = (...ids) => ids.map((id) => ({ id, kind: 'tool', text: 'Read a.js' }));
const keysOf = (events, options = {}) => rowsOf(events, options).map(({ key }) => key);

test('three tool calls in a row fold, but not one that is still running', () => {
  const running = { id: 'g', kind: 'tool', meta: { running: true } };
  const events = [...tools('a', 'b'), { id: 'c', kind: 'reply' }, ...tools('d', 'e', 'f'), running];
  expect(keysOf(events)).toEqual(['a', 'b', 'c', 'fold:d', 'g']);
});

test('the Commands filter has the shell commands that an agent ran', () => {
  const events = [{ id: 'a', kind: 'command' }, { id: 'b', kind: 'tool', text: '$ npm test' }, ...tools('c')];
  expect(keysOf(events, { filter: 'commands' })).toEqual(['a', 'b']);
});

test('the divider splits a run, and stays when its event is filtered out', () => {
  const events = [...tools('a', 'b', 'c', 'd'), { id: 'e', kind: 'error' }];
  expect(keysOf(events, { firstNewId: 'd' })).toEqual(['fold:a', 'divider', 'd', 'e']);
  expect(keysOf(events, { firstNewId: 'd', filter: 'failures' })).toEqual(['divider', 'e']);
  expect(filtersFor(events)).toEqual(['all', 'tools', 'failures']);
});

test('a fold stays open, and can be found, as it grows at either end', () => {
  const [fold] = rowsOf(tools('b', 'c', 'd'), {});
  const grown = tools('a', 'b', 'c', 'd', 'e');
  const unfolded = toggleFold(new Set(), fold);
  expect(keysOf(grown, { unfolded })).toEqual(['fold:a', 'a', 'b', 'c', 'd', 'e']);
  expect(toggleFold(unfolded, rowsOf(grown, { unfolded })[0]).size).toBe(0);
  expect(['fold:b', 'c', 'z'].map((key) => findRow(rowsOf(grown, {}), key))).toEqual([0, 0, -1]);
});

test('an outcome says only what is known', () => {
  const metas = [undefined, { running: true }, { exit_code: 0, duration_ms: 4250 }, { exit_code: 2 }, { failed: true }];
  expect(metas.map((meta) => describeOutcome({ meta }))).toEqual(['', 'running', '4.2s', 'exit 2', 'failed']);
});

test('times and sizes are short, and never round up into the next unit', () => {
  expect([999, 59_999, 61_000, 3_660_000].map(formatDuration)).toEqual(['999ms', '59s', '1m 1s', '1h 1m']);
  expect([0, 1500, 999_600, 12_400_000].map(formatBytes)).toEqual(['0 B', '1.5 KB', '1 MB', '12 MB']);
  expect([-5000, 59_000, 7_200_000].map((age) => formatAge(0, age))).toEqual(['0s', '59s', '2h']);
  const at = (day, hour) => new Date(2026, 2, day, hour, 5).getTime();
  expect([at(2, 9), at(1, 23)].map((ts) => formatClock(ts, at(2, 12)))).toEqual(['09:05', 'Mar 1 23:05']);
});

test('the fuzzy filter finds loose matches, and all of them', () => {
  const names = [...Array(50).fill('api-server'), 'database'];
  expect(fuzzyFilter(names, 'apisv', String)).toHaveLength(50);
  expect(fuzzyFilter(names, ' ', String)).toEqual(names);
});

const shownOf = (events, filter) =>
  rowsOf(
    events.map(([kind, text, meta], index) => ({ id: `e${index}`, kind, text, meta })),
    { filter },
  ).map(({ event }) => [event.text, event.meta?.preview, describeOutcome(event)].filter(Boolean));

test('a failure is shown once, and in the preview only where its own row is filtered out', () => {
  const events = [
    ['command', 'make', { guess: 'failed', preview: 'cc a.c\n  a.c:1: error: no\nmake: *** [al…' }],
    ['error', 'a.c:1: error: no\nmake: *** [all] Error 1'],
    ['command', 'cat log', { exit_code: 0, guess: 'failed', preview: 'a.c:1: error: no' }],
  ];
  expect(shownOf(events)).toEqual([
    ['make', 'cc a.c', 'probably failed'],
    [events[1][1]],
    ['cat log', 'a.c:1: error: no'],
  ]);
  expect(shownOf(events, 'commands')[0][1]).toBe(events[0][2].preview);
});

test('an answer is shown once, whether the notice of it comes before or after', () => {
  const asked = ['question', 'Run it?'];
  const answer = ['answer', 'Yes'];
  const chose = ['notice', 'Chose "Yes"', { reason: 'input' }];
  const sent = [['Run it?'], ['Yes', 'sent through panelog']];
  expect(shownOf([asked, answer, chose, asked, chose, answer])).toEqual([...sent, ...sent]);
  expect(shownOf([asked, answer, asked, chose, answer])).toEqual([['Run it?'], ['Yes'], ...sent]);
  expect(shownOf([asked, ['answer', 'No'], chose])).toEqual([['Run it?'], ['No'], ['Chose "Yes"']]);
});

test('the line of a question and its answer is not shown again as output', () => {
  const told = [
    ['question', 'Sure? [y/N]'],
    ['answer', 'y'],
  ];
  const shownAfter = (text) => shownOf([...told, ['output', text]]).slice(told.length);
  expect(shownAfter('Sure? [y/N] y')).toEqual([]);
  expect(shownAfter('Sure? [y/N] y\nremoved')).toEqual([['removed']]);
  expect(shownAfter('Sure? [y/N] n')).toEqual([['Sure? [y/N] n']]);
});
