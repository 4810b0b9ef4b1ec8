import { expect, test } from 'vitest';
import { JobTracker } from '../../../src/pane/shell/job.ts';

/** Whether all new lines are a job's output, after captures that did or did not show the cursor at a prompt. */
function isAllOutputAfter(...prompts) {
  const job = new JobTracker();
  for (const isAtPrompt of prompts) job.note({ kind: 'program', group: 7 }, { isAtPrompt, isCaughtUp: true });
  return job.printedAllNewLines;
}

test('a job that started just after a capture does not own the prompt in it', () => {
  expect(isAllOutputAfter(true, false, false)).toBe(true);
});

test('a job that shows a prompt may be a shell, whose commands are no output', () => {
  expect(isAllOutputAfter(false, true, false)).toBe(false);
});
