import type { PaneStatus } from '../../../protocol/types.ts';
import { layoutOf } from '../../../screen/agent/read.ts';
import type { Screen } from '../../../screen/screen.ts';
import { readAgent } from '../../reading.ts';
import type { Precondition } from '../recipe.ts';

/** What must hold of any agent before it is probed. */
export const AT_REST: Precondition[] = [
  {
    holds: ({ screen }) => screen.alternate,
    otherwise: 'the agent draws inline, where a probe would damage the scrollback. Load earlier reads that instead',
  },
  { holds: ({ status }) => status.activity !== 'waiting', otherwise: 'the agent is waiting for an answer' },
  { holds: ({ status }) => status.activity === 'idle', otherwise: 'the agent is working' },
  {
    holds: ({ screen, status }) => isAtEmptyInput(screen, status),
    otherwise: "the agent's input box is not empty, or not in sight",
  },
];

export function isAtEmptyInput(screen: Screen, status: PaneStatus): boolean {
  const reading = readAgent(screen, status);
  return Boolean(reading?.input?.isEmpty && !reading.dialog && !reading.isRunning);
}

/** The rows above the input box, without scrollbar or sidebar. The hints around the box come and go by themselves. */
export function conversationRows(screen: Screen, status: PaneStatus): string[] {
  const markers = readAgent(screen, status)?.markers;
  if (!markers) return screen.rows;
  const { page, input } = layoutOf(screen, markers);
  return page.rows.slice(0, input?.top);
}
