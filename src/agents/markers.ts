import type { AgentName } from '../protocol/types.ts';
import type { Markers } from '../screen/agent/markers.ts';
import type { Agent } from './agent.ts';
import { AGENTS, agentNamed } from './registry.ts';

export const ALL_MARKERS: readonly Markers[] = AGENTS.flatMap(({ markers }) => markers);

/** The ways in which an agent draws itself. */
export function markersOf(name: AgentName): Agent['markers'] {
  return (agentNamed(name) as Agent).markers;
}
