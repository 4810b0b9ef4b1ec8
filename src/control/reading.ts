import { markersOf } from '../agents/markers.ts';
import { type AgentName, isAgentName, type PaneStatus } from '../protocol/types.ts';
import { type AgentScreen, readAgentScreen } from '../screen/agent/read.ts';
import { fingerprint } from '../screen/fingerprint.ts';
import { findRequest } from '../screen/request.ts';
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
  if (reading) return reading.dialog;
  const request = findRequest(screen);
  // Most text could be a question, until the pane's process has said whether it is.
  return request && (status.question || request.clarity === 'plain') ? request.dialog : null;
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
