import type { Conversation } from '../../protocol/responses.ts';
import type { Pane } from '../../protocol/types.ts';
import { copyBinding } from '../pane-commands.ts';
import { span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, Tab } from '../view.ts';
import { Picker } from '../widgets/picker.ts';

const AGENT_WIDTH = 10;

/** Every agent's conversations in a pane's directory. */
export function conversationsTab(host: Host, { pane_id, cwd }: Pane): Tab {
  const resume = (conversation: Conversation) =>
    host.perform('Resuming', async () => {
      await host.actions.resume(conversation, cwd);
      host.quit();
    });
  return new Picker<Conversation>(host, {
    load: () => host.client.api.conversations(pane_id),
    keyOf: ({ agent, id }) => `${agent} ${id}`,
    timeOf: ({ last_used }) => last_used,
    textOf: ({ agent, title }) => `${agent} ${title}`,
    draw: ({ agent, title }) => [span(agent.padEnd(AGENT_WIDTH), STYLE.accent), span(title)],
    whenEmpty: `No agent has a conversation in ${cwd}.`,
    bindings: (conversation) => [
      { keys: ['Enter'], help: 'Resume in a new window', hint: 'resume', run: () => resume(conversation) },
      copyBinding(host, "Copy the conversation's id", () => conversation.id),
    ],
  });
}
