import type { Milestone, PaneDigest } from '../protocol/responses.ts';
import type { LogEvent, Question } from '../protocol/types.ts';
import { decodeCommonEntities } from '../text/entities.ts';
import { oneLine } from '../text/text.ts';
import { withoutEchoes } from './echoes.ts';
import { failuresIn, hasFailed, NEEDS, needOf, seemsToHaveFailed, wasStoppedByUser } from './need.ts';
import { byOrder } from './order.ts';
import { isUnread } from './pane-log.ts';
import type { PaneRecord } from './pane-record.ts';

export const MAX_MILESTONES = 12;
export const MAX_MILESTONE_TEXT = 200;

/** A pane's record, and when the user last read it. */
interface Followed {
  record: PaneRecord;
  seenAt: number | null;
}

/** `earlier` are unread events that the log no longer has. */
export function digestOf(followed: Followed, earlier: readonly LogEvent[] = []): PaneDigest {
  const pane = followed.record.toJSON();
  const news = [...earlier, ...newsIn(followed)];
  return {
    ...pane,
    need: needOf(pane, followed.record.log.events),
    milestones: milestonesOf(withoutEchoes(news).filter((event) => !isEventOf(pane.question, event))),
    files: filesEditedIn(news),
    failures: withoutRepeats(failuresIn(news)).slice(-MAX_MILESTONES).map(toMilestone),
  };
}

/** Of those that wait, the longest wait comes first. Of the rest, the latest change. */
export function byNeed(left: PaneDigest, right: PaneDigest): number {
  if (left.need !== right.need) return NEEDS.indexOf(left.need) - NEEDS.indexOf(right.need);
  if (left.need === 'waiting') return left.state_since - right.state_since;
  // A busy pane is active all the time, and would keep changing places.
  if (left.need === 'working' || left.need === 'closed') return right.state_since - left.state_since;
  return (right.last_activity_at ?? 0) - (left.last_activity_at ?? 0);
}

/** What is unread, and what a transcript dates after the last reading though the daemon was not there to see it. */
export function newsIn({ record: { log }, seenAt }: Followed, seenSeq = log.seenSeq): LogEvent[] {
  const wasMissed = ({ historical, ts }: LogEvent) => historical && (ts ?? 0) > (seenAt || Number.POSITIVE_INFINITY);
  return log.events.filter((event) => isUnread(event, seenSeq) || wasMissed(event));
}

/** The events that tell the most, in their order. Among equals the newer win. */
export function milestonesOf(events: readonly LogEvent[]): Milestone[] {
  const weights = new Map(events.map((event, index) => [event, weightOf(event, events[index + 1])]));
  const weight = (event: LogEvent): number => weights.get(event) ?? 0;
  return withoutRepeats(events.filter((event) => weight(event) > 0))
    .sort((left, right) => weight(left) - weight(right))
    .slice(-MAX_MILESTONES)
    .sort(byOrder)
    .map(toMilestone);
}

/** An event's text, and how it ended if that was badly. */
export function withOutcome(text: string, event: LogEvent): string {
  if (wasStoppedByUser(event)) return `${text} (stopped)`;
  if (event.meta?.exit_code) return `${text} (exit ${event.meta.exit_code})`;
  if (seemsToHaveFailed(event)) return `${text} (probably failed)`;
  return event.meta?.failed ? `${text} (failed)` : text;
}

function weightOf(event: LogEvent, next: LogEvent | undefined): number {
  switch (event.kind) {
    case 'prompt':
    case 'gap':
      return 5;
    case 'command':
      return hasFailed(event) && !wasStoppedByUser(event) ? 5 : 4;
    case 'reply':
      // An agent's last words in a turn are its result. The others are commentary.
      return next?.kind === 'tool' ? 1 : 5;
    case 'error':
    case 'question':
    case 'answer':
      return 4;
    case 'tool':
      return hasFailed(event) || event.meta?.exit_code !== undefined ? 3 : Number(event.file !== undefined) * 2;
    case 'notice':
      return event.meta?.exit_code === undefined ? 1 : 5;
    case 'output':
      return next ? 0 : 4;
  }
}

/** Keeps the last of the events that read the same. */
function withoutRepeats(events: LogEvent[]): LogEvent[] {
  return [...new Map(events.map((event) => [`${event.kind} ${lineOf(event)}`, event])).values()].sort(byOrder);
}

function toMilestone(event: LogEvent): Milestone {
  return { text: lineOf(event), kind: event.kind, ts: event.ts, event_id: event.id };
}

/** An event in one line. */
export function lineOf(event: LogEvent): string {
  return withOutcome(oneLine(gistOf(event) ?? '', MAX_MILESTONE_TEXT), event);
}

function gistOf({ kind, text }: LogEvent): string | undefined {
  if (kind === 'output') return text.trimEnd().split('\n').at(-1);
  if (kind === 'error') return text.trim().split('\n')[0];
  // A reply's first paragraph, unless that is only a heading or a word.
  return kind === 'reply' ? decodeCommonEntities(text.replace(/(?<=.{40})\n\n.*/s, '')) : text;
}

function filesEditedIn(events: readonly LogEvent[]): PaneDigest['files'] {
  const files = new Map<string, PaneDigest['files'][number]>();
  for (const { file } of events.filter((event) => !hasFailed(event) && !event.meta?.running)) {
    if (!file) continue;
    const { added = 0, removed = 0 } = files.get(file.path) ?? {};
    files.set(file.path, { path: file.path, added: added + (file.added ?? 0), removed: removed + (file.removed ?? 0) });
  }
  return [...files.values()];
}

/** A question's id is that of its event, with a suffix once its dialog has shown more. */
export function isEventOf(question: Question | null, { id }: LogEvent): boolean {
  return question !== null && (question.id === id || question.id.startsWith(`${id}-`));
}
