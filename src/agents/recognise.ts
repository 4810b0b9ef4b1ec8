import { readForeground, readRelayed } from '../process/foreground.ts';
import { processes } from '../process/system.ts';
import type { ForegroundProcess, ProcessTable } from '../process/table.ts';
import type { AgentName } from '../protocol/types.ts';
import type { Agent, AgentProcess, Environment } from './agent.ts';
import { isProgramOf, mayBeCommand, programOf } from './program.ts';
import { AGENTS } from './registry.ts';

/** A build may have hundreds. An agent is among the first, behind a few wrappers at most. */
const MAX_PROCESSES = 24;

interface Candidate extends ForegroundProcess {
  agent: Agent;
  args: string[];
}

/**
 * The agent's program that has a pane's terminal, directly or through a wrapper. One that is suspended, or runs in the
 * background, does not count. `shown` is the agent that the screen shows, where the caller has looked: it is preferred, and
 * nothing is relayed to a screen that shows none.
 */
export async function findAgent(
  panePid: number,
  table: ProcessTable = processes,
  shown?: AgentName | null,
): Promise<AgentProcess | null> {
  const foreground = await readForeground(panePid, MAX_PROCESSES, table);
  const isWanted = ({ agent }: Candidate) => shown === undefined || agent.name === shown;
  const own = outermostIn(foreground.members);
  if (shown !== null && !own.some(isWanted)) {
    const members = await readRelayed(foreground, MAX_PROCESSES, table);
    const relayed = onlyOneOf(outermostIn(members).filter(isWanted));
    if (relayed) return describe(relayed, 'relayed', { members, panePid, table });
  }
  const found = own.find(isWanted) ?? own[0];
  const launch = found?.pid === foreground.group ? 'job' : 'wrapped';
  return found ? describe(found, launch, { members: foreground.members, panePid, table }) : null;
}

/** Those that no other agent's process started. */
function outermostIn(members: ForegroundProcess[]): Candidate[] {
  const candidates = members.flatMap((member) => {
    const program = programOf(member.argv);
    const agent = AGENTS.find((known) => isProgramOf(known, program));
    return agent ? [{ ...member, agent, args: program.args }] : [];
  });
  return candidates.filter(({ ancestors }) => !candidates.some(({ pid }) => ancestors.includes(pid)));
}

/** A helper with no terminal yields to one that has. Of two terminals in an editor, either could be on screen. */
function onlyOneOf(candidates: Candidate[]): Candidate | undefined {
  const withTerminal = candidates.filter(({ foreground }) => foreground > 0);
  const [only, ...rivals] = withTerminal.length > 0 ? withTerminal : candidates;
  return rivals.length === 0 ? only : undefined;
}

async function describe(
  outermost: Candidate,
  launch: AgentProcess['launch'],
  { members, panePid, table }: { members: ForegroundProcess[]; panePid: number; table: ProcessTable },
): Promise<AgentProcess> {
  const { agent, pid, args, startedAt, group } = outermost;
  const family = members.filter((member) => member.group === group && [...member.ancestors, member.pid].includes(pid));
  const pids = family.map((member) => member.pid);
  // A launcher may set the variables for the process that does the work.
  const innermost = family.findLast(({ argv }) => isProgramOf(agent, programOf(argv))) ?? outermost;
  const variables = await environmentOf([innermost.pid, ...innermost.ancestors.toReversed(), panePid], table);
  const env = Object.fromEntries(
    Object.entries(variables).filter(([name]) => name === 'HOME' || agent.store?.variables.includes(name)),
  );
  const cwd = (launch !== 'job' && (await table.directory?.(pid))) || undefined;
  const hasSession = await agent.store?.hasSession?.({ pids, env });
  return { agent, pid, pids, args, startedAt, env, launch, cwd, hasSession, mayBeCommand: mayBeCommand(agent, args) };
}

/**
 * The variables of the first of these processes that shows any. Apple's `ps` shows none for one that has changed its
 * title, and then those that it inherited are the best there is. The daemon has the tmux server's.
 */
async function environmentOf(pids: number[], table: ProcessTable): Promise<Environment> {
  for (const pid of new Set(pids)) {
    const variables = Object.fromEntries((await table.environment(pid)).map((pair) => pair.split(/=(.*)/s)));
    if ('HOME' in variables || 'PATH' in variables) return variables;
  }
  return process.env;
}
