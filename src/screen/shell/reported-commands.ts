import { keyOf } from '../excerpt.ts';
import type { ExitReport } from './exit-codes.ts';
import type { EndReport, ReportedTime, ShellReport, StartReport } from './reports.ts';

/** As many as the shell lets wait for a daemon. */
const MAX_UNPLACED = 5000;
const MAX_NESTED_SHELLS = 20;

/** A command as its shell tells it. Later reports fill it in. */
export interface ReportedCommand extends Pick<StartReport, 'shell' | 'cwd' | 'text' | 'known'> {
  startedAt: number | null;
  /** It followed another with no prompt between. */
  isPasted: boolean;
  /** It has ended, or has started a shell that reports for itself. */
  isOver: boolean;
  exitCode?: number;
  durationMs?: number;
  /** How many more prompts the shell has drawn, beyond the one that followed it. */
  laterPrompts: number;
  /** Its start, or its end, was heard of before the capture was taken, so the screen is sure to show it. */
  isStartShown: boolean;
  isEndShown: boolean;
  /** For a command whose text bash did not know: the text, as far as its end gives it away. */
  inferredText?: string;
}

/** Makes commands of a pane's shell reports. */
export class ReportedCommands {
  /** The commands that have yet to be found on the screen, oldest first. */
  unplaced: ReportedCommand[] = [];
  /** The process id of the shell whose reports alone make commands, if any does. */
  reporter: number | null = null;
  /** This poll has told of the end of a command whose start was never heard of, so the screen has to name it. */
  hasUnnamed = false;
  /** The shell's first report may be younger than the capture, which then lacks the line that loaded the integration. */
  isFirstReportUnshown = false;
  /** Those that have not ended: one for each shell, the outermost first. */
  #running: ReportedCommand[] = [];
  #unshown = new Set<ReportedCommand>();
  #newest: ReportedCommand | null = null;
  #lastKnown = { text: '', lastPart: '' };

  /**
   * Takes one poll's reports, of which the first `shownCount` are older than its capture, and gives those that only the
   * screen can find a command for. `date` is null for a backlog.
   */
  note(reports: readonly ShellReport[], date: number | null, shownCount = 0): ExitReport[] {
    this.#markShown();
    const unclaimed: ExitReport[] = [];
    for (const [index, report] of reports.entries()) {
      if (report.kind === 'start') this.#start(report, date);
      else if (report.kind === 'prompt') this.#prompt(report.shell);
      else if (report.kind === 'end' && !this.#end(report, date)) unclaimed.push({ ...report, signature: '' });
      else if (report.kind === 'exit' && this.reporter === null) unclaimed.push(report);
      if (index + 1 === shownCount) this.#markShown();
    }
    this.unplaced.splice(0, this.unplaced.length - MAX_UNPLACED);
    this.hasUnnamed = unclaimed.length > 0;
    return unclaimed;
  }

  #start({ shell, cwd, text, known, time, previousExitCode }: StartReport, date: number | null): void {
    const isPasted = this.#end(
      { kind: 'end', shell, time, exitCode: previousExitCode, durationMs: null, lastPart: '' },
      date,
    );
    this.#leaveNewest();
    const command: ReportedCommand = {
      ...{ shell, cwd: structuredClone(cwd), text: structuredClone(text), known, startedAt: dateWithin(time, date) },
      ...{ isPasted, isOver: false, laterPrompts: 0, isStartShown: false, isEndShown: false },
    };
    this.reporter = shell;
    this.#newest = command;
    this.#running = [...this.#running.slice(-MAX_NESTED_SHELLS), command];
    this.#unshown.add(command);
    this.unplaced.push(command);
  }

  /** False if the start was never heard of. */
  #end({ shell, time, exitCode, durationMs, lastPart }: EndReport, date: number | null): boolean {
    const index = this.#running.findIndex((command) => command.shell === shell);
    const command = this.#running[index];
    this.reporter = shell;
    if (!command) return false;

    // An inner shell says nothing after its `exit`.
    for (const ended of this.#running.splice(index)) this.#leave(ended);
    const endedAt = dateWithin(time, date);
    const measured = endedAt === null || command.startedAt === null ? undefined : endedAt - command.startedAt;
    command.exitCode = exitCode;
    command.durationMs = durationMs ?? (measured === undefined ? undefined : Math.max(0, measured));
    this.#infer(command, lastPart);
    return true;
  }

  #prompt(shell: number): void {
    this.isFirstReportUnshown ||= this.reporter === null;
    this.reporter = shell;
    // After `exec bash`, the same process starts over.
    this.#running = this.#running.filter((command) => command.shell !== shell);
    if (this.#newest?.isOver) this.#newest.laterPrompts++;
    this.#leaveNewest();
  }

  /** A line that history left out repeats the previous one if it ends the same way. If not, its last part is all there is. */
  #infer(command: ReportedCommand, lastPart: string): void {
    const { text, known } = command;
    const endsAsBefore = this.#lastKnown.text === text && this.#lastKnown.lastPart === lastPart;
    const isRepeat = known === 'previous' && lastPart !== '' && (endsAsBefore || hasPart(text, lastPart));
    if (known === 'text' || isRepeat) this.#lastKnown = { text, lastPart: structuredClone(lastPart) };
    // Unless history is off, the likeliest reason for leaving a new line out is a space before it.
    const partial = known === 'previous' && lastPart !== '' ? ` ${lastPart}` : lastPart;
    if (known !== 'text') command.inferredText = isRepeat ? text : structuredClone(partial);
  }

  #leaveNewest(): void {
    if (this.#newest && !this.#newest.isOver) this.#leave(this.#newest);
  }

  #leave(command: ReportedCommand): void {
    command.isOver = true;
    this.#unshown.add(command);
  }

  #markShown(): void {
    for (const command of this.#unshown) Object.assign(command, { isStartShown: true, isEndShown: command.isOver });
    this.#unshown.clear();
    this.isFirstReportUnshown = false;
  }
}

/** Where a shell is vague about a time, the moment at which its report was read is the best there is. */
function dateWithin(time: ReportedTime | null, date: number | null): number | null {
  if (!time) return date;
  return Math.max(time.earliest, Math.min(time.latest, date ?? 0));
}

function hasPart(text: string, part: string): boolean {
  const parts = text.split(/[;&|\n]+/).map(keyOf);
  return parts.length > 1 ? parts.slice(1).includes(keyOf(part)) : parts[0] === keyOf(part);
}
