import { expect, test } from 'vitest';
import { changesBetween } from '../../src/client/log-changes.ts';

const event = (id, seq, meta) => ({ id, order: id, seq, meta });
const logOf = (events, log_id = 'first') => ({ log_id, events, events_seq: Math.max(...events.map(({ seq }) => seq)) });
const earlier = logOf([event('b', 2), event('c', 4, { running: true })]);

test.for([
  ['nothing happened', earlier, []],
  ['a command ended and another ran', logOf([event('b', 2), event('c', 5), event('d', 6)]), ['c', 'd']],
  ['a reload brought back what had aged out', logOf([event('a', 1), ...earlier.events]), []],
  ['an event was added above the oldest', logOf([event('a', 5), ...earlier.events]), ['a']],
  ['a kill had an end take the number of a lost revision', logOf([event('b', 2), event('c', 4)]), ['c']],
  ['a kill had a new event take such a number', logOf([event('b', 2), event('c', 3), event('d', 4)]), ['c', 'd']],
  ['the pane was forgotten', logOf([event('b', 2)], 'second'), ['b']],
])('the changes when %s', ([, later, ids]) => {
  expect(changesBetween(earlier, later).map(({ id }) => id)).toEqual(ids);
});
