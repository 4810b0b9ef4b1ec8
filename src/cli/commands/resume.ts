import { resolve } from 'node:path';
import type { AgentWith } from '../../agents/registry.ts';
import { statOf } from '../../agents/store/files.ts';
import { Api } from '../../client/api.ts';
import { conversationNamed, openConversation, resumingAgent } from '../../control/open-conversation.ts';
import { findDaemon } from '../../daemon/lifecycle.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { Pane } from '../../protocol/types.ts';
import { shellQuote } from '../../text/shell-quote.ts';
import { showPane } from '../../tmux/open-window.ts';
import { defineCommand, UsageError } from '../command.ts';
import { connect } from '../connect.ts';
import { print, printExact } from '../output.ts';

export default defineCommand({
  usage: 'AGENT ID',
  details:
    'The window opens in the directory of the conversation. If a pane has it open, it goes there instead.\n"panelog conversations" lists agents and ids. The start of an id is enough, if no other has it.',
  options: {
    print: { type: 'boolean', help: 'Print the command instead of running it' },
    dir: { type: 'string', value: 'DIR', help: 'Where to look first, and to open it if its own directory is gone' },
  },
  examples: ['panelog resume claude 0b6f3c1e-8a52-4d0f-9c47-2e1d5a7b9f30', 'panelog resume opencode ses_4f2a --print'],
  async run({ socket, args: [name = '', id = ''], options }) {
    const agent = checkedAgent(name, id);
    const directory = resolve(options.dir ?? '.');
    if (options.print) return printExact(await commandLine(agent, id, directory));

    const panes = await watchedPanes(socket);
    const { pane_id, already_open } = await openConversation({ socket, agent: agent.name, id, directory, panes });
    if (already_open) await showPane(socket, pane_id);
    print(`${already_open ? 'Already open' : 'Opened'} in pane ${pane_id}.`);
  },
});

function checkedAgent(name: string, id: string): AgentWith<'store'> {
  try {
    return resumingAgent(name, id);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

async function watchedPanes(socket: string): Promise<Pane[]> {
  return (await findDaemon(socket)) ? (await new Api(await connect(socket)).state()).panes : [];
}

/** A conversation that this machine cannot see, such as one in a container, gets the bare command. */
async function commandLine(agent: AgentWith<'store'>, id: string, near: string): Promise<string> {
  const found = await conversationNamed(agent, id, near, process.env).catch((error) => {
    if (error instanceof Refusal) throw error;
  });
  const command = shellQuote(...agent.store.resume(found?.id ?? id));
  const home = found?.directory;
  return home && home !== process.cwd() && statOf(home) ? `cd ${shellQuote(home)} && ${command}` : command;
}
