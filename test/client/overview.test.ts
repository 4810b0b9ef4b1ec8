import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Overview } from '../../src/client/overview.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('a card follows an event that grows, and drops its milestones as soon as the pane is forgotten', async () => {
  let pane = { pane_id: '%1', activity: 'running', closed: false, unread: 2, log_id: 'first', events_seq: 2 };
  const digest = async () => ({ panes: [{ ...pane, milestones: [{ text: `line ${pane.events_seq}` }] }] });
  const client = { isReady: true, panes: new Map([['%1', pane]]), api: { digest }, subscribe: vi.fn(), onForget() {} };
  const overview = new Overview(client);
  const change = (changes) => {
    pane = { ...pane, ...changes };
    client.panes.set('%1', pane);
    client.subscribe.mock.calls[0][0]();
  };
  await vi.advanceTimersByTimeAsync(5000);

  change({ events_seq: 3 });
  await vi.advanceTimersByTimeAsync(5000);
  expect(overview.digestOf('%1').milestones).toEqual([{ text: 'line 3' }]);
  change({ log_id: 'second' });
  expect(overview.digestOf('%1').milestones).toEqual([]);
});
