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
  /** The path of its executable, where that is cheap to learn. */
  executable(pid: number): Promise<string | null>;
  /** The files that it holds open, where that is cheap to learn. */
  openFiles(pid: number): Promise<string[]>;
}

export interface ForegroundProcess extends ProcessInfo {
  argv: string[];
  /** The processes above it, outermost first, from the group's leader or else from the pane's first process. */
  ancestors: number[];
}

/** The process group that has a terminal. */
export interface ForegroundGroup {
  /** Null when the system does not say. */
  group: number | null;
  /** The leader's descendants come first, and parents before their children. */
  members: ForegroundProcess[];
}
