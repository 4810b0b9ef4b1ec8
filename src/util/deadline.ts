import type { Clock } from './clock.ts';
import { systemClock } from './system-clock.ts';

export const TIMED_OUT = Symbol('timed out');

/** Waits for work, but no longer than `ms`. The work goes on. */
export function within<Result>(
  ms: number,
  work: PromiseLike<Result>,
  clock: Clock = systemClock,
): Promise<Result | typeof TIMED_OUT> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(ms, () => resolve(TIMED_OUT));
    Promise.resolve(work).then(resolve, reject).finally(cancel);
  });
}
