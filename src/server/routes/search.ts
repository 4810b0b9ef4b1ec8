import { Hono } from 'hono';
import { Query } from '../../log/query.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { type Sources, search } from '../../search/search.ts';
import { settledPanes } from '../../watch/settled.ts';
import type { Watcher } from '../../watch/watcher.ts';
import { integerQuery } from '../input.ts';

const HITS = { usual: 100, most: 1000 };

export function searchRoutes(watcher: Watcher, sources: Sources): Hono {
  return new Hono().get('/search', async (context) => {
    const { q = '', pane, depth } = context.req.query();
    if (depth && depth !== 'log') throw new Refusal(400, 'bad_depth', '"depth" must be "log", or left out.');
    const query = new Query(q);
    const limit = integerQuery(context, 'limit', 1, HITS.most) ?? HITS.usual;
    const panes = pane ? [await watcher.find(pane)] : await settledPanes(watcher, sources.store);
    const { signal } = context.req.raw;
    try {
      return context.json(
        await search(
          {
            query,
            panes,
            paneId: pane ? panes[0]?.id : undefined,
            unwatched: watcher.unwatched,
            limit,
            isDeep: !depth,
            signal,
          },
          sources,
        ),
      );
    } catch (error) {
      throw signal.aborted ? new Refusal(400, 'cancelled', 'The search was cancelled.') : error;
    }
  });
}
