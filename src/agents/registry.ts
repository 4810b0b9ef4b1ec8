import type { Agent } from './agent.ts';

export const AGENTS: Agent[] = [];

export function agentNamed(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}
