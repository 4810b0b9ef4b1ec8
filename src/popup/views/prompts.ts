import { formatClock } from '../../client/format.ts';
import type { PromptSummary, StoredPrompt } from '../../protocol/responses.ts';
import { type Document, layOut } from '../format/body.ts';
import { markOf } from '../format/event.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { copyBinding, pasteAndJump } from '../pane-commands.ts';
import { span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, Tab } from '../view.ts';
import { faint, strong } from '../widgets/chrome.ts';
import { confirm } from '../widgets/menu.ts';
import { Picker } from '../widgets/picker.ts';
import { Reader } from './reader.ts';

const REDACTED = {
  title: 'This prompt is not as you typed it',
  text: 'A secret was taken out before it was stored. What is pasted has a placeholder where the secret was.',
};

/** What was asked of the agent in a pane. */
export function promptsTab(host: Host, paneId: string): Tab {
  const { api } = host.client;
  return new Picker<PromptSummary>(host, {
    load: () => api.prompts(paneId),
    keyOf: ({ id }) => id,
    timeOf: ({ ts }) => ts,
    textOf: ({ preview }) => preview,
    draw: ({ preview }) => [span(preview)],
    whenEmpty: 'No prompt has been recorded in this pane.',
    bindings({ id }) {
      const load = () => api.prompt(paneId, id);
      const paste = pasteBinding(host, paneId, load);
      const read = () =>
        host.open(new Reader(host, { paneId, load: () => load().then(promptDocument), bindings: [paste] }));
      return [
        { keys: ['Enter', 'l', 'Right'], help: 'Read in full', hint: 'read', run: read },
        paste,
        copyBinding(host, 'Copy the prompt', async () => (await load()).text),
      ];
    },
  });
}

function pasteBinding(host: Host, paneId: string, load: () => Promise<StoredPrompt>): KeyBinding {
  const paste = (text: string) => pasteAndJump(host, paneId, text);
  return {
    keys: ['P'],
    help: 'Paste into the pane, without submitting',
    hint: 'paste',
    run: () =>
      host.perform('Reading the prompt', async () => {
        const { text, redacted } = await load();
        if (redacted) confirm(host, REDACTED, 'Paste it anyway', () => paste(text));
        else paste(text);
      }),
  };
}

async function promptDocument({ ts, text, redacted }: StoredPrompt): Promise<Document> {
  return {
    title: [...markOf('prompt'), ...strong('Prompt')],
    origin: faint(formatClock(ts)),
    outcome: redacted ? [span('a secret was redacted', STYLE.attention)] : [],
    text,
    layout: await layOut(text, 'prose'),
  };
}
