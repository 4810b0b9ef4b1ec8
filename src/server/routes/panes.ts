import { Hono } from 'hono';
import * as v from 'valibot';
import { AGENT_INFO } from '../../agents/registry.ts';
import type { PaneStore } from '../../log/pane-store.ts';
import { toSnapshot } from '../../log/snapshot-ring.ts';
import { earlierPage, logPage, openEvent, scrollbackPage } from '../../pane/paging.ts';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { HealthResponse, StateResponse } from '../../protocol/responses.ts';
import type { Watcher } from '../../watch/watcher.ts';
import { integerQuery, jsonBody } from '../input.ts';
import { requireTmux } from '../require-tmux.ts';
import { forgetRoutes } from './forget.ts';
import { presentRoutes } from './present.ts';

const EARLIER_EVENTS = { usual: 100, most: 1000 };
const SCROLLBACK_LINES = { usual: 200, most: 10_000 };

const seenSchema = v.object({
  seq: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  log_id: v.optional(v.string()),
  unread_from: v.optional(v.pipe(v.string(), v.maxLength(400))),
});

export function paneRoutes(store: PaneStore, watcher: Watcher): Hono {
  const requireLive = (id: string): WatchedPane => {
    const pane = watcher.require(id);
    if (!pane.record.isClosed) requireTmux(store);
    return pane;
  };

  return new Hono()
    .get('/state', (context) => context.json({ ...store.state(), agents: AGENT_INFO } satisfies StateResponse))
    .get('/health', (context) => {
      const open = watcher.panes.filter(({ record }) => !record.isClosed);
      const panes = open.map(({ id, history }) => ({
        pane_id: id,
        ...watcher.wakeUpsOf(id),
        bootstrapped: history !== null,
      }));
      return context.json({ panes } satisfies HealthResponse);
    })
    .get('/panes/:id/events', async (context) => {
      const pane = await watcher.find(context.req.param('id'));
      const after = integerQuery(context, 'after', 0, Number.MAX_SAFE_INTEGER);
      checkLogId(pane, context.req.query('log_id'));
      return context.json(logPage(pane, after));
    })
    .get('/panes/:id/events/:event', async (context) => {
      const pane = watcher.require(context.req.param('id'));
      const event = await openEvent(pane, context.req.param('event'), { mayAskTmux: !store.isStale });
      if (!event) throw new Refusal(404, 'unknown_event', `Pane ${pane.id} has no such event, or no longer has it.`);
      return context.json(event);
    })
    .get('/panes/:id/earlier', async (context) => {
      const pane = requireLive(context.req.param('id'));
      const limit = integerQuery(context, 'limit', 1, EARLIER_EVENTS.most) ?? EARLIER_EVENTS.usual;
      return context.json(await earlierPage(pane, context.req.query('before') ?? '', limit));
    })
    .get('/panes/:id/scrollback', async (context) => {
      const pane = requireLive(context.req.param('id'));
      const lines = integerQuery(context, 'lines', 1, SCROLLBACK_LINES.most) ?? SCROLLBACK_LINES.usual;
      return context.json(await scrollbackPage(pane, context.req.query('before') || undefined, lines));
    })
    .get('/panes/:id/snapshots', (context) =>
      context.json(watcher.require(context.req.param('id')).record.snapshots.list()),
    )
    .get('/panes/:id/snapshots/:snapshot', async (context) => {
      const pane = watcher.require(context.req.param('id'));
      const { snapshots, isClosed } = pane.record;
      const id = context.req.param('snapshot');
      if (id === 'live' && !isClosed && !store.isStale) {
        return context.json(toSnapshot(id, Date.now(), (await pane.capture()).screen));
      }

      const snapshot = snapshots.get(id === 'live' ? (snapshots.list().at(-1)?.id ?? '') : id);
      if (!snapshot) {
        throw new Refusal(404, 'unknown_snapshot', `Pane ${pane.id} has no such snapshot, or no longer has it.`);
      }
      return context.json(snapshot);
    })
    .post('/panes/:id/seen', async (context) => {
      const pane = watcher.require(context.req.param('id'));
      const { seq, log_id, unread_from } = await jsonBody(context, seenSchema);
      checkLogId(pane, log_id ?? context.req.query('log_id'));
      pane.markSeen(seq);
      if (unread_from) pane.record.log.markSeenBefore(unread_from);
      return context.json(pane.record.toJSON());
    })
    .route('/', presentRoutes(store, watcher))
    .route('/', forgetRoutes(store, watcher));
}

function checkLogId({ id, record }: WatchedPane, logId: string | undefined): void {
  if (logId === undefined || logId === record.log.id) return;
  throw new Refusal(409, 'stale_log', `That log_id is not the current one of pane ${id}. Fetch its events again.`);
}
