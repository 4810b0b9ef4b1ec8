import type { Environment, StoredConversation } from '../agents/agent.ts';
import { conversationsStarting } from '../agents/conversations.ts';
import { isSafeId } from '../agents/ids.ts';
import { type AgentWith, agentsWith } from '../agents/registry.ts';
import { statOf } from '../agents/store/files.ts';
import { processes } from '../process/system.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { ResumeResponse } from '../protocol/responses.ts';
import type { Pane } from '../protocol/types.ts';
import { oneLine } from '../text/text.ts';
import { openWindow, panesStartedWith } from '../tmux/open-window.ts';

const MAX_ECHO = 60;
const MAX_LISTED = 10;
const ELSEWHERE = 'One in a container or on another host resumes with --print only.';

interface Opening {
  socket: string;
  agent: string;
  id: string;
  /** Where to look first, and where to open it if its own directory is gone. */
  directory: string;
  /** The variables that say where the agent's store is. */
  env?: Environment;
  /** The panes that are watched. */
  panes: Pane[];
  /** A target in the session that gets the window, which then opens in the background. Otherwise, the current one. */
  beside?: string;
}

/** The agent that can resume this id. Refuses an id that a command line would take for something else. */
export function resumingAgent(name: string, id: string): AgentWith<'store'> {
  const agents = agentsWith('store');
  const agent = agents.find((known) => known.name === name.toLowerCase());
  if (!agent) {
    const names = agents.map((known) => known.name).join(', ');
    throw new Refusal(400, 'unknown_agent', `Unknown agent "${oneLine(name, MAX_ECHO)}". Use one of ${names}.`);
  }
  if (isSafeId(id)) return agent;
  const rule = 'An id has letters, digits, "_", "." and "-", and starts with a letter or digit.';
  throw new Refusal(
    400,
    'unsafe_id',
    `${oneLine(JSON.stringify(id), MAX_ECHO)} is not a safe conversation id. ${rule}`,
  );
}

/** The conversation with this id, or the only one whose id starts so. Refuses a start that several have. */
export async function conversationNamed(
  { store }: AgentWith<'store'>,
  id: string,
  near: string,
  env: Environment,
): Promise<StoredConversation | undefined> {
  const found = await conversationsStarting(store, id, near, env);
  if (found.length < 2) return found[0];
  const listed = found.slice(0, MAX_LISTED).map((one) => `\n  ${one.id}  ${oneLine(one.title, MAX_ECHO)}`);
  throw new Refusal(
    400,
    'ambiguous_id',
    `${found.length} conversations have an id that starts with ${id}:${listed.join('')}`,
  );
}

/** Reopens a conversation in a new window, unless a pane has it open: two agents would write to one transcript. */
export async function openConversation(opening: Opening): Promise<ResumeResponse> {
  const { socket, directory, env = process.env, beside } = opening;
  const agent = resumingAgent(opening.agent, opening.id);
  const conversation = await conversationNamed(agent, opening.id, directory, env);
  if (!conversation) {
    throw new Refusal(404, 'no_conversation', `${agent.label} has no conversation ${opening.id} here. ${ELSEWHERE}`);
  }
  const { id } = conversation;
  const open = await paneWith(id, opening);
  if (open) return { pane_id: open, already_open: true };

  const home = [conversation.directory, directory].find((path) => statOf(path)?.isDirectory());
  if (!home) throw new Refusal(409, 'no_directory', `Its directory, ${conversation.directory}, is gone.`);

  const variables = agent.store.variables.flatMap((name) => (env[name] ? `${name}=${env[name]}` : []));
  const command = agent.store.resume(id);
  return { pane_id: await openWindow(socket, { command, directory: home, variables, beside }) };
}

async function paneWith(id: string, { socket, panes }: Opening): Promise<string | undefined> {
  const bound = panes.filter(({ closed, conversation }) => !closed && conversation);
  const showing = bound.find(({ conversation }) => conversation === id);
  if (showing) return showing.pane_id;
  // An agent takes seconds to start. Until it ends, the shell that was given its command line is still that shell.
  for (const started of await panesStartedWith(socket, id)) {
    const isRunning = (await processes.argv(started.pid)).join(' ').includes(id);
    if (isRunning && !bound.some(({ pane_id }) => pane_id === started.id)) return started.id;
  }
  return undefined;
}
