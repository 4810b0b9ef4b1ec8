import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Feed } from '../../src/client/feed.ts';
import { ApiError } from '../../src/client/http.ts';
import { orderField } from '../../src/log/order.ts';
import { asEarlier, PaneLog } from '../../src/log/pane-log.ts';
import { FeedTab } from '../../src/popup/views/feed.ts';
import { seededRandom } from '../support/random.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const CAPACITY = 20;
const SCREEN = { width: 80, height: 8 };

/** A real log, the feed model and the popup's view of it, with a link between them that is slow and can be cut. */
class World {
  /** Every event of the current log, with the `news_seq` that it has or last had there. */
  all = [];
  /** The numbers of the events that were on a visible screen, by the text that was drawn. */
  shown = new Set();
  isVisible = true;
  screen = '';
  #count = 0;
  #inFlight = [];
  #sheet;

  constructor(delay = () => 10) {
    const late = async (answer) => {
      await new Promise((resolve) => setTimeout(resolve, delay()));
      if (this.source.liveness !== 'live') throw new ApiError(0, 'unreachable', 'Cannot reach panelog.');
      const value = structuredClone(answer());
      return new Promise((resolve) => setTimeout(resolve, delay(), value));
    };
    const api = {
      events: () => late(() => this.#logPage()),
      earlier: (_, before, limit = 10) => late(() => this.#earlierPage(before, Math.min(limit, 50))),
      seen: (_, ...position) => late(() => this.#seen(...position)),
    };
    this.log = new PaneLog(CAPACITY, (change) => this.#note(change));
    this.source = { api, panes: new Map(), liveness: 'live' };
    this.feed = new Feed(this.source, '%1');
    const host = { redraw() {}, close() {}, openSheet: (sheet) => (this.#sheet = sheet) };
    this.tab = new FeedTab(host, this.feed);
    this.feed.reload();
  }

  add(count, { kind = 'command', meta } = {}) {
    for (let made = 0; made < count; made++) {
      const order = orderField(this.#count, 6);
      const draft = { id: order, order, ts: 1, kind, text: `<${this.#count++}>`, source: 'screen', historical: false };
      this.all.push({ ...draft, meta });
      this.log.put(this.all.at(-1));
    }
  }

  /** An end that nobody watched is news again. */
  endOne() {
    const running = this.log.events.find(({ meta }) => meta?.running);
    if (!running) return;
    this.deliver();
    if (!this.isVisible) this.shown.delete(running.text);
    this.log.put({ ...running, news_seq: undefined, meta: { exit_code: 1 } });
    this.deliver();
  }

  forget() {
    this.all = [];
    this.log.restore();
  }

  cut() {
    this.source.liveness = 'offline';
    this.feed.lookAway();
  }

  /** Either the stream resumes from its cursor, or what it missed is lost and the client starts again. */
  reconnect({ resumes }) {
    this.source.liveness = 'live';
    if (!resumes) this.#inFlight = [];
    if (!resumes || this.feed.error) this.feed.reload();
  }

  deliver(count = this.#inFlight.length) {
    if (this.source.liveness !== 'live') return;
    for (const message of this.#inFlight.splice(0, count)) this.feed.take(message);
  }

  filter(key) {
    this.press('f');
    this.press(key, this.#sheet);
  }

  press(key, view = this.tab) {
    view
      .bindings()
      .find(({ keys }) => keys.includes(key))
      ?.run(key);
  }

  draw() {
    const lines = this.tab.render(SCREEN, this.isVisible);
    this.screen = lines.map((line) => line.map(({ text }) => text).join('')).join('\n');
    if (this.isVisible) for (const [text] of this.screen.matchAll(/<\d+>/g)) this.shown.add(text);
  }

  async settle() {
    for (let round = 0; round < 4; round++) {
      this.deliver();
      this.draw();
      await vi.advanceTimersByTimeAsync(5000);
    }
    this.draw();
  }

  get readUnshown() {
    const { seenSeq, earlierUnread, events } = this.log;
    const isRead = ({ news_seq, order }) =>
      news_seq <= seenSeq || (order < earlierUnread?.from && order < events[0].order);
    return this.all.filter((event) => isRead(event) && !this.shown.has(event.text)).map(({ text }) => text);
  }

  #find(id) {
    return this.all.find((event) => event.id === id);
  }

  #note({ type, event }) {
    if (event) this.#find(event.id).news_seq = event.news_seq;
    if (type !== 'seen') this.#inFlight.push(structuredClone({ type, data: { pane_id: '%1', event } }));
  }

  #logPage() {
    const { id, seq, seenSeq, earlierUnread, events } = this.log;
    const earlier = this.#cursorBefore(events);
    return { log_id: id, events_seq: seq, seen_seq: seenSeq, earlier_unread: earlierUnread, events, earlier };
  }

  #earlierPage(cursor, limit) {
    const [logId, before] = cursor.split('.');
    if (logId !== this.log.id) throw new ApiError(409, 'stale_cursor', 'The cursor is from an earlier log.');
    const events = this.all.filter(({ order }) => order < before).slice(-limit);
    return { events: events.map(asEarlier), earlier: this.#cursorBefore(events) };
  }

  #cursorBefore([first]) {
    return first && first.id !== this.all[0].id ? `${this.log.id}.${first.order}` : null;
  }

  #seen(seq, logId, unreadFrom) {
    if (logId !== this.log.id) throw new ApiError(409, 'stale_log', 'That log_id is not the current one.');
    this.log.markSeen(seq);
    if (unreadFrom) this.log.markSeenBefore(unreadFrom);
  }
}

async function caughtUp() {
  const world = new World();
  world.add(5);
  await world.settle();
  expect(world.log.unread).toEqual([]);
  return world;
}

async function readOn(world) {
  do {
    world.tab.scrollable.scroll(SCREEN.height - 2);
    await world.settle();
  } while (!world.tab.scrollable.isEndInView);
}

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 16) }, (_, index) => index + 1);

test.each(SEEDS)('nothing is marked read that was not shown, and all of it can be (seed %i)', async (seed) => {
  const random = seededRandom(seed);
  const world = new World(() => random.int(0, 150));
  const { scrollable } = world.tab;
  const steps = [
    () => world.add(random.int(1, 3), { kind: random.pick(['command', 'output', 'error']) }),
    () => world.add(random.chance(0.2) ? random.int(5, 50) : 1),
    () => world.add(1, { meta: { running: true } }),
    () => world.endOne(),
    () => random.chance(0.3) && world.cut(),
    () => world.reconnect({ resumes: random.chance(0.5) }),
    () => (random.chance(0.1) ? world.forget() : world.feed.reload()),
    () => world.filter(random.pick(['a', 'a', 'c', 'o'])),
    () => Object.assign(world, { isVisible: random.chance(0.7) }),
    () => scrollable.scroll(random.int(-10, 20)),
    () => scrollable.scroll(SCREEN.height - 2),
    () => scrollable.toEnd(),
    () => world.press('n'),
  ];
  for (let step = 0; step < 150; step++) {
    random.pick(steps)();
    world.deliver(random.int(0, 30));
    world.draw();
    await vi.advanceTimersByTimeAsync(random.int(0, 400));
    expect(world.readUnshown).toEqual([]);
  }

  world.isVisible = true;
  world.reconnect({ resumes: true });
  await world.settle();
  world.filter('a');
  await world.settle();
  world.press('n');
  await world.settle();
  await readOn(world);
  expect([world.readUnshown, world.log.unread, world.log.earlierUnread]).toEqual([[], [], undefined]);
});

test.each([
  ['the stream resumes', (world) => world.cut(), (world) => world.reconnect({ resumes: true })],
  ['the client starts again', (world) => world.cut(), (world) => world.reconnect({ resumes: false })],
  ['the feed was out of sight', (world) => (world.isVisible = false), (world) => (world.isVisible = true)],
  ['they come all at once', () => {}, () => {}],
])('the reader lands on the first of more new events than the log holds, when %s', async (_, leave, comeBack) => {
  const world = await caughtUp();
  leave(world);
  world.draw();
  world.add(4 * CAPACITY);
  await world.settle();
  comeBack(world);
  await world.settle();
  expect(world.screen).toMatch(/^.*New.*\n.*<5>/);
  expect(world.log.seenSeq).toBe(5);
});

test('what a filter left out is still new when it is taken off', async () => {
  const world = await caughtUp();
  world.filter('c');
  world.add(12, { kind: 'output' });
  world.add(1);
  await world.settle();
  expect(world.log.unread).toHaveLength(13);
  world.filter('a');
  await world.settle();
  expect(world.screen).toMatch(/^.*New.*\n.*<5>/);
});

test('a reader who leaves among events that have left the log comes back to the same place', async () => {
  const world = await caughtUp();
  world.cut();
  world.add(4 * CAPACITY);
  world.reconnect({ resumes: false });
  await world.settle();
  world.tab.scrollable.scroll(5);
  await world.settle();

  const next = new Feed(world.source, '%1');
  next.reload();
  await world.settle();
  expect(next.reading.firstUnshown.text).toBe(world.screen.match(/<\d+>/)[0]);
  expect(next.reading.firstUnshown.text).not.toBe('<5>');
});

test('whoever watches a command end is not sent back up to it, and has read it', async () => {
  const world = await caughtUp();
  world.add(1, { meta: { running: true } });
  for (let line = 0; line < 12; line++) {
    await world.settle();
    world.add(1, { kind: 'output' });
  }
  await world.settle();
  world.endOne();
  await world.settle();
  expect([world.screen.includes('<17>'), world.log.unread]).toEqual([true, []]);
});
