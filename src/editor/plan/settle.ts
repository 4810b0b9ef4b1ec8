import { EditorError } from '../editor-error.ts';
import type { Transcript } from '../model/transcript.ts';

const MAX_ROUNDS = 20;

/** Gives the same transcript back when it finds nothing to do. */
export type Step = (transcript: Transcript) => Transcript;

/**
 * Runs the steps in order, round and round, until none has anything to do. One step can uncover work for an earlier
 * one, and a second run must change nothing.
 */
export function settle(start: Transcript, steps: Step[]): Transcript {
  let current = start;
  let idleSteps = 0;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    for (const step of steps) {
      const next = step(current);
      idleSteps = next === current ? idleSteps + 1 : 0;
      if (idleSteps === steps.length) return current;
      current = next;
    }
  }
  throw new EditorError('unsafe_edit', `The edits had not settled after ${MAX_ROUNDS} rounds. Nothing was written.`);
}
