export interface ProcessInfo {
  pid: number;
  group: number;
  /** The process group that has its terminal. */
  foreground: number;
  /** Unix ms. */
  startedAt: number;
  /** Clock ticks from boot to its start, on Linux. */
  startTicks?: string;
}

/** What the system says of its processes. One that has ended, or is another user's, gives nothing. */
export interface ProcessTable {
  info(pid: number): Promise<ProcessInfo | null>;
  children(pid: number): Promise<number[]>;
  argv(pid: number): Promise<string[]>;
  /** `NAME=value` strings. */
  environment(pid: number): Promise<string[]>;
  /** The files that it holds open, where that is cheap to learn. */
  openFiles(pid: number): Promise<string[]>;
}
