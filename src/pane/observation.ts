import type { ShellReport } from '../screen/shell/reports.ts';
import type { Capture } from '../tmux/capture.ts';
import type { Instant } from '../util/clock.ts';
import type { AgentFindings } from './agent/agent-reader.ts';
import type { Resumption } from './scrollback/follower.ts';
import type { TerminalUse } from './shell/asking.ts';
import type { Foreground } from './shell/foreground.ts';

/** All that one poll has read of the outside world. Gathering it changes nothing in the pane. */
export interface Observation {
  capture: Capture;
  /** When the capture came. */
  at: Instant;
  /** The capture was long in coming, so more may have happened before it than the pane still shows. */
  wasStalled: boolean;
  foreground: Foreground;
  /** Read only when the screen may be asking something. */
  terminal: TerminalUse | null;
  /** Where the capture goes on from the last one. */
  resumption: Resumption;
  shellReports: ShellReport[];
  /** How many of them were written before the capture. The screen may not show what the others tell. */
  shownReports: number;
  hasShellReportFile: boolean;
  agent: AgentFindings;
}
