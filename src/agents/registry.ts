import type { AgentInfo, Capability } from '../protocol/responses.ts';
import type { Agent, AgentStore, ConversationRef } from './agent.ts';
import * as registered from './registered.ts';

export type AgentWith<Part extends keyof Agent> = Agent & Required<Pick<Agent, Part>>;

export const AGENTS: Agent[] = Object.values(registered);
export const AGENT_NAMES = AGENTS.map(({ name }) => name);

/** What clients, which load no agent's code, are told of each. */
export const AGENT_INFO: AgentInfo[] = AGENTS.map(({ name, label, store }) => {
  const capabilities: Capability[] = [];
  if (store) capabilities.push('conversations');
  if (store?.isEditable) capabilities.push('editor');
  return { name, label, capabilities };
});

export function agentNamed(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

/** The store that a conversation is in. */
export function storeOf({ agent }: ConversationRef): AgentStore {
  return agentNamed(agent)?.store as AgentStore;
}

export function agentsWith<Part extends 'store' | 'hook'>(part: Part): AgentWith<Part>[] {
  return AGENTS.filter((agent): agent is AgentWith<Part> => agent[part] !== undefined);
}
