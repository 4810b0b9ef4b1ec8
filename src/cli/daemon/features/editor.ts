import { Hono } from 'hono';
import { SizeMeter } from '../../../editor/size-meter.ts';
import { Refusal } from '../../../log/refusal.ts';
import { CLI_BUNDLE } from '../../install-paths.ts';
import type { Feature } from '../feature.ts';

/** Only sizes: edits are never offered over HTTP. */
export const editor: Feature = ({ watcher, agents }) => {
  const meter = new SizeMeter(CLI_BUNDLE);
  return {
    routes: new Hono().get('/panes/:id/transcript', async (context) => {
      const pane = await watcher.find(context.req.param('id'));
      const conversation = agents.conversationOf(pane.id);
      if (conversation?.agent !== 'claude') {
        throw new Refusal(404, 'no_transcript', `Pane ${pane.id} is not bound to a Claude Code conversation.`);
      }
      return context.json(await meter.measure(conversation.path));
    }),
    stop: () => meter.stop(),
  };
};
