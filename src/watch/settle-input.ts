import type { WatchedPane } from '../pane/watched-pane.ts';
import { isForegroundWorking } from '../process/working.ts';
import { systemClock as clock } from '../util/system-clock.ts';

const RECHECK_MS = 10;
/** A shell that is busy will soon show why. A program may just be busy with its job. */
const BUSY_LIMIT_MS = { usual: 3000, job: 250 };
/** A line that was typed this long ago, and not entered, is not about to be. */
const TYPED_MS = 1000;
/** An agent, or a shell on another machine, can be asleep with keys still to answer. */
const UNSEEN_ECHO_MS = 300;

/**
 * Polls a pane until its log shows the effect of the keys that it has been sent. A single poll can come before the
 * program has read them, and would show the command before. With `isTypedAhead`, only keys from before the last poll count.
 */
export async function settleInput(pane: WatchedPane, { isTypedAhead = false } = {}): Promise<void> {
  const startedAt = clock.now();
  // tmux has passed on all earlier keys by the time that it answers this.
  if (!isTypedAhead || !pane.history?.cursor) await pane.refresh();
  while (pane.history?.cursor && !pane.record.isClosed) {
    // Asked first: what a program wrote before it went to sleep is in the capture that follows.
    const wasWorking = await isForegroundWorking(pane.history.cursor.pid);
    await pane.refresh();
    const waitedMs = clock.now() - startedAt;
    if (waitedMs >= busyLimitOf(pane) || !(wasWorking || mayAnswerYet(pane, waitedMs, clock.date()))) return;
    await new Promise<void>((resolve) => clock.after(RECHECK_MS, resolve));
  }
}

function busyLimitOf({ history, record }: WatchedPane): number {
  if (history?.cursor?.owner === 'agent') return record.status.activity === 'running' ? 0 : BUSY_LIMIT_MS.usual;
  const hasJob = history?.cursor?.owner !== 'shell' || hasRunningCommand(record);
  return hasJob && record.status.activity === 'running' ? BUSY_LIMIT_MS.job : BUSY_LIMIT_MS.usual;
}

function mayAnswerYet({ history, record }: WatchedPane, waitedMs: number, date: number): boolean {
  const { owner, isAtEmptyPrompt } = history?.cursor ?? {};
  if (owner === 'program' || record.isClosed) return false;
  if (owner !== 'shell' && waitedMs < UNSEEN_ECHO_MS) return true;
  if (owner === 'agent' || isAtEmptyPrompt || record.status.question || hasRunningCommand(record)) return false;
  return date - (record.lastActivityAt ?? record.stateSince) < TYPED_MS;
}

function hasRunningCommand({ log }: WatchedPane['record']): boolean {
  return log.events.findLast(({ kind }) => kind === 'command')?.meta?.running === true;
}
