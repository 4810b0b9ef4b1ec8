import { readFileSync, rmSync, statSync } from 'node:fs';
import { type ExitReport, parseExitReports } from '../screen/shell/exit-codes.ts';

/** The file that the shell integration appends to in one pane. The shell empties it now and then. */
export class ExitReportFile {
  #offset: number;

  constructor(private readonly path: string) {
    this.#offset = this.#size();
  }

  /** A shell writes its report before it draws the next prompt, so there is nothing to wait for. */
  takeNew(): ExitReport[] {
    const size = this.#size();
    if (size === this.#offset) return [];
    if (size < this.#offset) this.#offset = 0;
    try {
      const bytes = readFileSync(this.path);
      const whole = bytes.subarray(this.#offset, bytes.lastIndexOf('\n') + 1);
      this.#offset += whole.length;
      return parseExitReports(whole.toString());
    } catch {
      return [];
    }
  }

  remove(): void {
    try {
      rmSync(this.path, { force: true });
    } catch {
      // A read-only state folder keeps the file, and nothing else depends on that.
    }
  }

  #size(): number {
    try {
      return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    } catch {
      return 0;
    }
  }
}
