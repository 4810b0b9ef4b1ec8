import { resolve } from 'node:path';
import type { AgentStore } from '../../agents/agent.ts';
import { findConversation } from '../../agents/conversations.ts';
import type { AgentWith } from '../../agents/registry.ts';
import { statOf } from '../../agents/store/files.ts';
import { openConversation, resumingAgent } from '../../control/open-conversation.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { shellQuote } from '../../text/shell-quote.ts';
import { defineCommand, UsageError } from '../command.ts';
import { print, printExact } from '../output.ts';

export default defineCommand({
  usage: 'AGENT ID',
  details: 'The window opens in the directory of the conversation. "panelog conversations" lists agents and ids.',
  options: {
    print: { type: 'boolean', help: 'Print the command instead of running it' },
    dir: { type: 'string', value: 'DIR', help: 'Where to look first, and to open it if its own directory is gone' },
  },
  examples: ['panelog resume claude 0b6f3c1e-8a52-4d0f-9c47-2e1d5a7b9f30', 'panelog resume opencode ses_4f2a --print'],
  async run({ socket, args: [name = '', id = ''], options }) {
    const agent = checkedAgent(name, id);
    const directory = resolve(options.dir ?? '.');
    if (options.print) printExact(await commandLine(agent.store, id, directory));
    else print(`Opened in pane ${await openConversation({ socket, agent: agent.name, id, directory })}.`);
  },
});

function checkedAgent(name: string, id: string): AgentWith<'store'> {
  try {
    return resumingAgent(name, id);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

/** A conversation that this machine cannot see, such as one in a container, gets the bare command. */
async function commandLine(store: AgentStore, id: string, near: string): Promise<string> {
  const command = shellQuote(...store.resume(id));
  const home = (await findConversation(store, id, near, process.env).catch(() => undefined))?.directory;
  return home && home !== process.cwd() && statOf(home) ? `cd ${shellQuote(home)} && ${command}` : command;
}
