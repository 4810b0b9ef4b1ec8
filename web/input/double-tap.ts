const DOUBLE_TAP_MS = 400;

let last: { target: string; at: number } | undefined;

/** It goes by the clock, since touch screens do not all count taps in an event's `detail`. */
export function isSecondTap(target: string, { timeStamp }: Event): boolean {
  if (last?.target === target && timeStamp - last.at < DOUBLE_TAP_MS) return true;
  last = { target, at: timeStamp };
  return false;
}

/** The last tap did nothing, so the next is a first one however soon it comes. */
export function forgetTap(): void {
  last = undefined;
}
