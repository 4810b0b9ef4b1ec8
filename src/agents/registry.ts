import type { Agent } from './agent.ts';
import { claude } from './claude/index.ts';

export const AGENTS: Agent[] = [claude];

export function agentNamed(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}
