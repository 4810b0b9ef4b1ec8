import { expect, test } from 'vitest';
import { Queue } from '../../src/util/queue.ts';

const tick = () => new Promise((resolve) => setImmediate(resolve));

test('jobs never overlap, and a failure reaches only its own caller', async () => {
  const queue = new Queue();
  const steps = [];
  const job = (name) => async () => {
    steps.push(`${name} starts`);
    await tick();
    steps.push(`${name} ends`);
    if (name === 'a') throw new Error('no');
    return name;
  };
  const results = await Promise.allSettled([queue.run(job('a')), queue.run(job('b'))]);
  expect(steps).toEqual(['a starts', 'a ends', 'b starts', 'b ends']);
  expect(results).toMatchObject([{ status: 'rejected' }, { value: 'b' }]);
});

test('a shared job serves those who asked before it began, and runs again for those who asked since', async () => {
  const queue = new Queue();
  const late = [];
  let runs = 0;
  const sweep = async () => {
    if (++runs === 1) late.push(queue.share(sweep), queue.share(sweep));
    await tick();
  };
  await Promise.all([queue.share(sweep), queue.share(sweep)]);
  await Promise.all(late);
  expect(runs).toBe(2);
});
