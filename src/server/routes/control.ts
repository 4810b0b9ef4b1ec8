import { Hono } from 'hono';
import type { Control } from '../../control/control.ts';
import { probeSchema, resumeSchema, sendSchema } from '../../control/request.ts';
import type { PaneStore } from '../../log/pane-store.ts';
import type { Watcher } from '../../watch/watcher.ts';
import { jsonBody } from '../input.ts';
import { requireTmux } from '../require-tmux.ts';

export function controlRoutes(store: PaneStore, watcher: Watcher, control: Control): Hono {
  return new Hono()
    .get('/panes/:id/consent', async (context) => {
      requireTmux(store);
      return context.json(await control.consent(await watcher.find(context.req.param('id'))));
    })
    .post('/panes/:id/send', async (context) => {
      const pane = await watcher.find(context.req.param('id'));
      return context.json(await control.send(pane, await jsonBody(context, sendSchema)));
    })
    .post('/panes/:id/probe', async (context) => {
      const pane = await watcher.find(context.req.param('id'));
      return context.json(await control.probe(pane, await jsonBody(context, probeSchema)));
    })
    .post('/panes/:id/resume', async (context) => {
      const pane = await watcher.find(context.req.param('id'));
      return context.json(await control.resume(pane, await jsonBody(context, resumeSchema)));
    });
}
