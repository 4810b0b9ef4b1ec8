import { setFlagsFromString } from 'node:v8';

/** For the daemon's environment. glibc would keep a heap of freed memory for each thread. */
export const SMALL_MALLOC = { MALLOC_ARENA_MAX: '1' };

/** Left alone, V8 lets the heap grow to four times what is in use. The archive's thread also collects by itself. */
export function keepHeapSmall(): void {
  const fixYoungGeneration = (): void => setFlagsFromString('--semi-space-growth-factor=1');
  for (const flag of ['--optimize-for-size', '--expose-gc']) setFlagsFromString(flag);
  fixYoungGeneration();
  // V8 raises the factor to 2 again whenever it sets up a thread's heap.
  process.on('worker', (worker) => worker.once('online', fixYoungGeneration));
}
