import { markersOf } from '../agents/markers.ts';
import { type AgentName, isAgentName, type PaneStatus } from '../protocol/types.ts';
import { type AgentScreen, readAgentScreen } from '../screen/agent/read.ts';
import { findDialog } from '../screen/dialog.ts';
import { fingerprint } from '../screen/fingerprint.ts';
import type { Screen } from '../screen/screen.ts';

export function agentOf({ tool }: PaneStatus): AgentName | undefined {
  return isAgentName(tool) ? tool : undefined;
}

export function readAgent(screen: Screen, status: PaneStatus): AgentScreen | undefined {
  const agent = agentOf(status);
  return agent ? readAgentScreen(screen, markersOf(agent)) : undefined;
}

export function dialogOn(screen: Screen, status: PaneStatus): AgentScreen['dialog'] {
  const reading = readAgent(screen, status);
  return reading ? reading.dialog : findDialog(screen);
}

/** Exactly the same text and cursor. */
export function isSameScreen(left: Screen, right: Screen): boolean {
  return hasSameCursor(left, right) && left.rows.join('\n') === right.rows.join('\n');
}

/** Whether more has changed than spinners and timers. */
export function hasReacted(before: Screen, after: Screen): boolean {
  return !hasSameCursor(before, after) || fingerprint(before.rows) !== fingerprint(after.rows);
}

function hasSameCursor({ cursor: left }: Screen, { cursor: right }: Screen): boolean {
  return left.x === right.x && left.y === right.y;
}
