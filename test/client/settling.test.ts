import { expect, test } from 'vitest';
import { QuestionChanges, SETTLE_MS } from '../../src/client/settling.ts';

const asking = (id, pane_id = '%1') => ({ pane_id, question: id && { id } });

test.for([
  ['a', 'b'],
  [null, 'b'],
  ['a', null],
])('after a change from %s to %s, input waits for the time that it takes to read', ([from, to]) => {
  const changes = new QuestionChanges();
  const other = asking('z', '%2');
  changes.note([asking(from), other], 0);
  expect(changes.isTooNew(asking(from), 0)).toBe(false);

  for (const now of [1000, 1200]) changes.note([asking(to), other], now);
  expect(changes.isTooNew(asking(to), 1000 + SETTLE_MS - 1)).toBe(true);
  expect(changes.isTooNew(asking(to), 1000 + SETTLE_MS)).toBe(false);
  expect(changes.isTooNew(other, 1000)).toBe(false);
});
