import { expect, onTestFinished, test, vi } from 'vitest';
import { parseCutoff, parseTime } from '../../src/archive/times.ts';
import { seededRandom } from '../support/random.ts';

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
  `1.${'0'.repeat(60)}h`,
])('"%s" is refused with what is accepted', (typed) =>
  expect(() => parseTime('since', typed, now)).toThrow(/"since" must be a duration .*yesterday.*2026-03-02/),
);

test.each([
  ['999999999w', 0],
  ['0050-01-01', 0],
  ['9999-12-31T23:59-12', Date.UTC(9999, 11, 31)],
])('%s is the nearest time that can be written as a date', (typed, time) => {
  expect(parseTime('before', typed, now)).toEqual({ start: time, end: time });
});

test('an instant means the same in any zone, letter case and padding', () => {
  const random = seededRandom(1);
  for (let round = 0; round < 300; round++) {
    const time = random.int(1, 2 ** 31) * 1000 + random.int(0, 999) + 86_400_000;
    const minutes = random.int(-48, 56) * 15;
    const offset = new Date(Math.abs(minutes) * 60_000).toJSON().slice(11, 16);
    const zone = (minutes < 0 ? '-' : '+') + offset.replace(':', random.pick([':', '']));
    const clock = new Date(time + minutes * 60_000)
      .toJSON()
      .slice(0, -1)
      .replace('T', random.pick(['T', 't', ' ']));
    const typed = random.pick(['', '\ufeff', ' ']) + clock + zone + random.pick(['', '\r\n']);
    expect(parseTime('since', typed, now).start, typed).toBe(time);
  }
});

test('what erases takes no capital M for minutes', () => {
  expect(() => parseCutoff('3M', now)).toThrow('minutes or months');
  expect(['3m', '3 MIN'].map((typed) => parseCutoff(typed, now))).toEqual([now - 180_000, now - 180_000]);
});

// Santiago changes its clocks at midnight, and Lord Howe by half an hour.
test.each(['Europe/Berlin', 'America/Santiago', 'Australia/Lord_Howe'])('in %s, days follow on each other', (zone) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => vi.unstubAllEnvs());
  const days = Array.from({ length: 365 }, (_, index) => new Date(Date.UTC(2026, 0, 1 + index)).toJSON().slice(0, 10));
  const periods = days.map((day) => parseTime('since', day, now));
  expect(periods.map(({ start }) => new Date(start).toLocaleDateString('sv'))).toEqual(days);
  expect(periods.slice(1).map(({ start }) => start)).toEqual(periods.slice(0, -1).map(({ end }) => end + 1));
  expect(periods.filter(({ start, end }) => end + 1 - start !== 86_400_000)).toHaveLength(2);
});
