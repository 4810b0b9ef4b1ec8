import type { Foreground } from './foreground.ts';

/** Follows which job has a pane's terminal, so that output that looks like a prompt is not taken for one. */
export class JobTracker {
  #group: number | null = null;
  #sightings = 0;
  #hasShownPrompt = false;

  /** A program had the terminal at two captures in a row, so the last one cannot show its command being typed. */
  get isRunning(): boolean {
    return this.#sightings >= 2 && !this.#hasShownPrompt;
  }

  /** The group is read just after each capture, so only a third sighting proves it older than the previous capture. */
  get printedAllNewLines(): boolean {
    return this.#sightings >= 3 && !this.#hasShownPrompt;
  }

  note({ kind, group }: Foreground, { isAtPrompt, isCaughtUp }: { isAtPrompt: boolean; isCaughtUp: boolean }): void {
    const isSame = kind === 'program' && group !== null && group === this.#group;
    this.#group = kind === 'program' ? group : null;
    this.#sightings = isSame && isCaughtUp ? this.#sightings + 1 : 1;
    // At the first sighting, the prompt may be the one at which the job was being typed.
    this.#hasShownPrompt = isSame && (this.#hasShownPrompt || isAtPrompt);
  }
}
