import { expect, test } from 'vitest';
import { MAX_CWD, parseFilter } from '../../src/archive/filter.ts';
import { Refusal } from '../../src/protocol/refusal.ts';
import { fold } from '../../src/text/fold.ts';
import { temporaryArchive } from '../support/archive.ts';
import { seededRandom } from '../support/random.ts';

/** What means something to SQL, to FTS5, to JSON or to a pattern. */
const SYNTAX = [...`"'*^%_\\:+-(){}[]?.,;$ `, '""', '--', ' OR ', ' AND ', ' NOT ', 'NEAR(', 'text:', '?1', '\\u0041'];
const LETTERS = ['a', 'B', 'ß', 'İ', 'я', '界', '🎉'];
const ODD = [
  '',
  ' ',
  '\n',
  '\r\n',
  '\0',
  '\x1b[2J',
  '\ufeff',
  '\ud83d',
  '9'.repeat(30),
  ' '.repeat(50_000),
  '/a'.repeat(25_000),
];
const PIECES = {
  q: [...SYNTAX, ...LETTERS],
  since: [
    'today',
    '1',
    '999999999',
    '.5',
    'w',
    'm',
    ' ago',
    '0000-01-01',
    '2026-02-28',
    '9999-12-31',
    'T24:00',
    'Z',
    '-12',
  ],
  cwd: ['/', '/work', '..', ...SYNTAX],
  kind: ['command', 'Replies', ',', 'constructor'],
  before: ['1', '-', '_', '1_1', '999999999999999'],
};

const jumble = (random, pieces, most) =>
  Array.from({ length: random.int(1, most) }, () => random.pick(pieces)).join('');

test('any filter gives a page, or a short refusal that names its field', async () => {
  const { add, find } = temporaryArchive();
  await add([{ text: 'make' }]);
  const random = seededRandom(1);
  const fields = Object.entries({ ...PIECES, until: PIECES.since, after: PIECES.before });
  let pages = 0;
  for (let round = 0; round < 1000; round++) {
    const chosen = Array.from({ length: random.int(1, 2) }, () => random.pick(fields));
    const query = Object.fromEntries(
      chosen.map(([name, pieces]) => [name, jumble(random, random.chance(0.3) ? [...pieces, ...ODD] : pieces, 3)]),
    );
    const result = await (async () => find(query))().catch((error) => error);
    const context = JSON.stringify(query).slice(0, 200);
    if (result.events) {
      pages++;
      continue;
    }
    expect(result, context).toBeInstanceOf(Refusal);
    const field = result.code.replace('bad_', '');
    const isCursor = field === 'cursor' && ('before' in query || 'after' in query);
    expect(result.status === 400 && (isCursor || field in query), context).toBe(true);
    expect(result.message, context).toMatch(/^\P{Cc}{20,250}$/u);
    expect(result.message, context).not.toContain('undefined');
  }
  expect(pages).toBeGreaterThan(100);
});

test('searched text and folders stay text, whatever syntax they look like', async () => {
  const { add, texts } = temporaryArchive();
  const random = seededRandom(2);
  // More than the newest stretch, which a short text is looked for in without the index.
  const events = Array.from({ length: 300 }, (_, index) => ({
    text: `job ${index}`,
    body: jumble(random, PIECES.q, 8).trim(),
    cwd: `/d${jumble(random, SYNTAX, 2)}`,
  }));
  await add(events);
  const those = (passes) => events.filter(passes).map(({ text }) => text);
  for (let round = 0; round < 40; round++) {
    const { body, cwd } = random.pick(events);
    const q = [...body].slice(random.int(0, 2), random.int(3, 12)).join('').trim() || '"';
    expect(await texts({ q, limit: 300 }), q).toEqual(those((event) => fold(event.body).includes(fold(q))));
    expect(await texts({ cwd, limit: 300 }), cwd).toEqual(those((event) => event.cwd === cwd));
  }
});

test('a folder is taken up to its limit, and refused past it', async () => {
  const cwd = '/a'.repeat(MAX_CWD / 2);
  expect(await temporaryArchive().texts({ cwd })).toEqual([]);
  expect(() => parseFilter({ cwd: `${cwd}a` })).toThrow('at most 4096 characters');
});

test('a time before any event is no mistake', () => {
  expect(parseFilter({ until: '1950-01-01' }).until).toBe(0);
});
