/** Like `Promise.all`, but it fails only once all of the work is over. */
export async function allOrFirstFailure<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
