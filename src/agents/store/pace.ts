import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

let sliceEnd = 0;

/**
 * Stores are read with synchronous calls, which for small reads cost a fraction of a trip through the thread pool.
 * Loops await this between reads, so that the daemon's other panes get their turn.
 */
export async function pace(): Promise<void> {
  if (performance.now() < sliceEnd) return;
  await setImmediate();
  sliceEnd = performance.now() + SLICE_MS;
}
