import type { Environment } from '../../agents/agent.ts';
import { listConversations } from '../../agents/conversations.ts';
import { findAgent } from '../../agents/recognise.ts';
import { openConversation } from '../../control/open-conversation.ts';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import type { Conversation, ResumeResponse } from '../../protocol/responses.ts';
import type { Pane } from '../../protocol/types.ts';
import { conversationRoutes } from '../../server/routes/conversations.ts';
import { ForgottenTitles } from '../../state/forgotten-titles.ts';
import { serverName } from '../../tmux/listing.ts';
import { RecentMap } from '../../util/recent-map.ts';
import type { Daemon, Feature } from '../feature.ts';

const MAX_UNBOUND = 200;
const FORGOTTEN_TITLE = '(forgotten)';

export const conversations: Feature = (daemon) => {
  const { watcher, store, server, onError } = daemon;
  const titles = new ForgottenTitles(daemon.stateFolder);
  const keyOf = (paneId: string) => `${serverName(server)} ${paneId}`;
  /** The panes with an agent whose conversation is not known, and which may have any of those in its directory. */
  const unbound = new RecentMap<string, Pick<Pane, 'tool' | 'cwd'>>(MAX_UNBOUND);

  store.subscribe((messages) => {
    for (const { type, data } of messages) {
      if (type !== 'pane' || data.tool === 'shell' || data.tool === 'other') continue;
      if (data.conversation) {
        unbound.delete(data.pane_id);
        titles.note(keyOf(data.pane_id), [data.conversation]).catch(onError);
      } else unbound.set(data.pane_id, { tool: data.tool, cwd: data.cwd });
    }
  });
  watcher.forgetter.on('wipeAll', () => titles.forget());
  watcher.forgetter.on('wipe', async (paneId) => {
    const pane = unbound.get(paneId);
    unbound.delete(paneId);
    const { conversations = [] } = pane?.cwd ? await listConversations([pane.cwd], process.env) : {};
    await titles.note(
      keyOf(paneId),
      conversations.filter(({ agent }) => agent === pane?.tool).map(({ id }) => id),
    );
    await titles.forget(keyOf(paneId));
  });

  const list = async (pane: WatchedPane): Promise<Conversation[]> => {
    const { cwd } = pane.record.location;
    const { conversations } = await listConversations(cwd ? [cwd] : [], await storeVariables(daemon, pane));
    const forgotten = await titles.forgotten();
    return conversations.map((found) => (forgotten.has(found.id) ? { ...found, title: FORGOTTEN_TITLE } : found));
  };
  return { routes: conversationRoutes(watcher, list) };
};

/** Reopens one of the conversations that a pane lists, in the session of the target `beside`. */
export async function resumeBeside(
  daemon: Daemon,
  pane: WatchedPane,
  { agent, id, beside }: { agent: string; id: string; beside: string },
): Promise<ResumeResponse> {
  const env = await storeVariables(daemon, pane);
  return openConversation({
    socket: daemon.socket,
    agent,
    id,
    directory: pane.record.location.cwd,
    env,
    beside,
    panes: daemon.store.records.map((record) => record.toJSON()),
  });
}

/** The agent in the pane knows best where its own store is. */
async function storeVariables({ store }: Daemon, pane: WatchedPane): Promise<Environment> {
  const running = store.isStale || pane.record.isClosed ? null : await findAgent((await pane.capture()).facts.pid);
  if (!running) return process.env;
  const unset = Object.fromEntries((running.agent.store?.variables ?? []).map((name) => [name, undefined]));
  const { log, location } = pane.record;
  const command = log.events.findLast(({ kind }) => kind === 'command')?.text;
  const launch = { process: running, command, cwd: running.cwd ?? location.cwd };
  return { ...process.env, ...unset, ...running.env, ...running.agent.store?.flaggedVariables?.(launch) };
}
