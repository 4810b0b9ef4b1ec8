import { Hono } from 'hono';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import type { Conversation } from '../../protocol/responses.ts';
import type { Watcher } from '../../watch/watcher.ts';

export function conversationRoutes(watcher: Watcher, list: (pane: WatchedPane) => Promise<Conversation[]>): Hono {
  return new Hono().get('/panes/:id/conversations', async (context) =>
    context.json(await list(await watcher.find(context.req.param('id')))),
  );
}
