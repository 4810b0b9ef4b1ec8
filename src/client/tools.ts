import type { AgentInfo, Capability } from '../protocol/responses.ts';
import type { Tool } from '../protocol/types.ts';

/** What can run in a pane: a shell, another program, or one of the agents that the daemon names. */
export class Tools {
  constructor(private readonly agents: AgentInfo[] = []) {}

  label(tool: Tool): string {
    if (tool === 'shell') return 'Shell';
    return tool === 'other' ? 'Program' : (this.#agent(tool)?.label ?? tool);
  }

  has(tool: Tool, capability: Capability): boolean {
    return this.#agent(tool)?.capabilities.includes(capability) ?? false;
  }

  #agent(tool: Tool): AgentInfo | undefined {
    return this.agents.find(({ name }) => name === tool);
  }
}
