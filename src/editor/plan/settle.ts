import { EditorError } from '../editor-error.ts';

const MAX_ROUNDS = 20;

/**
 * Runs the steps in order, round and round, until none has anything to do. One step can uncover work for an earlier
 * one, and a second run must change nothing. A step with nothing to do gives back what it was given.
 */
export function settle<State>(start: State, steps: ((state: State) => State)[]): State {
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
