import { type Context, Hono } from 'hono';
import { type HistoryFilter, parseFilter } from '../../archive/filter.ts';
import type { Archive } from '../../archive/operations.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { parsePaneId } from '../../watch/watcher.ts';
import { integerQuery } from '../input.ts';

const MAX_EVENTS = 1000;

/** `server` names the tmux server whose panes a pane id means. */
export function historyRoutes(archive: Pick<Archive, 'ask'>, server: string): Hono {
  return new Hono()
    .get('/history', async (context) =>
      context.json(await archive.ask('find', filterIn(context, server), context.req.raw.signal)),
    )
    .get('/history/projects', async (context) => context.json(await archive.ask('projects')))
    .get('/history/:ref', async (context) => context.json(await archive.ask('open', context.req.param('ref'))))
    .get('/history/:ref/diff', async (context) =>
      context.json(await archive.ask('diff', context.req.param('ref'), context.req.query('against'))),
    );
}

function filterIn(context: Context, server: string): HistoryFilter {
  const { pane, failed, ...query } = context.req.query();
  if (failed !== undefined && !/^(|1|true|0|false)$/i.test(failed)) {
    throw new Refusal(400, 'bad_failed', '"failed" must be 1, true, 0 or false.');
  }
  const limit = integerQuery(context, 'limit', 1, MAX_EVENTS);
  const filter = parseFilter({ ...query, limit, failed: failed !== undefined && !/^(0|false)$/i.test(failed) });
  return { ...filter, pane: pane === undefined ? undefined : { id: parsePaneId(pane), server } };
}
