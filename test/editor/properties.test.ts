import { expect, test } from 'vitest';
import { locate } from '../../src/editor/model/json-spans.ts';
import { OPERATION_NAMES } from '../../src/log/editor-reports.ts';
import { seededRandom } from '../support/random.ts';
import { generate } from './support/generate.ts';
import { expectHistoryKept, expectSafeClean, expectSound, linesOf, recordsOf } from './support/invariants.ts';
import { clean, remove, repair } from './support/plans.ts';

const SEEDS = Array.from({ length: 60 }, (_, index) => index + 1);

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

test('every value of a JSON line is located, however it is spaced and escaped', () => {
  const random = seededRandom(1);
  const words = ['', 'a', '\\', '"', '\\"', '}],', '日本', '\n', '2'];
  const children = (depth) => Array.from({ length: random.int(0, 3) }, () => [random.pick(words), value(depth - 1)]);
  const value = (depth) => {
    if (depth === 0) return random.pick([...words, -1.5e30, true, null]);
    return random.chance(0.5) ? Object.fromEntries(children(depth)) : children(depth).map(([, child]) => child);
  };
  const check = (json, expected, path) => {
    const { start, end } = locate(json, path);
    expect(JSON.parse(json.toString('utf8', start, end))).toEqual(expected);
    if (typeof expected !== 'object' || expected === null) return;
    const members = Array.isArray(expected) ? expected.entries() : Object.entries(expected);
    for (const [key, child] of members) check(json, child, [...path, key]);
  };
  for (let round = 0; round < 200; round++) {
    const root = { value: value(3) };
    check(Buffer.from(JSON.stringify(root, null, random.pick(['', ' ', '\t']))), root, []);
  }
});
