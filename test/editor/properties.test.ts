import { expect, test } from 'vitest';
import { JsonSplicer } from '../../src/editor/model/json-splicer.ts';
import { OPERATION_NAMES } from '../../src/protocol/editor-reports.ts';
import { seededRandom } from '../support/random.ts';
import { generate } from './support/generate.ts';
import { expectHistoryKept, expectSafeClean, expectSound, linesOf, recordsOf } from './support/invariants.ts';
import { clean, remove, repair } from './support/plans.ts';

const SEEDS = Array.from({ length: 40 }, (_, index) => index + 1);

test('the generated conversations give every operation work', () => {
  const operations = SEEDS.slice(0, 10).flatMap((seed) => clean(generate(seed)).operations);
  const busy = new Set(operations.filter(({ count }) => count > 0).map(({ name }) => name));
  expect(busy).toEqual(new Set(OPERATION_NAMES));
});

test.for(SEEDS)('a clean is safe, reports truly, and leaves nothing for a second (seed %i)', (seed) => {
  const { bytes } = generate(seed);
  for (const only of [OPERATION_NAMES, OPERATION_NAMES[seed % OPERATION_NAMES.length]]) {
    const cleaned = clean({ bytes }, only);
    expectSafeClean(bytes, cleaned.bytes);
    expect(clean(cleaned, only).bytes.equals(cleaned.bytes)).toBe(true);

    const original = new Set(linesOf(bytes));
    expect(linesOf(cleaned.bytes).filter((line) => !original.has(line))).toHaveLength(cleaned.entries_changed);
    expect(linesOf(cleaned.bytes)).toHaveLength(linesOf(bytes).length - cleaned.entries_removed);
    expect(cleaned.operations.at(-1).bytes_after).toBe(cleaned.bytes.length);
  }
});

test.for(SEEDS)('deleting entries leaves the rest sound and in reach (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const { bytes, lines } = generate(seed).end();
  const chosen = Array.from({ length: 5 }, () => random.int(2, lines.length - 2));
  const outcome = remove({ bytes }, ...chosen);
  expectSound(outcome.bytes);
  expectHistoryKept(bytes, outcome.bytes);
});

test.for(SEEDS)('a repair mends lost, torn, fused and repeated lines, and keeps every prompt (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const damage = [() => '', (line) => line.slice(0, 50), (line) => line.trimEnd(), (line) => line + line];
  const lines = linesOf(generate(seed).end().bytes);
  const bytes = Buffer.from(lines.map((line) => (random.chance(0.05) ? random.pick(damage)(line) : line)).join(''));

  const repaired = repair({ bytes });
  expectSound(repaired.bytes);
  expect(repair(repaired).faults).toEqual([]);
  const prompts = recordsOf(bytes).filter(({ origin }) => origin);
  expect(repaired.records.map(({ uuid }) => uuid)).toEqual(expect.arrayContaining(prompts.map(({ uuid }) => uuid)));
  // A clean must cope with the damage too.
  expect(clean({ bytes }).saving.bytes).toBeGreaterThan(0);
});

test('any value of a JSON line can be replaced, however it is spaced and escaped', () => {
  const random = seededRandom(1);
  const words = ['', 'a', '\\', '"', '\\"', '}],', '"a":', '\n', '2'];
  const children = (depth) => Array.from({ length: random.int(0, 3) }, () => [random.pick(words), value(depth - 1)]);
  const value = (depth) => {
    if (depth === 0) return random.pick([...words, '日本', -1.5e30, true, null]);
    return random.chance(0.5) ? Object.fromEntries(children(depth)) : children(depth).map(([, child]) => child);
  };
  for (let round = 0; round < 500; round++) {
    const root = { value: value(3), last: 1 };
    const indent = random.pick(['', ' ', '\t']);
    const splicer = new JsonSplicer(Buffer.from(JSON.stringify(root, null, indent)));

    const path = ['value'];
    let holder = root;
    for (
      let inner = root.value;
      typeof inner === 'object' && Object.keys(inner ?? {}).length > 0 && random.chance(0.8);
    ) {
      const key = random.pick(Object.keys(inner));
      path.push(Array.isArray(inner) ? Number(key) : key);
      [holder, inner] = [inner, inner[key]];
    }
    holder[path.at(-1)] = 'né';
    splicer.set(path, 'né');
    expect(splicer.result().toString()).toBe(JSON.stringify(root, null, indent));
  }
});

test.for(['a', 'b', 'c'])('member %s can be taken out, however the line is spaced', (key) => {
  const root = { a: 'a', b: { c: ',"b":' }, c: ['c'] };
  for (const indent of ['', '\t']) {
    const splicer = new JsonSplicer(Buffer.from(JSON.stringify(root, null, indent)));
    splicer.removeMember([key]);
    expect(JSON.parse(splicer.result())).toEqual({ ...root, [key]: undefined });
  }
});

test('of two members with one key, the one that counts is replaced', () => {
  const splicer = new JsonSplicer(Buffer.from('{"a":1,"b":{"a":2},"a":3}'));
  splicer.set(['a'], null);
  expect(splicer.result().toString()).toBe('{"a":1,"b":{"a":2},"a":null}');
});
