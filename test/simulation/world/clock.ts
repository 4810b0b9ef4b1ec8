import { setImmediate as drainPromises } from 'node:timers/promises';

const EPOCH = Date.parse('2026-03-01T10:00:00Z');

/** Time that passes only when everything waits for it. */
export class VirtualClock {
  #now = 0;
  #epoch = EPOCH;
  /** The next is last. Timers that are due together fire in the order in which they were set. */
  #timers = [];

  now() {
    return this.#now;
  }

  date() {
    return this.#epoch + Math.round(this.#now);
  }

  /** Sets the system's clock forward or back. */
  jump(ms) {
    this.#epoch += ms;
  }

  after(ms, run) {
    const timer = { at: this.#now + ms, run };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => {
      timer.run = null;
    };
  }

  sleep(ms) {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** Lets time pass until the work is done. */
  async run(work, limitMs = 600_000) {
    let isDone = false;
    const finish = () => {
      isDone = true;
    };
    work.then(finish, finish);
    await drainPromises();
    while (!isDone) {
      const timer = this.#timers.pop();
      if (!timer || timer.at > limitMs) throw new Error('Something waits for ever.');
      if (!timer.run) continue;
      this.#now = timer.at;
      timer.run();
      await drainPromises();
    }
    return work;
  }
}
