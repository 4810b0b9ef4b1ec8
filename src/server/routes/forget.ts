import { type Context, Hono } from 'hono';
import * as v from 'valibot';
import type { PaneStore } from '../../log/pane-store.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { parsePaneId, type Watcher } from '../../watch/watcher.ts';
import { jsonBody } from '../input.ts';
import { requireTmux } from '../require-tmux.ts';

export function forgetRoutes(store: PaneStore, watcher: Watcher): Hono {
  return new Hono()
    .post('/panes/:id/forget', async (context) => {
      const paneId = parsePaneId(context.req.param('id'));
      await refuseNarrowing(context, `all of pane ${paneId}`);
      requireTmux(store);
      await watcher.sweep();
      await watcher.forgetter.forget(paneId).catch(sayWhatFailed);
      return context.json({ forgotten: true });
    })
    .post('/forget', async (context) => {
      await refuseNarrowing(context, 'every pane', ' For one pane, use POST /api/panes/:id/forget.');
      requireTmux(store);
      await watcher.sweep();
      await watcher.forgetter.forgetAll().catch(sayWhatFailed);
      return context.json({ forgotten: true });
    });
}

/** Whoever sends a field means less than everything, and to ignore it would erase more than they meant. */
async function refuseNarrowing(context: Context, scope: string, advice = ''): Promise<void> {
  // Many HTTP clients send `null` for no body.
  const body = await jsonBody(context, v.nullable(v.record(v.string(), v.unknown())));
  const field = Object.keys({ ...body, ...context.req.query() }).find((name) => name !== 'request_id');
  if (field === undefined) return;
  const cause = `This route forgets ${scope} and takes no "${field.slice(0, 40)}", so nothing was forgotten.`;
  throw new Refusal(400, 'bad_body', cause + advice);
}

function sayWhatFailed(error: unknown): never {
  if (error instanceof Refusal) throw error;
  const advice = 'Some of it may remain, or come back after a restart. Mend that, and forget again.';
  throw new Refusal(507, 'not_forgotten', `Could not finish forgetting (${messageOf(error)}). ${advice}`);
}
