import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { bytesOnDisk } from '../../src/archive/files.ts';
import { SERVER, temporaryArchive } from '../support/archive.ts';

const DAY = 86_400_000;
/** Letters that nothing else has, so that even one of their trigrams would show. The index leaves out a shared start. */
const [COMMAND, OUTPUT, FOLDER] = ['ЖЩЮ', 'ᏔᏯᏰ', 'ᚠᚢᚦ'];
const filler = (count, extra = () => ({})) =>
  Array.from({ length: count }, (_, index) => ({
    text: `job ${index}`,
    body: randomBytes(600).toString('hex'),
    ...extra(index),
  }));

describe.each([
  ['one event', (ref) => ({ type: 'event', ref }), 40],
  ['what is older than a time', () => ({ type: 'before', time: Date.now() - DAY }), 40],
  ['a pane', () => ({ type: 'pane', server: SERVER, paneId: '%2' }), 40],
  ['everything', () => ({ type: 'all' }), 0],
])('forgetting %s', (_, scopeOf, left) => {
  test('leaves no byte of it', async () => {
    const { add, archive, bytes, texts } = temporaryArchive();
    const event = { id: 'a', text: `echo ${COMMAND}`, cwd: `/${FOLDER}`, ts: Date.now() - 2 * DAY };
    await add(filler(20));
    await add([{ ...event, body: `an earlier draft of ${OUTPUT}` }], { paneId: '%2' });
    const [ref] = await add([{ ...event, body: OUTPUT }], { paneId: '%2' });
    await add([{ kind: 'error', text: OUTPUT, parent: ref }], { paneId: '%2' });
    await add(filler(20));
    const traces = () => [COMMAND, OUTPUT, FOLDER].filter((text) => bytes().includes(text.slice(1)));
    expect(traces()).toHaveLength(3);

    await archive.forget(scopeOf(ref));
    expect(traces()).toEqual([]);
    expect(await texts({ q: 'job' })).toHaveLength(left);
  });
});

test('what was forgotten is not written again', async () => {
  const { add, archive, texts } = temporaryArchive();
  const events = [
    { id: 'a', text: 'by ref' },
    { id: 'b', text: 'by age', ts: Date.now() - 2 * DAY },
    { id: 'c', text: 'of unknown age', ts: null },
    { id: 'd', text: 'kept' },
  ];
  const [ref] = await add(events);
  expect(await archive.forget({ type: 'event', ref })).toBe(1);
  expect(await archive.forget({ type: 'before', time: Date.now() - DAY })).toBe(2);
  await add([...events, { kind: 'output', text: 'more of it', parent: ref }]);
  expect(await texts()).toEqual(['kept']);
});

test('a time that has yet to come does not stop the archive', async () => {
  const { add, archive, texts } = temporaryArchive();
  await add([{ text: 'before' }]);
  await archive.forget({ type: 'before', time: Date.now() + DAY });
  await add([{ text: 'after' }]);
  expect(await texts()).toEqual(['after']);
});

test.each([
  ['days', { days: 10, bytes: 1e9 }],
  ['size', { days: 90, bytes: 700_000 }],
])('the oldest events go at the limit of %s, and the file shrinks', async (limit, limits) => {
  const { add, archive, path, texts } = temporaryArchive();
  const now = Date.now();
  await add(filler(600, (index) => ({ ts: now - (600 - index) * (DAY / 20) })));
  await archive.ask('enforceLimits', limits, now);
  const kept = await texts({ q: 'job', limit: 1000 });
  expect(kept).toEqual(
    filler(600)
      .slice(-kept.length)
      .map(({ text }) => text),
  );
  if (limit === 'days') expect(kept).toHaveLength(200);
  expect(bytesOnDisk(path)).toBeLessThan(700_000);
  expect(bytesOnDisk(path)).toBeGreaterThan(400_000);
});
