import { Hono } from 'hono';
import type { HookService } from '../../hooks/hook-service.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Watcher } from '../../watch/watcher.ts';

export function promptRoutes(watcher: Watcher, hooks: HookService): Hono {
  const historyOf = async (id: string) => hooks.historyOf((await watcher.find(id)).id);

  return new Hono()
    .get('/panes/:id/prompts', async (context) => {
      const history = await historyOf(context.req.param('id'));
      return context.json(await history.list());
    })
    .get('/panes/:id/prompts/:prompt', async (context) => {
      const history = await historyOf(context.req.param('id'));
      const prompt = await history.open(context.req.param('prompt'));
      if (!prompt) throw new Refusal(404, 'unknown_prompt', 'The pane has no such prompt, or no longer has it.');
      return context.json(prompt);
    });
}
