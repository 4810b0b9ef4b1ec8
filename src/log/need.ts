import type { Need } from '../protocol/responses.ts';
import type { LogEvent, Pane } from '../protocol/types.ts';
import { isUnread } from './pane-log.ts';

/** Most in need first. */
export const NEEDS: readonly Need[] = ['waiting', 'failed', 'finished', 'working', 'idle', 'closed'];

/** What a shell reports after Ctrl-C, and after Ctrl-Z on macOS and on Linux. */
const STOPPED_BY_USER = [130, 146, 148];

/** Without its events, a pane that has failed and ended counts as finished. */
export function needOf(pane: Pane, events: readonly LogEvent[] = []): Need {
  const { closed, activity, unread, seen_seq } = pane;
  if (closed) return 'closed';
  if (activity === 'waiting') return 'waiting';
  if (activity === 'running') return hasUnreadCrash(pane) ? 'failed' : 'working';
  if (unread === 0) return 'idle';
  return finalFailure(events, seen_seq) ? 'failed' : 'finished';
}

export function hasUnreadCrash({ failure, seen_seq }: Pick<Pane, 'failure' | 'seen_seq'>): boolean {
  return failure !== undefined && failure.news_seq > seen_seq;
}

export function hasFailed(event: LogEvent): boolean {
  const { kind, meta } = event;
  return kind === 'error' || meta?.failed === true || (meta?.exit_code ?? 0) !== 0 || seemsToHaveFailed(event);
}

/** Only its output says that it failed. */
export function seemsToHaveFailed({ meta }: LogEvent): boolean {
  return meta?.exit_code === undefined && meta?.guess === 'failed';
}

/** It ended well, whatever errors it printed on the way. */
export function hasPassed({ meta }: LogEvent): boolean {
  return meta?.exit_code === undefined ? meta?.guess === 'passed' : meta.exit_code === 0;
}

export function wasStoppedByUser({ kind, meta }: LogEvent): boolean {
  return kind !== 'tool' && STOPPED_BY_USER.includes(meta?.exit_code ?? 0);
}

/** A command, a part of an agent's turn, or the end of a pane's own program: each outdates the errors before it. */
function isTurningPoint({ kind, meta }: LogEvent): boolean {
  return ['command', 'prompt', 'reply'].includes(kind) || (kind === 'notice' && meta?.exit_code !== undefined);
}

/** The unread failure that a pane's last command or turn ended on. An exit code counts for more than any wording. */
export function finalFailure(events: readonly LogEvent[], seenSeq: number): LogEvent | undefined {
  const start = events.findLastIndex(isTurningPoint);
  const last = events[start];
  if (last && (hasPassed(last) || wasStoppedByUser(last))) return undefined;
  const error = events.slice(start + 1).findLast(({ kind }) => kind === 'error');
  const failure = error ?? (last && hasFailed(last) ? last : undefined);
  return [error, last].some((event) => event && isUnread(event, seenSeq)) ? failure : undefined;
}

/** The failures among some events, less the errors of commands that went on to pass. */
export function failuresIn(events: readonly LogEvent[]): LogEvent[] {
  let isForgiven = false;
  return events.filter((event) => {
    if (isTurningPoint(event)) isForgiven = event.kind === 'command' && hasPassed(event);
    return hasFailed(event) && !wasStoppedByUser(event) && !(isForgiven && event.kind === 'error');
  });
}
