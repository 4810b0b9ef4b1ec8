import { Hono } from 'hono';
import type { PaneStore } from '../../log/pane-store.ts';
import { logPage } from '../../pane/paging.ts';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import type { RefreshResponse, UnloggedResponse } from '../../protocol/responses.ts';
import { within } from '../../util/deadline.ts';
import { settleInput } from '../../watch/settle-input.ts';
import { settledPanes } from '../../watch/settled.ts';
import type { Watcher } from '../../watch/watcher.ts';
import { integerQuery } from '../input.ts';
import { requireTmux } from '../require-tmux.ts';

const PATIENCE_MS = 5000;

/** For programs, which ask sooner after a change than the daemon would notice it by itself. */
export function presentRoutes(store: PaneStore, watcher: Watcher): Hono {
  return new Hono()
    .post('/refresh', async (context) => {
      if (!store.isStale) await within(PATIENCE_MS, watcher.sweep());
      await settledPanes(watcher, store);
      return context.json(store.state());
    })
    .post('/panes/:id/refresh', async (context) => {
      const id = context.req.param('id');
      const isTypedAhead = integerQuery(context, 'typed_ahead', 0, 1) === 1;
      const pane = await watcher.find(id);
      if (!pane.record.isClosed) {
        requireTmux(store);
        await within(PATIENCE_MS, settleInput(pane, { isTypedAhead }));
        requireTmux(store);
      }
      // It may have been hidden meanwhile.
      const { record } = watcher.require(id);
      return context.json({ pane: record.toJSON(), ...logPage(pane) } satisfies RefreshResponse);
    })
    .get('/panes/:id/unlogged', async (context) => {
      const pane = watcher.require(context.req.param('id'));
      return context.json({ text: store.isStale ? '' : await unloggedText(pane) } satisfies UnloggedResponse);
    });
}

async function unloggedText(pane: WatchedPane): Promise<string> {
  const cursor = pane.history?.cursor;
  if (!cursor || cursor.owner === 'agent' || pane.record.status.activity === 'idle') return '';
  if (!cursor.isAlternate) return cursor.openLine;
  const { screen } = await pane.capture();
  return screen.alternate ? screen.rows.join('\n').trimEnd() : '';
}
