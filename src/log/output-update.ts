/** Some output so far is every `settled` since the first update, and then the last `open`. */
export interface OutputUpdate {
  isFirst: boolean;
  /** Whole lines, each with its newline, that can no longer change. */
  settled: string;
  /** The last lines, which may still be drawn over. */
  open: string;
}

/** One update that says what two in a row do. */
export function joinUpdates(earlier: OutputUpdate | undefined, later: OutputUpdate): OutputUpdate {
  return !earlier || later.isFirst ? later : { ...earlier, settled: earlier.settled + later.settled, open: later.open };
}
