import { closeSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { FileWatch } from '../../src/watch/file-watch.ts';
import { sandbox } from '../support/sandbox.ts';

test.each([
  ['comes later', () => {}],
  ['is replaced', (path) => writeFileSync(`${path}.new`, '') ?? renameSync(`${path}.new`, path)],
  ['is deleted and made again', (path) => rmSync(path) ?? writeFileSync(path, '')],
])('a write to a file that is held open is told, when the file %s', async (name, change) => {
  const path = join(sandbox().home, 'sessions/rollout.jsonl');
  let changes = 0;
  const watch = new FileWatch([path], () => changes++);
  onTestFinished(() => watch.close());
  expect(watch.start()).toBe(false);
  mkdirSync(dirname(path));
  if (name !== 'comes later') writeFileSync(path, '');
  expect(watch.start()).toBe(true);

  change(path);
  const descriptor = openSync(path, 'a');
  onTestFinished(() => closeSync(descriptor));
  await expect.poll(() => changes).toBeGreaterThan(0);
  await nextTurn();
  watch.start();

  const before = changes;
  writeSync(descriptor, '{}\n');
  await expect.poll(() => changes).toBeGreaterThan(before);
});
