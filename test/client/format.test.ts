import { expect, test } from 'vitest';
import { formatUnread } from '../../src/client/format.ts';
import { orderOf } from '../../src/log/order.ts';
import { PaneStore } from '../../src/log/pane-store.ts';

test('the count of unread events says when there are more than the log holds', () => {
  const record = new PaneStore().add({ pane_id: '%1' }, 3, 0);
  const counts = [1, 2, 3, 4].map((address) => {
    const order = orderOf({ era: 0, address });
    record.log.put({ id: order, order, ts: 0, kind: 'command', text: 'ls', source: 'screen', historical: false });
    return formatUnread(record.toJSON());
  });
  expect(counts).toEqual(['1', '2', '3', '3+']);
  record.log.markSeen(2);
  expect(formatUnread(record.toJSON())).toBe('2');
});
