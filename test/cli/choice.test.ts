import { expect, test } from 'vitest';
import { optionNamed } from '../../src/cli/choice.ts';

const OPTIONS = ['Yes', 'Yes, and do not ask again', 'No, and say why'];

test.each([
  ['1', 0],
  [' 3. ', 2],
  ['yes', 0],
  ['YES, and', 1],
  ['no', 2],
])('%j names option %i', (choice, index) => {
  expect(optionNamed(choice, OPTIONS)).toBe(index);
});

test.each([
  ['0', 'is none'],
  ['4', 'is none'],
  ['', 'is none'],
  ['ye', 'could be several'],
])('%j is refused with the list', (choice, fault) => {
  expect(() => optionNamed(choice, OPTIONS)).toThrow(new RegExp(`${fault}.*3\\. No, and say why`, 's'));
});

test('case tells apart what nothing else does, and a number is a label only when it is no place in the list', () => {
  expect(optionNamed('J', ['y', 'j', 'J'])).toBe(2);
  expect(['2', '20'].map((choice) => optionNamed(choice, ['20', '1', '2']))).toEqual([1, 0]);
});
