import { setTimeout as delay } from 'node:timers/promises';

/** Waits for work, but no longer than `ms`. The work goes on. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  await Promise.race([work, delay(ms, undefined, { ref: false })]);
}
