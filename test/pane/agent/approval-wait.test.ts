import { expect, test } from 'vitest';
import { withoutApprovalWait } from '../../../src/pane/agent/approval-wait.ts';

const asked = (ts) => ({ kind: 'question', ts });
const answered = (ts) => ({ kind: 'answer', ts });

test.for([
  ['no question', [], 60_000],
  ['its approval', [asked(100_100), answered(158_000)], 2100],
  ['an approval whose answer is not logged yet', [asked(100_100)], 100],
  ['an answer that was seen after the result', [asked(100_100), answered(160_300)], 100],
  ['two approvals within a long task', [asked(110_000), answered(120_000), asked(150_000), answered(155_000)], 45_000],
  ['questions before and after it', [asked(1000), answered(2000), asked(null), asked(3000), asked(170_000)], 60_000],
  ['an old question that was never answered', [asked(3000)], 60_000],
])('a minute from call to result, with %s', ([, events, duration]) => {
  const tool = { kind: 'tool', ts: 100_000, meta: { duration_ms: 60_000 } };
  expect(withoutApprovalWait(tool, events).meta.duration_ms).toBe(duration);
});
