import { expect, test } from 'vitest';
import { orderOf } from '../../src/log/order.ts';
import { PaneLog } from '../../src/log/pane-log.ts';
import { SnapshotRing } from '../../src/log/snapshot-ring.ts';
import { clip, oneLine, plainText } from '../../src/text/text.ts';
import { ByteBudget, ByteCache } from '../../src/util/byte-cache.ts';

function logOf(maxEvents) {
  const changes = [];
  return { log: new PaneLog(maxEvents, ({ type }) => changes.push(type)), changes };
}

function draft(address, fields = {}) {
  const order = orderOf({ era: 0, address });
  return {
    id: order,
    order,
    ts: 1,
    kind: 'command',
    text: `at ${address}`,
    source: 'screen',
    historical: false,
    ...fields,
  };
}

const texts = (log) => log.events.map(({ text }) => text);

test('the oldest events go first, and the sequence keeps growing', () => {
  const { log } = logOf(3);
  log.splice([draft(1, { historical: true }), draft(2, { historical: true })]);
  for (const address of [3, 4, 5]) log.put(draft(address));
  expect([texts(log), log.seq]).toEqual([['at 3', 'at 4', 'at 5'], 5]);
});

test('the log is bounded in bytes too', () => {
  const { log } = logOf(300);
  for (let address = 0; address < 300; address++) log.put(draft(address, { text: '語'.repeat(600) }));
  expect(log.events[0].text).toHaveLength(500);
  expect(Buffer.byteLength(log.events.map((event) => JSON.stringify(event)).join(''))).toBeLessThanOrEqual(256 * 1024);
  expect(log.events.length).toBeGreaterThan(140);
});

test('a revision keeps its place, and one that changes nothing is not a change', () => {
  const { log, changes } = logOf(5);
  for (const next of [draft(1), draft(2), draft(1, { text: 'revised' }), draft(2)]) log.put(next);
  expect(log.events.map(({ text, seq }) => [text, seq])).toEqual([
    ['revised', 3],
    ['at 2', 2],
  ]);
  expect(changes).toEqual(['event', 'event', 'event']);
});

test('an event that has aged out does not come back when it is revised', () => {
  const { log } = logOf(2);
  for (const address of [1, 2, 3, 1]) log.put(draft(address));
  expect([texts(log), log.seq]).toEqual([['at 2', 'at 3'], 3]);
});

test('an insertion in the middle is a reset', () => {
  const { log, changes } = logOf(5);
  for (const address of [1, 3, 2]) log.put(draft(address));
  expect([texts(log), changes.at(-1)]).toEqual([['at 1', 'at 2', 'at 3'], 'reset']);
});

test('appended events sort between their neighbours', () => {
  const { log, changes } = logOf(5);
  log.put(draft(1));
  for (const text of ['first', 'second']) log.append(draft(0, { text }));
  log.put(draft(2));
  expect([texts(log), changes.includes('reset')]).toEqual([['at 1', 'first', 'second', 'at 2'], false]);
});

test('a read event is unread again only when it ends, and history never is', () => {
  const { log } = logOf(5);
  log.put(draft(1, { historical: true }));
  log.put(draft(2, { meta: { running: true } }));
  expect(log.unread).toHaveLength(1);
  log.markSeen(log.seq);
  log.put(draft(2, { meta: { running: true, lines: 9 } }));
  expect(log.unread).toHaveLength(0);
  log.put(draft(2, { meta: { lines: 9 } }));
  expect(log.unread).toHaveLength(1);
});

test('a noisy pane spends a shared budget on itself', () => {
  const budget = new ByteBudget(10_000);
  const [quiet, noisy] = [new ByteCache(budget, 100), new ByteCache(budget, 100)];
  quiet.put('only', new Uint8Array(800), null);
  for (let key = 0; key < 50; key++) noisy.put(String(key), new Uint8Array(800), null);
  expect([quiet.get('only')?.encoded.length, noisy.get('0'), noisy.get('49')?.encoded.length]).toEqual([
    800,
    null,
    800,
  ]);
  expect(budget.used).toBeLessThanOrEqual(10_000);
  for (const cache of [quiet, noisy]) cache.clear();
  expect(budget.used).toBe(0);
});

test('a ring holds the newest 200 screens', () => {
  const ring = new SnapshotRing(new ByteBudget(1e9));
  for (let ts = 1; ts <= 250; ts++) ring.add({ styled: [`\x1b[1m${ts}`], width: 80, height: 1 }, ts);
  expect(ring.list()).toHaveLength(200);
  expect(ring.get(ring.list()[0].id).lines).toEqual(['51']);
});

test('a budget holds more screens than their text would fit in, and gives each back whole', () => {
  const ring = new SnapshotRing(new ByteBudget(50_000));
  const styled = Array.from({ length: 50 }, (_, row) => `\x1b[32m✓\x1b[0m compiled 日本語/file-${row}.ts`.padEnd(120));
  for (let ts = 1; ts <= 40; ts++) ring.add({ styled, width: 120, height: 50 }, ts);
  expect(ring.list().map(({ id }) => ring.get(id).styled)).toEqual(Array(40).fill(styled));
});

test('text loses what a terminal would obey, and is cut between characters', () => {
  expect(plainText('a\x1b[31mb\x1b]0;title\x07c\x9bd\u202ee\tf\n')).toBe('abcde\tf\n');
  expect(clip('ab😀cd', 4)).toBe('ab…');
  expect(oneLine('  a\n\n b ')).toBe('a b');
});
