import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Feed } from '../../src/client/feed.ts';
import { ApiError } from '../../src/client/http.ts';
import { targetOf } from '../../src/client/target.ts';
import { orderField } from '../../src/log/order.ts';
import { asEarlier, PaneLog } from '../../src/log/pane-log.ts';
import { seededRandom } from '../support/random.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const PAGE = 10;
const settle = () => vi.advanceTimersByTimeAsync(5000);
const idsOf = (events) => events.map(({ id }) => id);

/** A feed on a real log of ten events. Answers take a while, and messages can be lost. */
function follow(delay = () => 10) {
  const all = [];
  const link = { isUp: true };
  const late = (value) => new Promise((resolve) => setTimeout(resolve, delay(), structuredClone(value)));
  const cursorBefore = (events) => (events[0] && events[0].id !== all[0].id ? events[0].order : null);
  const log = new PaneLog(PAGE, ({ type, event }) => {
    if (link.isUp && type !== 'seen') feed.take({ type, data: { pane_id: '%1', event } });
  });
  const api = {
    events: () =>
      late({
        log_id: log.id,
        events_seq: log.seq,
        seen_seq: log.seenSeq,
        events: log.events,
        earlier: cursorBefore(log.events),
      }),
    earlier(_, before) {
      const events = all.filter(({ order }) => order < before).slice(-PAGE);
      return late({ events: events.map(asEarlier), earlier: cursorBefore(events) });
    },
    seen: async (_, seq) => log.markSeen(seq),
  };
  const feed = new Feed({ api, panes: new Map(), liveness: 'live' }, '%1');
  const add = (count = 1) => {
    for (let made = 0; made < count; made++) {
      const order = orderField(all.length, 6);
      all.push({
        id: `e${all.length}`,
        order,
        ts: 1,
        kind: 'command',
        text: 'ls',
        source: 'screen',
        historical: false,
      });
      log.put(all.at(-1));
    }
  };
  feed.reload();
  return { feed, log, all, add, link, api };
}

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  'every event is held once and in order, however loads and messages interleave (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const { feed, log, all, add } = follow(() => random.int(0, 300));
    feed.isFollowing = random.chance(0.5);
    const steps = [
      () => add(random.int(1, 8)),
      () => all.length > 0 && log.put(Object.assign(all.at(-1), { text: `revised ${log.seq}` })),
      () => feed.reload(),
      () => void feed.loadEarlier(),
    ];
    for (let step = 0; step < 200; step++) {
      random.pick(steps)();
      await vi.advanceTimersByTimeAsync(random.int(0, 100));
    }
    await settle();
    while (feed.earlier !== null) await Promise.all([feed.loadEarlier(), settle()]);
    expect(feed.events.map(({ id, text }) => [id, text])).toEqual(all.map(({ id, text }) => [id, text]));
  },
);

test.each([
  ['is joined up again for a reader who has scrolled up', false, 35, 40],
  ['starts afresh for a reader at the end', true, 35, PAGE],
  ['starts afresh, with no hole, when too much was missed', false, 500, 16 * PAGE],
])('a log that rotated out of sight %s', async (_, isFollowing, missed, held) => {
  const { feed, all, add, link } = follow();
  add(5);
  await settle();
  Object.assign(feed, { isFollowing });
  link.isUp = false;
  add(missed);
  feed.reload();
  await settle();
  expect(idsOf(feed.events)).toEqual(idsOf(all.slice(-held)));
});

test('events that a reset removed are gone, and a new log replaces everything', async () => {
  const { feed, log, all, add } = follow();
  add(4);
  await settle();
  all.shift();
  log.splice([], ({ id }) => id === 'e0' || id === 'e2');
  await settle();
  expect(idsOf(feed.events)).toEqual(['e1', 'e3']);
  log.restore();
  await settle();
  expect(feed).toMatchObject({ events: [], logId: log.id });
});

test('what has rotated out of the log goes too when something is forgotten', async () => {
  const { feed, all, add } = follow();
  await settle();
  add(2 * PAGE);
  expect(feed.events).toHaveLength(2 * PAGE);
  feed.take({ type: 'reset', data: { pane_id: '%1', forgotten: true } });
  expect(feed.events).toEqual([]);
  await settle();
  expect(idsOf(feed.events)).toEqual(idsOf(all.slice(-PAGE)));
});

test('the divider stays put while reading, and moves only on coming back', async () => {
  const { feed, log, add } = follow();
  add(2);
  await settle();
  const lookAtAll = () => feed.look({ events: feed.events, isAtEnd: true, filter: 'all' });
  lookAtAll();
  add(1);
  lookAtAll();
  await settle();
  expect([feed.reading.firstNewId, log.unread.length]).toEqual(['e0', 0]);

  feed.lookAway();
  add(2);
  lookAtAll();
  await settle();
  expect(feed.reading.firstNewId).toBe('e3');
});

test('a failed page says why and can be asked for again', async () => {
  const { feed, add, api, link } = follow();
  link.isUp = false;
  add(15);
  feed.reload();
  await settle();
  vi.spyOn(api, 'earlier').mockRejectedValueOnce(new ApiError(503, 'stale', 'tmux is not answering.'));
  await feed.loadEarlier();
  expect(feed.error).toBe('tmux is not answering.');
  await Promise.all([feed.loadEarlier(), settle()]);
  expect([feed.error, feed.events.length]).toEqual(['', 15]);
});

test('a hit in scrollback is found under the command that printed it', async () => {
  const { feed, all, add, link } = follow();
  link.isUp = false;
  add(4 * PAGE);
  all[6].kind = 'error';
  feed.reload();
  await settle();

  const found = feed.find(targetOf({ order: `${all[6].order}1` }));
  await settle();
  expect(await found).toMatchObject({ id: 'e5' });
});

test('an event is found far back while an earlier page is already on its way', async () => {
  const { feed, add, link } = follow();
  link.isUp = false;
  add(4 * PAGE);
  feed.reload();
  await settle();
  expect(idsOf(feed.events)).not.toContain('e0');

  void feed.loadEarlier();
  const found = feed.find('e0');
  await settle();
  expect(await found).toMatchObject({ id: 'e0' });
});
