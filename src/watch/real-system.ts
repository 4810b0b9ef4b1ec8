import { storeOf } from '../agents/registry.ts';
import { Checkpoints } from '../checkpoint/checkpoint.ts';
import { Marks } from '../checkpoint/marks.ts';
import type { TranscriptAccess } from '../pane/host.ts';
import { processes } from '../process/system.ts';
import { readTerminal } from '../process/terminal.ts';
import { processBirth } from '../process/vitals.ts';
import { shellReportsPath } from '../state/paths.ts';
import type { Capture } from '../tmux/capture.ts';
import type { ServerIdentity } from '../tmux/listing.ts';
import type { TmuxReader } from '../tmux/reader.ts';
import { attempt } from '../util/attempt.ts';
import { systemClock } from '../util/system-clock.ts';
import { FileWatch } from './file-watch.ts';
import { ServerIdleCheck } from './server-idle-check.ts';
import { ShellReportFile } from './shell-report-file.ts';
import type { System } from './system.ts';
import { TerminalsWatch, TtyWatch, tryWakeUps } from './wakeups.ts';

export const realTranscripts: TranscriptAccess = {
  bind: async (evidence) => (await evidence.process.agent.store?.bind(evidence)) ?? null,
  read: (conversation) => storeOf(conversation).read(conversation),
  watch: (paths, onChange) => new FileWatch(paths, onChange),
};

export function realSystem(tmux: TmuxReader, server: ServerIdentity, stateFolder: string): System {
  return {
    clock: systemClock,
    server,
    tmux: {
      list: () => tmux.list(),
      capture: (request) => tmux.capture(request).then((capture) => askForExitCode(capture, server)),
    },
    isServerAlive: () => processBirth(server.pid) !== null,
    idleCheck: new ServerIdleCheck(server.pid),
    processes,
    readTerminal,
    transcripts: realTranscripts,
    checkpoints: new Checkpoints(stateFolder, server),
    marks: new Marks(stateFolder, server),
    shellReports: (paneId) => new ShellReportFile(shellReportsPath(stateFolder, server.pid, paneId)),
    watchTty: (onWrite) => new TtyWatch(onWrite),
    tryWakeUps,
    watchTerminals: (onChange) => new TerminalsWatch(onChange),
  };
}

/**
 * A tmux that is built with utempter can miss the signal that a pane's program has ended, and then learns how it ended
 * only when some other child does. This sends the signal again, and the next sweep has the code.
 */
function askForExitCode(capture: Capture | null, server: ServerIdentity): Capture | null {
  if (capture?.facts.dead && capture.facts.exitCode === undefined) attempt(() => process.kill(server.pid, 'SIGCHLD'));
  return capture;
}
