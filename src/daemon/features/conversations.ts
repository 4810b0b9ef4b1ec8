import type { Environment } from '../../agents/agent.ts';
import { findAgent } from '../../agents/recognise.ts';
import { openConversation } from '../../control/open-conversation.ts';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import { conversationRoutes } from '../../server/routes/conversations.ts';
import type { Daemon, Feature } from '../feature.ts';

export const conversations: Feature = (daemon) => ({
  routes: conversationRoutes(daemon.watcher, (pane) => storeVariables(daemon, pane)),
});

/** Reopens one of the conversations that a pane lists, in its session, and gives the new pane's id. */
export async function resumeBeside(
  daemon: Daemon,
  pane: WatchedPane,
  { agent, id }: { agent: string; id: string },
): Promise<string> {
  const env = await storeVariables(daemon, pane);
  return openConversation({
    socket: daemon.socket,
    agent,
    id,
    directory: pane.record.location.cwd,
    env,
    beside: pane.id,
  });
}

/** The agent in the pane knows best where its own store is. */
async function storeVariables({ store }: Daemon, pane: WatchedPane): Promise<Environment> {
  const running = store.isStale || pane.record.isClosed ? null : await findAgent((await pane.capture()).facts.pid);
  if (!running) return process.env;
  const unset = Object.fromEntries((running.agent.store?.variables ?? []).map((name) => [name, undefined]));
  return { ...process.env, ...unset, ...running.env };
}
