import { expect, test } from 'vitest';
import { parseTime } from '../../src/archive/times.ts';

const local = (...parts) => new Date(...parts).getTime();
const now = local(2026, 2, 10, 15, 30);

test.each([
  ['90m', now - 5_400_000],
  [' 2D ', now - 172_800_000],
  ['2 Hours ago', now - 7_200_000],
  ['10min', now - 600_000],
  ['1\u00a0week', now - 604_800_000],
  ['2026-03-02  14:05\r', local(2026, 2, 2, 14, 5)],
  ['2026-03-02\t14:05  +0100', Date.UTC(2026, 2, 2, 13, 5)],
  ['1.5h', now - 5_400_000],
  ['2026-03-02T14:05', local(2026, 2, 2, 14, 5)],
  ['2026-03-02 14:05:09', local(2026, 2, 2, 14, 5, 9)],
  ['2026-03-02t14:05z', Date.UTC(2026, 2, 2, 14, 5)],
  ['2026-03-02T14:05:00.250+0530', Date.UTC(2026, 2, 2, 8, 35, 0, 250)],
  ['2026-03-02T14:05-08', Date.UTC(2026, 2, 2, 22, 5)],
])('%s is an instant', (typed, time) => {
  expect(parseTime('since', typed, now)).toEqual({ start: time, end: time });
});

test.each([
  ['Today', 10],
  ['yesterday', 9],
  ['2026-03-02', 2],
])('%s is a whole local day', (typed, day) => {
  expect(parseTime('since', typed, now)).toEqual({ start: local(2026, 2, day), end: local(2026, 2, day + 1) - 1 });
});

test.each([
  '',
  '5',
  'last tuesday',
  '-1h',
  '2 months',
  '500ms',
  '2026-02-30',
  '2026-13-01',
  '2026-03-02T25:00',
  '03/02/2026',
  'constructor',
])('"%s" is refused with what is accepted', (typed) =>
  expect(() => parseTime('since', typed, now)).toThrow(/"since" must be a duration .*yesterday.*2026-03-02/),
);
