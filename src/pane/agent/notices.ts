import type { LifecycleType } from '../../hooks/types.ts';
import { orderAfter } from '../../log/order.ts';
import type { PaneLog } from '../../log/pane-log.ts';
import type { EventKind } from '../../protocol/types.ts';
import { orderAt } from './replace-events.ts';
import type { HookReport } from './services.ts';

/** The best source that a pane has besides its hooks. */
export type Coverage = 'none' | 'screen' | 'transcript';

const ALWAYS: Coverage[] = ['none', 'screen', 'transcript'];

/** When each report is logged. At other times a better source tells the same, and the report only wakes the pane. */
const LOGGED: Record<LifecycleType, Coverage[]> = {
  session_start: ALWAYS,
  session_end: ALWAYS,
  notification: ALWAYS,
  subagent_start: ALWAYS,
  subagent_stop: ALWAYS,
  task_created: ALWAYS,
  task_completed: ALWAYS,
  compacted: ['none', 'screen'],
  interrupt: ['none', 'screen'],
  prompt: ['none'],
  permission: ['none'],
  failure: ['none'],
  stop: ['none'],
  idle: [],
  compacting: [],
  tool_start: [],
  tool_end: ['none'],
};

const KINDS: Partial<Record<LifecycleType, EventKind>> = { prompt: 'prompt', failure: 'error', tool_end: 'tool' };

export function logReport(
  log: PaneLog,
  { event, historical }: HookReport,
  coverage: Coverage,
  notBefore?: string,
): void {
  const { id, ts, type, text, tool, subagent } = event;
  // A subagent's tool calls are neither in the pane's transcript nor on its screen.
  const isWanted = LOGGED[type].includes(coverage) || (type === 'tool_end' && subagent);
  const isTold = coverage === 'transcript' && type === 'session_start' && event.reason === 'clear';
  if (!isWanted || isTold || log.events.some(({ meta }) => meta?.hook === id)) return;

  const meta = { hook: id, ...(tool ? { tool: tool.name, failed: tool.failed } : { reason: type }) };
  const draft = { ts, kind: KINDS[type] ?? 'notice', text, source: 'hook', historical, meta } as const;
  const anchor = historical ? orderAt(ts, log.events) : undefined;
  if (anchor) log.put({ ...draft, id: `h${id}`, order: orderAfter(anchor, log.seq + 1) });
  else log.append(draft, notBefore);
}
