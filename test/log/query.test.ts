import { expect, test } from 'vitest';
import { Query } from '../../src/log/query.ts';

test.each([
  ['a.*[b]($', 'x a.*[b]($ y', 'a.*[b]($'],
  ['échec ', 'İİİ ÉCHEC', 'ÉCHEC'],
  ['-x \\n', 'tar -X \\N', '-X \\N'],
  ['日本', `${'🫖'.repeat(500)}.日本${'🫖'.repeat(500)}`, '日本'],
  ['n'.repeat(200), `${'.'.repeat(150)}${'N'.repeat(200)}${'.'.repeat(150)}`, 'N'.repeat(200)],
])('%s is found as it is written, in a passage of bounded length', (typed, line, found) => {
  const { text, match } = new Query(typed).passageAt([line], 0);
  expect(text.slice(...match)).toBe(found);
  expect(text.length).toBeLessThanOrEqual(300);
  expect(text.isWellFormed()).toBe(true);
});

test('it is no pattern', () => {
  expect(new Query('a.c').findIn(['abc', 'a.c', 'A.C'])).toEqual([2, 1]);
});

test.each(['', '  ', 'a\nb', 'x'.repeat(201)])('%j is refused', (typed) => {
  expect(() => new Query(typed)).toThrow('one line of 1 to 200 characters');
});
