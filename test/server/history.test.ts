import { expect, test } from 'vitest';
import { Access } from '../../src/server/access.ts';
import { createApp } from '../../src/server/app.ts';
import { historyRoutes } from '../../src/server/routes/history.ts';
import { systemClock } from '../../src/util/system-clock.ts';
import { Archiver } from '../../src/watch/archiver.ts';
import { SERVER, temporaryArchive } from '../support/archive.ts';

function served() {
  const kept = temporaryArchive();
  const routes = [
    historyRoutes(new Archiver({ archive: kept.archive, server: SERVER, clock: systemClock }), { unwatched: ['%9'] }),
  ];
  const app = createApp({
    access: new Access('token', 'panelog'),
    routes,
    pageFolder: kept.stateFolder,
    onError: () => {},
  });
  const get = async (path) =>
    (await app.request(`/api/${path}`, { headers: { authorization: 'Bearer token' } })).json();
  return { ...kept, get };
}

test('gives a page, a body, and the diff against the last run in the same directory', async () => {
  const { add, get } = served();
  const [first, elsewhere, last] = await add([
    { text: 'make', body: 'a\nb\nc' },
    { text: 'make', body: 'a\nB\nc', cwd: '/other' },
    { text: 'make', body: 'a\nB\nc', meta: { exit_code: 1 } },
  ]);
  expect((await get('history?failed=1&pane=1&q=MAKE')).events).toMatchObject([{ ref: last }]);
  expect(await get(`history/${last.toUpperCase()}`)).toMatchObject({ text: 'make', body: 'a\nB\nc' });
  expect(await get(`history/${last}/diff`)).toMatchObject({
    against: { ref: first },
    diff: `--- ${first}\n+++ ${last}\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n`,
  });
  expect((await get(`history/${last}/diff?against=${elsewhere}`)).diff).toBe('');
  expect((await get(`history/${first}/diff`)).error.code).toBe('no_previous_run');
});

test('two long bodies with nothing in common are one hunk', async () => {
  const { add, get } = served();
  const bodyOf = (word) => Array.from({ length: 1100 }, (_, index) => `${word} ${index}`).join('\n');
  const [, ref] = await add(['old', 'new'].map((word) => ({ text: 'make', body: bodyOf(word) })));
  const lines = (await get(`history/${ref}/diff`)).diff.split('\n');
  expect([lines[2], lines[3], lines.at(-2), lines.length]).toEqual([
    '@@ -1,1100 +1,1100 @@',
    '-old 0',
    '+new 1099',
    2204,
  ]);
});

test.each([
  ['history?since=soon', 'bad_since'],
  ['history?since=1h&until=2h', 'bad_until'],
  ['history?kind=shell', 'bad_kind'],
  ['history?cwd=src', 'bad_cwd'],
  ['history?failed=maybe', 'bad_failed'],
  ['history?limit=0', 'bad_limit'],
  ['history?before=x', 'bad_cursor'],
  ['history/x', 'bad_ref'],
  ['history/0123456789', 'unknown_ref'],
])('%s is refused', async (path, code) => {
  expect((await served().get(path)).error.code).toBe(code);
});

test('a pane that is not watched is not served', async () => {
  const { add, get } = served();
  const [ref] = await add([{ text: 'withheld' }], { paneId: '%9' });
  await add([{ text: 'of an earlier server' }], { paneId: '%9', server: '1-1' });
  expect((await get('history')).events).toMatchObject([{ text: 'of an earlier server' }]);
  expect((await get(`history/${ref}`)).error.code).toBe('unknown_ref');
});
