import type { Need } from '../protocol/responses.ts';
import type { LogEvent, Pane } from '../protocol/types.ts';
import { isUnread } from './pane-log.ts';

/** Most in need first. */
export const NEEDS: readonly Need[] = ['waiting', 'failed', 'finished', 'working', 'idle', 'closed'];

/** What a shell reports after Ctrl-C, and after Ctrl-Z on macOS and on Linux. */
const STOPPED_BY_USER = [130, 146, 148];

/** Without its events, a pane that has failed counts as finished. */
export function needOf({ closed, activity, unread, seen_seq }: Pane, events: readonly LogEvent[] = []): Need {
  if (closed) return 'closed';
  if (activity !== 'idle') return activity === 'waiting' ? 'waiting' : 'working';
  if (unread === 0) return 'idle';
  return finalFailure(events, seen_seq) ? 'failed' : 'finished';
}

export function hasFailed({ kind, meta }: LogEvent): boolean {
  return kind === 'error' || meta?.failed === true || (meta?.exit_code ?? 0) !== 0;
}

export function wasStoppedByUser({ kind, meta }: LogEvent): boolean {
  return kind === 'command' && STOPPED_BY_USER.includes(meta?.exit_code ?? 0);
}

/** The unread failure that a pane's last command or turn ended on. An exit code counts for more than any wording. */
export function finalFailure(events: readonly LogEvent[], seenSeq: number): LogEvent | undefined {
  const start = events.findLastIndex(({ kind }) => ['command', 'prompt', 'reply'].includes(kind));
  const last = events[start];
  const error = events.slice(start + 1).findLast(({ kind }) => kind === 'error');
  if (last?.meta?.exit_code === undefined) {
    return error && [error, last].some((event) => event && isUnread(event, seenSeq)) ? error : undefined;
  }
  return hasFailed(last) && !wasStoppedByUser(last) && isUnread(last, seenSeq) ? (error ?? last) : undefined;
}
