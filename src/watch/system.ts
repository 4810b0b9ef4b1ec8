import type { Checkpoints } from '../checkpoint/checkpoint.ts';
import type { Marks } from '../checkpoint/marks.ts';
import type { TranscriptAccess } from '../pane/host.ts';
import type { ForegroundProcess, ProcessTable, TerminalState } from '../process/table.ts';
import type { ServerIdentity } from '../tmux/listing.ts';
import type { TmuxReader } from '../tmux/reader.ts';
import type { Clock } from '../util/clock.ts';
import type { ServerIdleCheck } from './server-idle-check.ts';
import type { ShellReportFile } from './shell-report-file.ts';
import type { TerminalsWatch, TtyWatch } from './wakeups.ts';

/** The public side of a class, which a stand-in can have too. */
type Like<Class> = Pick<Class, keyof Class>;

/** The machine, as the watcher and its panes see it. `real-system.ts` makes the real one, and the simulator another. */
export interface System {
  clock: Clock;
  server: ServerIdentity;
  tmux: Pick<TmuxReader, 'list' | 'capture'>;
  isServerAlive(): boolean;
  idleCheck: Like<ServerIdleCheck>;
  processes: ProcessTable;
  readTerminal(tty: string, members: readonly ForegroundProcess[]): Promise<TerminalState>;
  transcripts: TranscriptAccess;
  checkpoints: Like<Checkpoints>;
  marks: Like<Marks>;
  shellReports(paneId: string): Like<ShellReportFile>;
  watchTty(onWrite: () => void): Like<TtyWatch>;
  /** Calls back if it can show, without any pane, that such a watch works. */
  tryWakeUps(onProved: () => void): void;
  watchTerminals(onChange: () => void): Like<TerminalsWatch>;
}
