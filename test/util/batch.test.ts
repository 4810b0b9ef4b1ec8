import { expect, test } from 'vitest';
import { batch } from '../../src/util/batch.ts';

test('those who ask together share a run, and one who asks during a run gets the next', async () => {
  let late = null;
  const ask = batch(async (keys) => {
    late ??= ask('a');
    return keys.join();
  });
  expect(await Promise.all(['a', 'b', 'a'].map(ask))).toEqual(['a,b', 'a,b', 'a,b']);
  expect(await late).toBe('a');
});
