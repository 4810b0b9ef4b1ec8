import { resolve } from 'node:path';
import { type Listing, listConversations, withRealPaths } from '../../agents/conversations.ts';
import type { Conversation } from '../../log/responses.ts';
import { oneLine } from '../../log/text.ts';
import { defineCommand, jsonOption, printJson, UsageError } from '../command.ts';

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

    for (const { agent, reason } of left_out) report(`${agent} was left out. ${reason}`);
    if (json) printJson(conversations);
    else if (conversations.length > 0) console.log(table(conversations));
    else report(`No conversations in ${directories.join(' or ')}.`);
  },
});

async function list(directories: string[], exec?: string, start?: string): Promise<Listing> {
  if (!exec) return listConversations(directories, process.env);
  const { listRemotely } = await import('../conversations/remote.ts');
  return listRemotely({ directories }, { exec, start, report });
}

/** As the shell names it, which may be through a symbolic link. */
function currentDirectory(): string {
  const { PWD } = process.env;
  return PWD && withRealPaths([PWD]).includes(process.cwd()) ? PWD : process.cwd();
}

function table(conversations: Conversation[]): string {
  const widthOf = (field: 'agent' | 'id') => conversations.reduce((most, row) => Math.max(most, row[field].length), 0);
  const [agentWidth, idWidth] = [widthOf('agent'), widthOf('id')];
  const rows = conversations.map(({ agent, id, last_used, title }) =>
    [localTime(last_used), agent.padEnd(agentWidth), id.padEnd(idWidth), title].join('  '),
  );
  return rows.join('\n');
}

function localTime(ms: number): string {
  const shifted = new Date(ms - new Date(ms).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

function report(message: string): void {
  console.error(`panelog: ${oneLine(message)}`);
}
