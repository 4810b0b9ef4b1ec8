import { Refusal } from '../protocol/refusal.ts';
import { oneLine } from '../text/text.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
/** Each unit's name starts with its letter. Months and years have no fixed length, and are left out. */
const DURATION = /^(\d{1,9}(?:\.\d+)?) ?([smhdw]|(?:sec|second|min|minute|hr|hour|day|week)s?)(?: ago)?$/;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d(?::?\d\d)?)?)?$/;
const MAX_LENGTH = 60;
const DAYS_BACK: Record<string, number> = { today: 0, yesterday: 1 };
const ACCEPTED =
  'a duration (90m, 1h, 2d), today, yesterday, or a date (2026-03-02, 2026-03-02T14:05, 2026-03-02T14:05Z)';

/** The first and the last millisecond of a time. They differ for a whole day. */
interface Period {
  start: number;
  end: number;
}

/** A time as a person types it. `name` says in a refusal what it was given for. */
export function parseTime(name: string, typed: string, now: number): Period {
  const text = typed.trim().replace(/\s+/g, ' ').toLowerCase();
  const period = text.length > MAX_LENGTH ? null : periodOf(text, now);
  if (period && !Number.isNaN(period.start)) return { start: inRange(period.start), end: inRange(period.end) };
  throw new Refusal(400, `bad_${name}`, `"${name}" must be ${ACCEPTED}; not "${oneLine(typed, 40)}".`);
}

/** The time before which everything is to be erased. Whoever types `3M` there may well mean to keep three months. */
export function parseCutoff(typed: string, now: number): number {
  if (/^\s*[\d.]+\s*M\b/.test(typed)) {
    const message = `"before" (${oneLine(typed, 40)}) could be minutes or months. Write it with "min", or in days, as in 90d.`;
    throw new Refusal(400, 'bad_before', message);
  }
  return parseTime('before', typed, now).start;
}

function periodOf(text: string, now: number): Period | null {
  const [, amount, unit = ''] = DURATION.exec(text) ?? [];
  if (amount) return instant(now - Math.round(Number(amount) * (UNIT_MS[unit.charAt(0)] ?? 0)));
  if (Object.hasOwn(DAYS_BACK, text)) return localDay(new Date(now), -(DAYS_BACK[text] ?? 0));

  const [, date, time, zone = ''] = ISO_DATE.exec(text) ?? [];
  // `Date` takes the 30th of February for a day in March.
  if (!date || new Date(date).toJSON()?.slice(0, 10) !== date) return null;
  if (!time) return localDay(new Date(`${date}T12:00`), 0);
  const offset = zone.replace(/^([+-]\d\d):?(\d\d)?$/, (_, hours, minutes = '00') => `${hours}:${minutes}`);
  return instant(Date.parse(`${date}T${time}${offset.toUpperCase()}`));
}

/** No event is outside these years, and a time within them can always be written as a date again. */
function inRange(time: number): number {
  return Math.min(Math.max(time, 0), Date.UTC(9999, 11, 31));
}

function instant(time: number): Period {
  return { start: time, end: time };
}

function localDay(within: Date, daysLater: number): Period {
  const midnight = (days: number) => new Date(new Date(within).setDate(within.getDate() + days)).setHours(0, 0, 0, 0);
  return { start: midnight(daysLater), end: midnight(daysLater + 1) - 1 };
}
