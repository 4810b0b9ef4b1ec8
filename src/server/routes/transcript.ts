import { Hono } from 'hono';
import { agentNamed } from '../../agents/registry.ts';
import type { SizeMeter } from '../../editor/size-meter.ts';
import type { AgentPanes } from '../../pane/agent/panes.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Watcher } from '../../watch/watcher.ts';

/** Only sizes: edits are never offered over HTTP. */
export function transcriptRoutes(watcher: Watcher, agents: AgentPanes, meter: SizeMeter): Hono {
  return new Hono().get('/panes/:id/transcript', async (context) => {
    const pane = await watcher.find(context.req.param('id'));
    const conversation = agents.conversationOf(pane.id);
    if (!conversation || !agentNamed(conversation.agent)?.store?.isEditable) {
      throw new Refusal(404, 'no_transcript', `Pane ${pane.id} is not bound to a Claude Code conversation.`);
    }
    return context.json(await meter.measure(conversation.path));
  });
}
