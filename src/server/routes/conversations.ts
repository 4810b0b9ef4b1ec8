import { Hono } from 'hono';
import type { Environment } from '../../agents/agent.ts';
import { listConversations } from '../../agents/conversations.ts';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import type { Watcher } from '../../watch/watcher.ts';

/** `variablesOf` gives the environment that says where a pane's agents keep their stores. */
export function conversationRoutes(watcher: Watcher, variablesOf: (pane: WatchedPane) => Promise<Environment>): Hono {
  return new Hono().get('/panes/:id/conversations', async (context) => {
    const pane = await watcher.find(context.req.param('id'));
    const { cwd } = pane.record.location;
    const { conversations } = await listConversations(cwd ? [cwd] : [], await variablesOf(pane));
    return context.json(conversations);
  });
}
