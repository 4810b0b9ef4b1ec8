import { newsSeqOf } from '../../log/pane-log.ts';
import { isAgentName, type LogEvent } from '../../protocol/types.ts';
import type { PaneWithLog } from '../follow-pane.ts';

/** How long a pane must stay still to count as done when its log does not say so, as after an interrupted turn. */
export const QUIET_MS = 1500;

export interface WaitResult {
  reason: 'done' | 'text' | 'question' | 'closed' | 'timeout';
  event: LogEvent | null;
}

/** Which part of a pane's log counts. */
export interface WaitRange {
  /** Only what appeared or ended after this `events_seq`. */
  after?: number;
  /** The first command to end after it, rather than the one that the pane comes to rest on. */
  isExact?: boolean;
}

export interface Ending extends WaitResult {
  /** It holds only if the pane now stays as it is for `QUIET_MS`. */
  needsQuiet?: boolean;
}

/** What a wait would end with in this view, or null if it goes on. */
export function endingIn(view: PaneWithLog, { after, isExact }: WaitRange): Ending | null {
  const { pane, events } = view;
  const isNew = (event?: LogEvent): event is LogEvent => event !== undefined && newsSeqOf(event) > (after ?? -1);
  const first = isExact && events.find((event) => event.kind === 'command' && hasEnded(event) && isNew(event));
  if (first) return { reason: 'done', event: first };

  const last = lastWork(view);
  if (pane.closed) return { reason: 'closed', event: isNew(last) ? last : null };
  if (pane.activity === 'running') return null;
  if (pane.activity === 'waiting') {
    const question = events.findLast(({ kind }) => kind === 'question');
    const isOld = after !== undefined && !isNew(question);
    return isOld && isExact ? null : { reason: 'question', event: question ?? null, needsQuiet: isOld };
  }

  if (isNew(last) && hasEnded(last)) return { reason: 'done', event: last };
  // An agent that was started with a prompt is idle for a moment first.
  if (after === undefined && !last) return { reason: 'done', event: null, needsQuiet: isAgentName(pane.tool) };
  if (events.some(isNew))
    return { reason: 'done', event: last && isCurrent(last, after) ? last : null, needsQuiet: true };
  return isExact ? null : { reason: 'done', event: null, needsQuiet: true };
}

/** The last command or, since an agent was started, the last step of a turn. For a plain program, its exit. */
export function lastWork({ pane, events }: PaneWithLog): LogEvent | undefined {
  if (!isAgentName(pane.tool)) return gapOverCommand(events) ? undefined : events.findLast(isShellWork);
  const step = events.findLast(({ kind }) => ['command', 'prompt', 'reply', 'tool', 'error'].includes(kind));
  return step?.kind === 'command' ? undefined : step;
}

/**
 * The gap that took the last command's line, as `clear; make` or a flood can without the shell integration. The last
 * command in the log is then the one before.
 */
export function gapOverCommand(events: readonly LogEvent[]): LogEvent | undefined {
  const work = events.findLast(isShellWork);
  if (!work || !hasEnded(work)) return undefined;
  const lastOutput = events.findLastIndex(({ kind }) => kind === 'output' || kind === 'error');
  return events
    .slice(events.indexOf(work), lastOutput + 1)
    .findLast(({ kind, seq }) => kind === 'gap' && seq > work.seq);
}

/** A turn ends on a reply or an error: after a prompt or a tool call, more is to be expected. */
function hasEnded({ kind, meta }: LogEvent): boolean {
  return !meta?.running && kind !== 'prompt' && kind !== 'tool';
}

/** Whether what came after `after` can be part of this work. A command that had ended is the one before. */
function isCurrent(work: LogEvent, after = -1): boolean {
  return newsSeqOf(work) > after || !hasEnded(work);
}

function isShellWork({ kind, meta }: LogEvent): boolean {
  return kind === 'command' || (kind === 'notice' && meta?.exit_code !== undefined);
}
