import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from './sandbox.ts';

/** The SDK's own client, on a server that it starts in a sandbox. `call` gives a tool's text. */
export async function mcpClient(box, args = [], [command, ...first] = [process.execPath, CLI, '-S', box.socket]) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command, args: [...first, 'mcp', ...args], env: box.env, cwd: box.home }),
  );
  const call = async (name, input = {}, options = undefined) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, options);
    return `${isError ? 'ERROR ' : ''}${content[0].text}`;
  };
  return { client, call };
}

/** What a result has between its tags. */
export function dataOf(result) {
  return /\n<(pane_data_\w+)>\n(.*)\n<\/\1>/s.exec(result)?.[2] ?? '';
}

/** The arguments of the call that a result suggests. */
export function suggested(result, tool) {
  const json = new RegExp(`: ${tool} (\\{.*\\})$`, 'm').exec(result.split(/<\/pane_data_\w+>/).at(-1))?.[1];
  return json && JSON.parse(json);
}
