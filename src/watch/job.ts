import type { PaneFacts } from '../tmux/facts.ts';
import { foregroundGroup, isShell, mayCarryShell } from '../tmux/foreground.ts';

/** The group is read just after each capture, so only the third sighting proves it is older than the previous capture. */
const SIGHTINGS_NEEDED = 3;

/** Follows which job has a pane's terminal, so that output that looks like a prompt is not taken for one. */
export class Job {
  #group: number | null = null;
  #sightings = 0;
  #hasShownPrompt = false;

  /** Whether a program had the terminal at two captures in a row, so that the last one cannot show it being typed. */
  get isRunning(): boolean {
    return this.#sightings > 1 && !this.#hasShownPrompt;
  }

  static mayShowPrompt({ command }: PaneFacts): boolean {
    return isShell(command) || mayCarryShell(command);
  }

  /** Whether one program, with no shell in it, has had the terminal since before the previous capture. */
  hasHadTerminal(facts: PaneFacts, { isAtPrompt, isCaughtUp }: { isAtPrompt: boolean; isCaughtUp: boolean }): boolean {
    const group = Job.mayShowPrompt(facts) ? null : foregroundGroup(facts.pid);
    const isSame = group !== null && group === this.#group;
    this.#group = group;
    this.#sightings = isSame && isCaughtUp ? this.#sightings + 1 : 1;
    this.#hasShownPrompt = (isSame && this.#hasShownPrompt) || isAtPrompt;
    return this.#sightings >= SIGHTINGS_NEEDED && !this.#hasShownPrompt;
  }
}
