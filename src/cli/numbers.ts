import { UsageError } from './command.ts';

export function wholeNumber(flag: string, typed: string): number {
  if (/^\s*\d{1,15}\s*$/.test(typed)) return Number(typed);
  throw new UsageError(`${flag} must be a whole number, not "${typed}".`);
}

/** In milliseconds. A bare number is seconds. */
export function duration(flag: string, typed: string): number {
  const [, amount, unit] = /^\s*(\d{1,9}(?:\.\d*)?|\.\d+) ?([smh]?)\s*$/.exec(typed.toLowerCase()) ?? [];
  if (amount === undefined) throw new UsageError(`${flag} must be seconds, or a time such as 5m; not "${typed}".`);
  return Number(amount) * (unit === 'h' ? 3_600_000 : unit === 'm' ? 60_000 : 1000);
}
