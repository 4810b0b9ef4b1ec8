import type {
  AnalyzeReport,
  CleanReport,
  DeleteReport,
  DiagnoseReport,
  OperationName,
  RepairReport,
  UndoReport,
  WriteReport,
} from '../protocol/editor-reports.ts';
import { analyze } from './analyze.ts';
import { planClean } from './clean.ts';
import { planDelete } from './delete.ts';
import { EditorError, raceDetected } from './editor-error.ts';
import { NEWLINE } from './model/entry.ts';
import { assertClaudeTranscript } from './model/recognise.ts';
import { ParsedTranscript } from './model/transcript.ts';
import type { OutputLimits } from './operations/operation.ts';
import type { Plan } from './plan/plan.ts';
import { diagnose, planRepair } from './repair.ts';
import { commit, type FileReplacement, recover } from './storage/commit.ts';
import { EditJournal } from './storage/journal.ts';
import { lock } from './storage/lock.ts';
import { type FileSnapshot, takeSnapshot } from './storage/snapshot.ts';
import { prepareUndo } from './undo.ts';

export interface Target {
  /** With symbolic links resolved. */
  file: string;
  agent_pid: number | null;
}

export interface WriteMode {
  dryRun?: boolean;
  /** Write even though the agent is running, provided that the file has been idle this long. */
  live?: { idleMs: number };
}

/** With no replacement there is nothing to write. */
type Preparation<Report> = (
  snapshot: FileSnapshot,
  journal: EditJournal,
) => { replacement?: FileReplacement; report: Report };

export async function analyzeFile(target: Target, limits: OutputLimits): Promise<AnalyzeReport> {
  const analysis = analyze(transcriptIn(takeSnapshot(target.file)), limits);
  const journal = await EditJournal.open(target.file);
  const revision = journal.undoable();
  return { ...target, ...analysis, backup: revision ? journal.backupOf(revision) : null };
}

export function diagnoseFile(target: Target): DiagnoseReport {
  return { ...target, faults: diagnose(transcriptIn(takeSnapshot(target.file)), target.agent_pid !== null) };
}

export function cleanFile(
  target: Target,
  names: readonly OperationName[],
  limits: OutputLimits,
  mode: WriteMode,
): Promise<CleanReport> {
  return edit(target, mode, (transcript) => planClean(transcript, names, limits));
}

export function deleteFromFile(target: Target, choices: string[], mode: WriteMode): Promise<DeleteReport> {
  return edit(target, mode, (transcript) => planDelete(transcript, choices));
}

export function repairFile(target: Target, mode: WriteMode): Promise<RepairReport> {
  return edit(target, mode, planRepair);
}

export function undoFile(target: Target, mode: WriteMode): Promise<UndoReport> {
  return write(target, mode, (snapshot, journal) => {
    if (journal.revisions.length === 0) transcriptIn(snapshot);
    return prepareUndo(snapshot, journal);
  });
}

function edit<Report>(target: Target, mode: WriteMode, plan: (transcript: ParsedTranscript) => Plan<Report>) {
  return write(target, mode, (snapshot) => {
    const original = transcriptIn(snapshot);
    const { result, report } = plan(original);
    if (result === original) return { report };
    return { report, replacement: { chunks: result.entries.map(({ bytes }) => bytes) } };
  });
}

/** Every command that writes comes through here. */
async function write<Report>(
  target: Target,
  mode: WriteMode,
  prepare: Preparation<Report>,
): Promise<WriteReport & Report> {
  const { file, agent_pid } = target;
  const unwritten = { ...target, dry_run: Boolean(mode.dryRun), written: false, backup: null, late_lines: 0 };
  if (mode.dryRun) return { ...unwritten, ...prepare(takeSnapshot(file), await EditJournal.open(file)).report };
  if (agent_pid !== null && !mode.live) {
    const advice = 'Exit it first; only clean and undo have --live.';
    throw new EditorError('agent_running', `Claude Code (pid ${agent_pid}) is running this conversation. ${advice}`);
  }

  const unlock = lock(file);
  try {
    const journal = await EditJournal.open(file);
    const recovered = await recover(journal);
    const snapshot = takeSnapshot(file);
    if (mode.live) assertIdle(snapshot, mode.live.idleMs);
    const { replacement, report } = prepare(snapshot, journal);
    if (!replacement) return { ...unwritten, late_lines: recovered, ...report };
    if (mode.live && snapshot.bytes.at(-1) !== NEWLINE) throw raceDetected(file, 'its last line is unfinished');
    const { backup, late_lines } = await commit(journal, snapshot, replacement);
    return { ...unwritten, written: true, backup, late_lines: recovered + late_lines, ...report };
  } finally {
    unlock();
  }
}

function assertIdle({ file, stats, takenAt }: FileSnapshot, idleMs: number): void {
  const age = takenAt - Number(stats.mtimeMs);
  if (age >= idleMs) return;
  const seconds = (Math.max(age, 0) / 1000).toFixed(1);
  throw new EditorError(
    'not_idle',
    `not idle: ${file} was written ${seconds} s ago and must rest for ${idleMs / 1000} s.`,
  );
}

function transcriptIn({ file, bytes }: FileSnapshot): ParsedTranscript {
  const transcript = ParsedTranscript.read(bytes);
  assertClaudeTranscript(file, transcript);
  return transcript;
}
