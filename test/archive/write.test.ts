import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_BODY_BYTES } from '../../src/archive/bodies.ts';
import { temporaryArchive } from '../support/archive.ts';
import { seededRandom } from '../support/random.ts';

const numbered = (from, to) =>
  Array.from({ length: to - from }, (_, index) => `línea ${from + index} ${'x'.repeat(80)}`);
const KEY_LINES = Array.from({ length: 30 }, (_, index) => `MIIEvQ${index}`.padEnd(64, 'AbC9'));
const KEY = ['-----BEGIN PRIVATE KEY-----', ...KEY_LINES, '-----END PRIVATE KEY-----'];

/** Writes a command's output in batches of lines, as a pane gives it. */
async function run({ add }, batches, afterEach = async () => {}) {
  let ref = '';
  for (const [index, lines] of batches.entries()) {
    const output = { isFirst: index === 0, settled: lines.map((line) => `${line}\n`).join(''), open: 'drawn over' };
    [ref] = await add([{ id: 'run', text: 'build', meta: { running: true }, output }]);
    await afterEach(ref);
  }
  await add([{ id: 'run', text: 'build', output: { isFirst: false, settled: '', open: 'end' } }]);
  return ref;
}

test('a revision takes the place of an event, and keeps its body and where it began', async () => {
  const { add, find, bodyOf } = temporaryArchive();
  const [ref] = await add([{ id: 'a', text: 'make', body: 'first draft' }]);
  await add([{ id: 'a', text: 'make', body: 'second' }]);
  await add([{ id: 'a', text: 'make', meta: { exit_code: 1 }, origin: { window_name: 'renamed' } }]);
  expect((await find({ q: 'second' })).events).toMatchObject([{ ref, failed: true, window_name: 'api' }]);
  expect((await find({ q: 'first draft' })).events).toEqual([]);
  expect(await bodyOf(ref)).toBe('second');
});

test('output that comes bit by bit is whole, and can be found while it runs', async () => {
  const kept = temporaryArchive();
  const batches = [0, 1, 2, 3, 4].map((index) => numbered(index * 300, index * 300 + 300));
  const ref = await run(kept, batches, async () => expect(await kept.texts({ q: 'LÍNEA 7 ' })).toEqual(['build']));
  expect(await kept.bodyOf(ref)).toBe([...numbered(0, 1500), 'end'].join('\n'));
  expect(await kept.texts({ q: 'línea 700 ' })).toEqual(['build']);
});

test.each([1, 12])('a body over the limit, in %i batches, keeps both ends and counts the rest', async (count) => {
  const kept = temporaryArchive();
  const size = 36_000 / count;
  const batches = Array.from({ length: count }, (_, index) => numbered(index * size, (index + 1) * size));
  const body = await kept.bodyOf(await run(kept, batches));
  const [, head, leftOut, tail] = /^(.*)\n… (\d+) lines left out …\n(.*)\nend$/s.exec(body);
  const headLines = head.split('\n').length;
  expect(head === numbered(0, headLines).join('\n')).toBe(true);
  expect(tail === numbered(headLines + Number(leftOut), 36_000).join('\n')).toBe(true);
  expect(Buffer.byteLength(body)).toBeLessThanOrEqual(MAX_BODY_BYTES);
  expect(Buffer.byteLength(body)).toBeGreaterThan(0.99 * MAX_BODY_BYTES);
});

test.each([1, 2, 3])('a key is redacted wherever the output is cut (seed %i)', async (seed) => {
  const kept = temporaryArchive();
  const random = seededRandom(seed);
  const lines = [0, 1, 2, 3].flatMap(() => [...numbered(0, random.int(300, 400)), ...KEY]);
  const batches = [];
  while (lines.length > 0) batches.push(lines.splice(0, random.int(10, 90)));
  const hasNoKey = async (ref) => expect(await kept.bodyOf(ref)).not.toContain('AbC9');
  const ref = await run(kept, batches, hasNoKey);
  await hasNoKey(ref);
  expect((await kept.bodyOf(ref)).match(/\[redacted\]/g)).toHaveLength(4);
  expect(await kept.texts({ q: 'AbC9AbC9' })).toEqual([]);
});

test('the middle of a key is redacted in the events that quote it', async () => {
  const { add, find, bodyOf } = temporaryArchive();
  const middle = KEY_LINES.slice(10, 12).join('\n');
  const output = { isFirst: true, settled: '', open: KEY.slice(0, 15).join('\n') };
  const [parent] = await add([{ text: 'cat key', meta: { running: true, preview: middle }, output }]);
  const [part] = await add([{ kind: 'output', text: middle, body: middle, parent }]);
  expect(JSON.stringify([await find({ kind: 'command,output' }), await bodyOf(part)])).not.toContain('AbC9');
});

test('every file is private', async () => {
  const { add, path } = temporaryArchive();
  await add([{ text: 'ls' }]);
  const modes = readdirSync(dirname(path)).map((name) => statSync(join(dirname(path), name)).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600, 0o600]);
});
