import type { Pane } from '../protocol/types.ts';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** `40s`, `12m`, `3h`, `2d`. */
export function formatAge(ts: number, now = Date.now()): string {
  const age = Math.max(0, now - ts);
  if (age < MINUTE) return `${Math.floor(age / SECOND)}s`;
  if (age < HOUR) return `${Math.floor(age / MINUTE)}m`;
  return age < DAY ? `${Math.floor(age / HOUR)}h` : `${Math.floor(age / DAY)}d`;
}

export function formatAgo(ts: number, now = Date.now()): string {
  return now - ts < MINUTE ? 'just now' : `${formatAge(ts, now)} ago`;
}

/** `12`, or `300+` when there are more than the log holds. */
export function formatUnread({ unread, has_earlier_unread }: Pane): string {
  return has_earlier_unread ? `${unread}+` : String(unread);
}

/** `14:05` today, `Mar 2 14:05` on another day. It avoids `Intl`, whose first use is slow. */
export function formatClock(ts: number, now = Date.now()): string {
  const date = new Date(ts);
  const time = formatTime(ts);
  if (date.toDateString() === new Date(now).toDateString()) return time;
  return `${date.toDateString().slice(4, 7)} ${date.getDate()} ${time}`;
}

/** `14:05`, or `14:05:09`. */
export function formatTime(ts: number, { withSeconds = false } = {}): string {
  return new Date(ts).toTimeString().slice(0, withSeconds ? 8 : 5);
}

/** `2026-03-02 14:05`, in local time. */
export function formatDateTime(ts: number): string {
  const shifted = new Date(ts - new Date(ts).getTimezoneOffset() * MINUTE);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)}ms`;
  if (ms < 10 * SECOND) return `${Math.floor(ms / 100) / 10}s`;
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m ${Math.floor((ms % MINUTE) / SECOND)}s`;
  return `${Math.floor(ms / HOUR)}h ${Math.floor((ms % HOUR) / MINUTE)}m`;
}

export function formatBytes(bytes: number): string {
  return scaled(bytes, [' B', ' KB', ' MB', ' GB']);
}

export function formatCount(count: number): string {
  return scaled(count, ['', 'k', 'M']);
}

function scaled(value: number, [unit, ...larger]: string[]): string {
  if (value >= 999.5 && larger.length > 0) return scaled(value / 1000, larger);
  return `${Number(value.toFixed(value < 10 ? 1 : 0))}${unit}`;
}
