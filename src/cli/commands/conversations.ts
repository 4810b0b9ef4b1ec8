import { resolve } from 'node:path';
import { type ConversationListing, listConversations } from '../../agents/conversations.ts';
import { pathsOf } from '../../agents/directories.ts';
import { formatDateTime } from '../../client/format.ts';
import type { Conversation } from '../../protocol/responses.ts';
import { oneLine } from '../../text/text.ts';
import { columns } from '../columns.ts';
import { defineCommand, jsonOption, UsageError } from '../command.ts';
import { print, printJson, warn } from '../output.ts';

export default defineCommand({
  usage: '[DIR]',
  details: 'Lists the conversations that were started in DIR, or in the current directory, newest first.',
  options: {
    json: jsonOption,
    also: { type: 'string', multiple: true, value: 'OLD', help: 'Look under a former name of the directory too' },
    exec: { type: 'string', value: 'COMMAND', help: "Read the stores through this command's node" },
    start: { type: 'string', value: 'COMMAND', help: 'With --exec: start the container if it is stopped' },
  },
  examples: [
    'panelog conversations',
    'panelog conversations ~/shop --also ~/old/shop --json',
    "panelog conversations /workspace --exec 'docker exec -i dev' --start 'docker start dev'",
  ],
  async run({ args: [directory = currentDirectory()], options: { json, also = [], exec, start } }) {
    if (start !== undefined && exec === undefined) throw new UsageError('--start needs --exec.');
    if (exec?.trim() === '') throw new UsageError("--exec needs a command, such as 'docker exec -i NAME'.");
    const directories = [directory, ...also].map((name) => resolve(name));
    const { conversations, left_out } = await list(directories, exec, start);

    for (const { agent, file, reason } of left_out) report(`${file ?? agent} was left out. ${reason}`);
    if (json) printJson(conversations);
    else if (conversations.length > 0) print(table(conversations));
    else report(`No conversations in ${directories.join(' or ')}.`);
  },
});

async function list(directories: string[], exec?: string, start?: string): Promise<ConversationListing> {
  if (!exec) return listConversations(directories, process.env);
  const { listRemotely } = await import('../conversations/remote.ts');
  return listRemotely({ directories }, { exec, start, report });
}

/** As the shell names it, which may be through a symbolic link. */
function currentDirectory(): string {
  const { PWD } = process.env;
  return PWD && pathsOf([PWD]).includes(process.cwd()) ? PWD : process.cwd();
}

function table(conversations: Conversation[]): string {
  const rows = conversations.map(({ agent, id, last_used, title }) => [formatDateTime(last_used), agent, id, title]);
  return columns('llll', rows).join('\n');
}

function report(message: string): void {
  warn(`panelog: ${oneLine(message)}`);
}
