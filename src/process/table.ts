export interface ProcessInfo {
  pid: number;
  group: number;
  /** The process group that has its terminal. */
  foreground: number;
  /** Unix ms. */
  startedAt: number;
  /** Clock ticks from boot to its start, on Linux. */
  startTicks?: string;
  /** The page faults of the children that it has waited for, on Linux. */
  childFaults?: number;
}

export interface ProcessTree {
  info(pid: number): Promise<ProcessInfo | null>;
  children(pid: number): Promise<number[]>;
  argv(pid: number): Promise<string[]>;
}

/** What the system says of its processes now. One that has ended, or is another user's, gives nothing. */
export interface ProcessTable extends ProcessTree {
  /** One reading of the processes that share a terminal with this one, from a table in which each question is costly. */
  onTerminalOf?(pid: number): Promise<ProcessTree>;
  /** Likewise, one reading of all processes. */
  whole?(): Promise<ProcessTree>;
  /** `NAME=value` strings. */
  environment(pid: number): Promise<string[]>;
  /** Its working directory. */
  directory?(pid: number): Promise<string | null>;
  executable(pid: number): Promise<string | null>;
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

/**
 * What the programs that have a terminal do about its input. One that is `reading` is blocked on the terminal alone,
 * and one that is `listening` waits on it among other things.
 */
export type InputWait = 'reading' | 'listening' | 'none' | 'unknown';

export interface TerminalModes {
  /** `icanon`: the program gets whole lines, rather than each key. */
  readsLines: boolean;
  echoes: boolean;
  /** Return and newline both arrive as a newline. The line editors of bash and zsh keep the two apart. */
  mergesReturn: boolean;
}

export interface TerminalState {
  input: InputWait;
  /** Null when they could not be read, or nothing waits for input. */
  modes: TerminalModes | null;
  /** No program has a socket or watches files, as a server or a watcher would. Only Linux says, and only of keys. */
  hasNoOtherInput?: boolean;
}
