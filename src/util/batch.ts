import { Queue } from './queue.ts';

/**
 * Serves many askers with one run of a costly job, one run at a time. Each gets the result of a run that began after
 * it asked.
 */
export function batch<Key, Result>(job: (keys: Key[]) => Promise<Result>): (key: Key) => Promise<Result> {
  const runs = new Queue();
  let next: { keys: Set<Key>; result: Promise<Result> } | null = null;
  const plan = () => {
    const keys = new Set<Key>();
    const result = runs.run(async () => {
      // Those who are woken by the same event all ask before the next turn of the event loop.
      await new Promise((resolve) => setTimeout(resolve));
      next = null;
      return job([...keys]);
    });
    return { keys, result };
  };
  return (key) => {
    next ??= plan();
    next.keys.add(key);
    return next.result;
  };
}
