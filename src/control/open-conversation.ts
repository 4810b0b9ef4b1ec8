import type { Environment } from '../agents/agent.ts';
import { findConversation } from '../agents/conversations.ts';
import { isSafeId } from '../agents/ids.ts';
import { type AgentWith, agentsWith } from '../agents/registry.ts';
import { statOf } from '../agents/store/files.ts';
import { Refusal } from '../protocol/refusal.ts';
import { oneLine } from '../text/text.ts';
import { openWindow } from '../tmux/open-window.ts';

const MAX_ECHO = 60;
const ELSEWHERE = 'One in a container or on another host resumes with --print only.';

interface Opening {
  socket: string;
  agent: string;
  id: string;
  /** Where to look first, and where to open it if its own directory is gone. */
  directory: string;
  /** The variables that say where the agent's store is. */
  env?: Environment;
  /** The pane whose session gets the window, which then opens in the background. Otherwise, the current session. */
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

/** Reopens a conversation in a new window, and gives the id of its pane. */
export async function openConversation(opening: Opening): Promise<string> {
  const { socket, id, directory, env = process.env, beside } = opening;
  const agent = resumingAgent(opening.agent, id);
  const conversation = await findConversation(agent.store, id, directory, env);
  if (!conversation) {
    throw new Refusal(404, 'no_conversation', `${agent.label} has no conversation ${id} here. ${ELSEWHERE}`);
  }
  const home = [conversation.directory, directory].find((path) => statOf(path)?.isDirectory());
  if (!home) throw new Refusal(409, 'no_directory', `Its directory, ${conversation.directory}, is gone.`);

  const variables = agent.store.variables.flatMap((name) => (env[name] ? `${name}=${env[name]}` : []));
  return openWindow(socket, { command: agent.store.resume(id), directory: home, variables, beside });
}
