import { readForeground } from '../process/foreground.ts';
import { processes } from '../process/system.ts';
import type { ForegroundProcess, ProcessTable } from '../process/table.ts';
import type { Agent, AgentProcess, Environment } from './agent.ts';
import { programOf } from './program.ts';
import { AGENTS } from './registry.ts';

/** A build may have hundreds. An agent is among the first, behind a wrapper or two at most. */
const MAX_PROCESSES = 24;

/** The agent that has a pane's terminal. One that is suspended, or runs in the background, does not count. */
export async function findAgent(panePid: number, table: ProcessTable = processes): Promise<AgentProcess | null> {
  const foreground = await readForeground(panePid, MAX_PROCESSES, table);
  // An agent at the end of a pipeline has no keyboard.
  const members = foreground.members.filter((member) => descendsFrom(member, foreground.group)).map(recognise);
  const outermost = members.find(({ agent }) => agent);
  if (!outermost?.agent) return null;

  const { agent, pid, args, startedAt } = outermost;
  const family = members.filter((member) => descendsFrom(member, pid));
  // A launcher may set the variables for the process that does the work.
  const innermost = family.findLast((member) => member.agent === agent) ?? outermost;
  const env = pickVariables(await table.environment(innermost.pid), ['HOME', ...(agent.store?.variables ?? [])]);
  return { agent, pid, pids: family.map((member) => member.pid), args, startedAt, env };
}

function recognise(member: ForegroundProcess): ForegroundProcess & { args: string[]; agent: Agent | undefined } {
  const program = programOf(member.argv);
  return { ...member, args: program.args, agent: AGENTS.find((agent) => agent.recognises(program)) };
}

function descendsFrom({ pid, ancestors }: ForegroundProcess, root: number | null): boolean {
  return [...ancestors, pid].some((other) => other === root);
}

function pickVariables(assignments: string[], names: string[]): Environment {
  const pairs = assignments.map((assignment) => assignment.split(/=(.*)/s));
  return Object.fromEntries(pairs.filter(([name = '']) => names.includes(name)));
}
