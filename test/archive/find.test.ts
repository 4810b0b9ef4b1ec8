import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SERVER, temporaryArchive } from '../support/archive.ts';
import { seededRandom } from '../support/random.ts';

const HOUR = 3_600_000;

test('a page has the newest events, oldest first, with where they happened', async () => {
  const { add, find } = temporaryArchive();
  const meta = { exit_code: 2, duration_ms: 40 };
  const [, , ref] = await add([{ text: 'one' }, { text: 'two' }, { text: 'three', meta, origin: { agent: 'codex' } }]);
  const { events, earlier } = await find({ limit: 2 });
  expect(events.map(({ text }) => text)).toEqual(['two', 'three']);
  expect(events[1]).toMatchObject({ ref, meta, failed: true, cwd: '/work', pane_id: '%1', agent: 'codex' });
  expect(await find({ before: earlier })).toMatchObject({ events: [{ text: 'one' }], earlier: null });
});

test.each([
  ['ошибка', 'ОШИБКА: нет файла', 'ОШИБКА'],
  ['STRASSE', 'in der Hauptstraße 5', 'straße'],
  ['οδος', 'ΟΔΟΣ ΑΒ', 'ΟΔΟΣ'],
  ['istanbul', 'to İSTANBUL now', 'İSTANBUL'],
  ['café', 'un CAFE\u0301 noir', 'CAFE\u0301'],
  ['失败', '构建失败', '失败'],
  ['败', '构建失败', '败'],
  ['🎉', 'done 🎉', '🎉'],
  ['"a" OR b*', 'say "A" or B* twice', '"A" or B*'],
  ["%_'", "100%_'s", "%_'"],
])('finds %s, literally and in any letter case', async (q, line, matched) => {
  const { add, find } = temporaryArchive();
  const others = Array.from({ length: 300 }, () => ({ text: 'other', body: 'a or b, 100 of them' }));
  await add([{ text: 'make', body: `first\n${line}` }, ...others]);
  const { events } = await find({ q });
  expect(events).toMatchObject([{ text: 'make', found: { text: line, line: 1, before: ['first'] } }]);
  expect(line.slice(...events[0].found.match)).toBe(matched);
});

test('pages of any filter and text agree with a plain scan, in both directions', async () => {
  const { add, find } = temporaryArchive();
  const random = seededRandom(1);
  const now = Date.now();
  const events = Array.from({ length: 1500 }, (_, index) => ({
    text: `job ${index}`,
    body: `common ${random.pick(['red', 'green', 'der ed', 'zq'])}`,
    // Some are written long after they happened, as a transcript's are.
    ts: now - (random.chance(0.1) ? random.int(0, 99) : Math.floor((1500 - index) / 15)) * HOUR - 60_000,
    kind: random.pick(['command', 'command', 'reply']),
    cwd: random.pick(['/a', '/a/b', '/ab']),
    meta: { exit_code: random.pick([0, 0, 1]), running: random.chance(0.02) },
  }));
  await add(events);

  const filters = [
    [{}, () => true],
    [{ kind: 'reply' }, ({ kind }) => kind === 'reply'],
    [{ cwd: '/a', failed: true }, ({ cwd, meta }) => cwd !== '/ab' && meta.exit_code === 1],
    [{ since: '70h', until: '20h' }, ({ ts }) => ts > now - 70 * HOUR && ts < now - 20 * HOUR],
  ];
  for (const [filter, passes] of filters) {
    for (const q of ['', 'common', 'red', 'zq', 'job 14']) {
      const expected = events.filter((event) => passes(event) && `${event.text}\n${event.body}`.includes(q));
      const texts = expected.toSorted((left, right) => left.ts - right.ts).map(({ text }) => text);
      const pages = [await find({ ...filter, q, limit: 400 })];
      while (pages[0].earlier) pages.unshift(await find({ ...filter, q, limit: 400, before: pages[0].earlier }));
      expect(pages.flatMap((page) => page.events.map(({ text }) => text))).toEqual(texts);
      if (pages.length === 1) continue;
      const next = await find({ ...filter, q, limit: 400, after: pages[0].later });
      expect(next.events).toEqual(pages[1].events);
    }
  }
});

test('a folder is found by any of its names', async () => {
  const { add, texts, archive, stateFolder } = temporaryArchive();
  const [real, link] = [join(stateFolder, 'real'), join(stateFolder, 'link')];
  mkdirSync(join(real, '.git'), { recursive: true });
  symlinkSync(real, link);
  await add([
    { text: 'by link', cwd: join(link, 'gone') },
    { text: 'by name', cwd: real },
    { text: 'beside', cwd: `${real}ly` },
  ]);
  for (const cwd of [real, link, `${link}/`]) expect(await texts({ cwd })).toEqual(['by link', 'by name']);
  expect(await texts({ cwd: '/' })).toHaveLength(3);
  const { projects } = await archive.ask('projects');
  expect(projects.map(({ cwd }) => cwd.split('/').at(-1)).sort()).toEqual(['real', 'really']);
});

test("a pane id means one server's pane", async () => {
  const { add, texts } = temporaryArchive();
  await add([{ text: 'old' }]);
  await add([{ text: 'new' }], { server: '200-1800000000' });
  expect(await texts({ pane: { id: '%1', server: SERVER } })).toEqual(['old']);
  expect(await texts({ pane: { id: '%1', server: '300-1900000000' } })).toEqual([]);
  expect(await texts()).toEqual(['old', 'new']);
});

test('a command stands for the parts of its output', async () => {
  const { add, texts } = temporaryArchive();
  const [plain, coded] = await add([
    { text: 'make', body: 'error: no rule', meta: { guess: 'failed' } },
    { text: 'grep error', body: 'error: quoted', meta: { exit_code: 0 } },
    { text: 'sleep 9', meta: { exit_code: 130 } },
  ]);
  await add([
    { kind: 'error', text: 'error: no rule', parent: plain },
    { kind: 'error', text: 'error: quoted', parent: coded },
  ]);
  expect(await texts({ failed: true })).toEqual(['make']);
  expect(await texts({ q: 'no rule' })).toEqual(['make']);
  expect(await texts({ q: 'no rule', kind: 'Errors' })).toEqual(['error: no rule']);
});

test('an event without a time is since a time only if it must be', async () => {
  const { add, texts } = temporaryArchive();
  await add([
    { text: 'any age', ts: null },
    { text: 'while down', ts: null, earliest: Date.now() - HOUR },
  ]);
  expect(await texts({ since: '2h' })).toEqual(['while down']);
  expect(await texts({ since: '30m' })).toEqual([]);
});
