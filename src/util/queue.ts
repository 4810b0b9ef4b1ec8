/** Runs jobs one at a time, in the order given. A job that fails does not hold up the next. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();
  #waiting: Promise<void> | null = null;

  run<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(job);
    this.#last = result.catch(() => {});
    return result;
  }

  /** For a job whose one run serves all who asked before it began, such as a sweep. */
  share(job: () => Promise<void>): Promise<void> {
    this.#waiting ??= this.run(() => {
      this.#waiting = null;
      return job();
    });
    return this.#waiting;
  }
}
