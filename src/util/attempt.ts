/** Another program's files and records can be in any state. What cannot be read is left out. */
export function attempt<Result>(action: () => Result): Result | null {
  try {
    return action();
  } catch {
    return null;
  }
}
