import { keyOf } from '../excerpt.ts';

/** A report can be read just before the capture that shows its command's end, but not long before. */
const REPORT_LIFE_MS = 2000;
const MAX_WAITING = 50;

/** How a command ended, from a shell that does not say which: its integration is of version 1, or the start was missed. */
export interface ExitReport {
  /** Null for a line that was cancelled, not run. */
  exitCode: number | null;
  durationMs: number | null;
  /** Enough of the command to tell it from its neighbours, and too little to hold a secret. */
  signature: string;
}

export interface EndedCommand {
  id: string;
  text: string;
}

/** Pairs the shell's reports with the commands seen on screen. One that cannot be paired for sure is dropped. */
export class ExitCodes {
  #waiting: EndedCommand[] = [];
  #early: { report: ExitReport; at: number }[] = [];

  pair(ended: readonly EndedCommand[], reports: readonly ExitReport[], now: number): Map<string, ExitReport> {
    const pairs = new Map<string, ExitReport>();
    const early = this.#early.filter(({ at }) => Math.abs(now - at) < REPORT_LIFE_MS);
    let fresh = ended.map(({ id, text }) => ({ id, text: signatureOf(text) }));
    const passedOver: EndedCommand[] = [];
    this.#early = [];

    for (const { report, at } of [...early, ...reports.map((report) => ({ report, at: now }))]) {
      const index = fresh.findIndex(({ text }) => text === report.signature);
      // `ssh` seems to end at the first remote prompt, long before its report.
      const waiting = report.exitCode === null ? [] : this.#waiting;
      const command = fresh[index] ?? waiting.findLast(({ text }) => text === report.signature);
      if (command) pairs.set(command.id, report);
      else this.#early.push({ report, at });
      this.#waiting = this.#waiting.filter((other) => other !== command);
      passedOver.push(...fresh.slice(0, Math.max(0, index)));
      fresh = fresh.slice(index + 1);
    }

    // bash rewrites some commands for its history, and leaves others out. Alone, they still belong together.
    const [onlyCommand] = ended;
    const onlyReport = reports.find(({ exitCode }) => exitCode !== null);
    if (pairs.size === 0 && ended.length === 1 && reports.length === 1 && onlyCommand && onlyReport) {
      this.#early = [];
      return pairs.set(onlyCommand.id, onlyReport);
    }
    this.#waiting = [...this.#waiting, ...passedOver, ...fresh].slice(-MAX_WAITING);
    return pairs;
  }
}

/** The length of a command without its spaces, then its first two and last two characters. */
function signatureOf(command: string): string {
  const characters = [...keyOf(command)];
  return `${characters.length}:${characters.slice(0, 2).join('')}${characters.slice(-2).join('')}`;
}
