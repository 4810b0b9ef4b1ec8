import type { HistoryQuery } from '../protocol/history.ts';
import { formatDateTime } from './format.ts';

/** The keys are what the archive takes for `kind`. */
export const KIND_LABELS: Record<string, string> = {
  command: 'Commands',
  prompt: 'Prompts',
  reply: 'Replies',
  tool: 'Tool calls',
  'question,answer': 'Questions',
  error: 'Errors',
  output: 'Output',
  'notice,gap': 'Notices and gaps',
};

/** What a History view is narrowed to. An empty field lets everything through. */
export interface HistoryChoice {
  text: string;
  /** A directory, with those below it. */
  project: string;
  /** `2026-03-02`, in the reader's time zone. */
  day: string;
  kind: string;
  isFailed: boolean;
}

export const EVERYTHING: HistoryChoice = { text: '', project: '', day: '', kind: '', isFailed: false };

/** A day goes as two instants: the daemon may be in another time zone. */
export function queryOf({ text, project, day, kind, isFailed }: HistoryChoice): HistoryQuery {
  return {
    q: text.trim() || undefined,
    cwd: project || undefined,
    kind: kind || undefined,
    failed: isFailed,
    ...(day && { since: new Date(`${day}T00:00`).toJSON(), until: new Date(`${day}T23:59:59.999`).toJSON() }),
  };
}

export function isNarrowed({ project, day, kind, isFailed }: HistoryChoice): boolean {
  return Boolean(project || day || kind || isFailed);
}

export function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;
}

export function dayOf(ts: number, daysEarlier = 0): string {
  const date = new Date(ts);
  return formatDateTime(date.setDate(date.getDate() - daysEarlier)).slice(0, 10);
}

/** `Today`, `Yesterday`, `Mon Mar 2`, and in another year `Mon Mar 2 2026`. */
export function describeDay(day: string, now = Date.now()): string {
  if (day === dayOf(now)) return 'Today';
  if (day === dayOf(now, 1)) return 'Yesterday';
  const date = new Date(`${day}T12:00`).toDateString().replace(' 0', ' ');
  return date.replace(` ${new Date(now).getFullYear()}`, '');
}

/** What stands above an event in a list: its day, unless the event before it has the same. */
export function dayHeading(event: { ts: number | null }, previous?: { ts: number | null }): string {
  const [own, other] = [event, previous].map(
    (it) => it && (it.ts === null ? 'Time unknown' : describeDay(dayOf(it.ts))),
  );
  return own === other ? '' : (own ?? '');
}
