import { processes } from '../process/system.ts';
import type { ProcessInfo, ProcessTable } from '../process/table.ts';
import type { Agent, AgentProcess, Environment } from './agent.ts';
import { programOf } from './program.ts';
import { AGENTS } from './registry.ts';

/** A build may have hundreds. An agent is among the first, behind a wrapper or two at most. */
const MAX_PROCESSES = 24;

interface Member extends ProcessInfo {
  args: string[];
  agent: Agent | undefined;
  /** The members above it, and itself. */
  lineage: number[];
}

/** The agent that has a pane's terminal. One that is suspended, or runs in the background, does not count. */
export async function findAgent(panePid: number, table: ProcessTable = processes): Promise<AgentProcess | null> {
  const members = await foregroundOf(panePid, table);
  const outermost = members.find(({ agent }) => agent);
  if (!outermost?.agent) return null;

  const { agent, pid, args, startedAt } = outermost;
  const family = members.filter(({ lineage }) => lineage.includes(pid));
  // A launcher may set the variables for the process that does the work.
  const innermost = family.findLast((member) => member.agent === agent) ?? outermost;
  const env = pickVariables(await table.environment(innermost.pid), ['HOME', ...(agent.store?.variables ?? [])]);
  return { agent, pid, pids: family.map((member) => member.pid), args, startedAt, env };
}

/** The foreground process group, breadth first from its leader. */
async function foregroundOf(panePid: number, table: ProcessTable): Promise<Member[]> {
  const group = (await table.info(panePid))?.foreground ?? 0;
  const members: Member[] = [];
  const queue = group > 0 ? [{ pid: group, above: [] as number[] }] : [];
  for (const { pid, above } of queue) {
    const info = await table.info(pid);
    if (info?.group !== group) continue;
    const program = programOf(await table.argv(pid));
    const lineage = [...above, pid];
    members.push({ ...info, args: program.args, agent: AGENTS.find((agent) => agent.recognises(program)), lineage });
    const children = (await table.children(pid)).slice(0, MAX_PROCESSES - queue.length);
    queue.push(...children.map((child) => ({ pid: child, above: lineage })));
  }
  return members;
}

function pickVariables(assignments: string[], names: string[]): Environment {
  const pairs = assignments.map((assignment) => assignment.split(/=(.*)/s));
  return Object.fromEntries(pairs.filter(([name = '']) => names.includes(name)));
}
