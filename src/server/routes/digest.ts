import { Hono } from 'hono';
import * as v from 'valibot';
import { byNeed, digestOf, newsIn } from '../../log/digest.ts';
import type { PaneStore } from '../../log/pane-store.ts';
import { earlierFailures } from '../../pane/archived-events.ts';
import { earlierPage } from '../../pane/paging.ts';
import type { DigestResponse } from '../../protocol/responses.ts';
import type { Summarizer } from '../../summary/summarizer.ts';
import { settledPanes } from '../../watch/settled.ts';
import type { Watcher } from '../../watch/watcher.ts';
import { jsonBody } from '../input.ts';
import { requireTmux } from '../require-tmux.ts';

const EARLIER_SPAN_EVENTS = 100;

const summarySchema = v.object({
  before: v.nullish(v.string()),
  /** The read position as it was before the client's own reading moved it. */
  after: v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(0))),
});

export function digestRoutes(store: PaneStore, watcher: Watcher, summarizer: Summarizer): Hono {
  return new Hono()
    .get('/digest', async (context) => {
      const settled = await settledPanes(watcher, store);
      const digests = await Promise.all(settled.map(async (pane) => digestOf(pane, await earlierFailures(pane))));
      const panes = digests.sort(byNeed);
      return context.json({ panes, summarizer: watcher.settings.summarizer !== '' } satisfies DigestResponse);
    })
    .post('/panes/:id/summary', async (context) => {
      const { before, after } = await jsonBody(context, summarySchema);
      if (before) requireTmux(store);
      // The command that runs must be the one that is set now.
      if (!store.isStale) await watcher.sweep();
      const pane = await watcher.find(context.req.param('id'));
      const events = before ? (await earlierPage(pane, before, EARLIER_SPAN_EVENTS)).events : newsIn(pane, after);
      return context.json(await summarizer.summarize(watcher.settings.summarizer, events));
    });
}
