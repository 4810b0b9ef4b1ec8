import { messageOf } from '../protocol/refusal.ts';
import type { Conversation } from '../protocol/responses.ts';
import type { AgentName } from '../protocol/types.ts';
import type { AgentStore, Environment, StoredConversation } from './agent.ts';
import { pathsOf } from './directories.ts';
import { isSafeId } from './ids.ts';
import { agentsWith } from './registry.ts';

export interface ConversationListing {
  conversations: Conversation[];
  /** What could not be read: one file of an agent's, or else its whole store. */
  left_out: { agent: AgentName; reason: string; file?: string }[];
}

/** Every agent's conversations in one directory, newest first. `names` are the paths that it has or once had. */
export async function listConversations(names: string[], env: Environment): Promise<ConversationListing> {
  const directories = pathsOf(names);
  const listing: ConversationListing = { conversations: [], left_out: [] };
  for (const agent of agentsWith('store')) {
    try {
      const stored = await agent.store.list(directories, env, (skipped) =>
        listing.left_out.push({ agent: agent.name, ...skipped }),
      );
      listing.conversations = listing.conversations.concat(newestOfEach(stored));
    } catch (error) {
      listing.left_out.push({ agent: agent.name, reason: messageOf(error) });
    }
  }
  listing.conversations.sort(byLastUse);
  return listing;
}

/** A conversation in any directory. `near` is looked in first, which spares reading the rest. */
export async function findConversation(
  store: AgentStore,
  id: string,
  near: string,
  env: Environment,
): Promise<StoredConversation | undefined> {
  const findIn = async (directories: string[] | null) =>
    (await store.list(directories, env)).sort(byLastUse).find((conversation) => conversation.id === id);
  return (await findIn(pathsOf([near]))) ?? findIn(null);
}

/** The conversations whose id starts so, newest first and each once. An exact id is the only one. */
export async function conversationsStarting(
  store: AgentStore,
  start: string,
  near: string,
  env: Environment,
): Promise<StoredConversation[]> {
  const exact = await findConversation(store, start, near, env);
  if (exact) return [exact];
  const all = (await store.list(null, env)).filter(({ id }) => id.startsWith(start) && isSafeId(id)).sort(byLastUse);
  return all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index);
}

/** A conversation can be stored twice, such as under two names of its directory. */
function newestOfEach(stored: StoredConversation[]): Conversation[] {
  const sound = stored.filter(({ id, last_used }) => isSafeId(id) && Number.isFinite(last_used));
  const oldestFirst = sound.sort(byLastUse).reverse();
  const byId = new Map(oldestFirst.map(({ agent, id, last_used, title }) => [id, { agent, id, last_used, title }]));
  return [...byId.values()];
}

function byLastUse(left: Conversation, right: Conversation): number {
  return right.last_used - left.last_used || (left.id < right.id ? -1 : 1);
}
