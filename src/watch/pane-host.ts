import { basename } from 'node:path';
import { findAgent } from '../agents/recognise.ts';
import { mergeSaved } from '../checkpoint/restore.ts';
import type { SavedPane } from '../checkpoint/schemas.ts';
import type { AgentPanes } from '../pane/agent/panes.ts';
import type { PaneHost } from '../pane/host.ts';
import { readForeground } from '../process/foreground.ts';
import { shellInitLine } from '../state/shell-init-line.ts';
import type { Queue } from '../util/queue.ts';
import type { Archiver } from './archiver.ts';
import type { CaptureScheduler } from './capture-scheduler.ts';
import type { System } from './system.ts';

const MAX_FOREGROUND_PROCESSES = 32;

/** What the hosts of all panes share. */
export interface HostParts {
  system: System;
  agents: AgentPanes;
  archiver?: Archiver;
  deepReads: Queue;
  /** A pane's checkpoint is out of date. */
  onChange(paneId: string): void;
  /** It has changes for the archive. */
  onRecorded(paneId: string): void;
  onError(error: unknown): void;
}

export function paneHost(paneId: string, scheduler: CaptureScheduler, parts: HostParts): PaneHost {
  const { system, agents, archiver, deepReads, onChange, onRecorded, onError } = parts;
  const { clock, tmux, processes, transcripts, marks } = system;
  const shellReports = system.shellReports(paneId);
  return {
    clock,
    capture: (rows, skip) => tmux.capture({ pane: paneId, rows, skip }),
    inTurn: (work) => deepReads.run(work),
    foreground: (panePid) => readForeground(panePid, 1, processes),
    async terminal({ pid, tty }) {
      const { members } = await readForeground(pid, MAX_FOREGROUND_PROCESSES, processes);
      const programs = members.map(({ argv }) => basename(argv[0] ?? ''));
      return { ...(await system.readTerminal(tty, members)), programs };
    },
    findAgent: (panePid, shown) => findAgent(panePid, processes, shown),
    peekShellReports: () => shellReports.peek(),
    takeShellReports: (count) => shellReports.take(count),
    hasShellReportFile: () => shellReports.exists(),
    shellInitLine,
    transcripts,
    agents: agents.servicesFor(paneId),
    storage: {
      loadSaved: (count) => loadSaved(paneId, count, parts),
      saveSoon: () => onChange(paneId),
      marks: () => marks.get(paneId),
      setMarks: (changes) => marks.set(paneId, changes),
    },
    archive: archiver && {
      ask: (name, ...values) => archiver.ask(name, ...values),
      isFirstServer: archiver.isFirstServer,
      writeSoon: () => onRecorded(paneId),
    },
    pollNow: () => scheduler.pollNow(),
    pollSoon: () => scheduler.ask(),
    onError,
  };
}

async function loadSaved(paneId: string, count: number, { system, archiver }: HostParts): Promise<SavedPane | null> {
  const [checkpoint, log = null] = await Promise.all([
    system.checkpoints.load(paneId),
    archiver?.loadLog(paneId, count),
  ]);
  // A kill may have come between the mark and the erasing.
  const isForgotten = (log?.savedAt ?? 0) < (system.marks.get(paneId).forgotten?.at ?? 0);
  return mergeSaved(checkpoint, isForgotten ? null : log);
}
