import type { AgentProcess, Binding, ConversationRef, Evidence, Transcript } from '../agents/agent.ts';
import type { Archive } from '../archive/operations.ts';
import type { PaneMarks, SavedPane } from '../checkpoint/schemas.ts';
import type { ForegroundGroup } from '../process/table.ts';
import type { AgentName, ShellName } from '../protocol/types.ts';
import type { ShellReport } from '../screen/shell/reports.ts';
import type { Capture } from '../tmux/capture.ts';
import type { PaneFacts } from '../tmux/facts.ts';
import type { Clock } from '../util/clock.ts';
import type { AgentServices } from './agent/services.ts';
import type { TerminalUse } from './shell/asking.ts';

/** All that one pane knows of the outside world. `watch/` has the real one. */
export interface PaneHost {
  clock: Clock;

  /** Some rows of history, less the newest `skip`. With `skip` at 0 the screen comes too. Null once the pane is gone. */
  capture(rows: number, skip: number): Promise<Capture | null>;
  /** Runs deep reads of scrollback for one pane at a time. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>;

  /** The group that has the pane's terminal, with its leader alone. */
  foreground(panePid: number): Promise<ForegroundGroup>;
  /** The modes of the pane's terminal, and whether its programs wait for input. It may start a process. */
  terminal(facts: PaneFacts): Promise<TerminalUse>;
  /** `shown` is the agent that the screen shows. */
  findAgent(panePid: number, shown: AgentName | null): Promise<AgentProcess | null>;
  /** What the shell integration has reported and nobody has taken. */
  peekShellReports(): ShellReport[];
  /** The oldest of them have been used, and must not come again. */
  takeShellReports(count: number): void;
  /** Whether any shell in the pane has loaded it. */
  hasShellReportFile(): boolean;
  /** The line that loads it. */
  shellInitLine(shell: ShellName): string;

  transcripts: TranscriptAccess;
  agents: AgentServices;
  storage: PaneStorage;
  archive?: PaneArchive;

  /** Polls the pane now, and resolves when that poll is over. */
  pollNow(): Promise<void>;
  /** Asks for a full poll soon, though the screen may not have changed. */
  pollSoon(): void;
  onError(error: unknown): void;
}

export interface TranscriptAccess {
  bind(evidence: Evidence): Promise<Binding | null>;
  read(conversation: ConversationRef): Transcript;
  watch(paths: string[], onChange: () => void): TranscriptWatch;
}

export interface TranscriptWatch {
  /** Watches what exists by now, and says whether that is everything. */
  start(): boolean;
  close(): void;
}

export interface PaneStorage {
  /** What the last daemon left, with at least its newest `count` events. */
  loadSaved(count: number): Promise<SavedPane | null>;
  /** The pane has changed, so its checkpoint is out of date. */
  saveSoon(): void;
  marks(): PaneMarks;
  /** Takes effect at once; the promise says whether it was also stored. */
  setMarks(marks: PaneMarks): Promise<void>;
}

export interface PaneArchive extends Pick<Archive, 'ask'> {
  /** No other tmux server has been watched, so a pane that is restored from one shows nothing that was seen before. */
  isFirstServer: boolean;
  /** The pane has changes to be taken. */
  writeSoon(): void;
}
