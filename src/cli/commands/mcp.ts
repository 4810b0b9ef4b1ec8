import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { version } from '../../../package.json';
import type { McpHost } from '../../mcp/host.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { DIST } from '../../state/install-paths.ts';
import { installLauncher } from '../../state/launcher.ts';
import { resolveSocket } from '../../state/paths.ts';
import { resolvePane } from '../../tmux/run.ts';
import { expandHome } from '../../util/home.ts';
import { defineCommand, UsageError } from '../command.ts';
import { lastingAccess } from '../connect.ts';
import { callersPane, callersSocket } from '../mcp/caller.ts';
import { printExact, warn } from '../output.ts';

export default defineCommand({
  details: `An agent runs this itself. Its tools are list_panes, read_pane, read_output, search and wait: all only read, and
their results are redacted. Register it by the path that --path prints, which outlasts upgrades.`,
  options: {
    cwd: { type: 'string', value: 'DIR', help: 'Serve only the panes and history in this directory or below it' },
    path: { type: 'boolean', help: "Print the path to give as the server's command, and exit" },
  },
  examples: [
    'claude mcp add --scope user panelog -- "$(panelog mcp --path)" mcp',
    'codex mcp add panelog -- "$(panelog mcp --path)" mcp --cwd .',
  ],
  async run({ socket: given, options }) {
    if (options.path) return printExact(await installLauncher());
    const folder = options.cwd === undefined ? undefined : folderOf(options.cwd);
    const socket = await callersSocket(given === resolveSocket({}) ? undefined : given);
    const host: McpHost = {
      version,
      folder,
      connect: () =>
        lastingAccess(socket).catch((error) => {
          throw new Error(
            `${messageOf(error)} Ask the user to start tmux, or to name its socket: panelog -S PATH mcp.`,
          );
        }),
      findPane: (target) => resolvePane(socket, target).catch(() => null),
      ownPane: () => callersPane(socket),
    };
    const { serveMcp }: typeof import('../entries/mcp.ts') = createRequire(import.meta.url)(join(DIST, 'mcp.cjs'));
    serveMcp(host, (error) => warn(`panelog: ${error.message.slice(0, 500)}`));
    if (process.stdin.isTTY) warn('This speaks MCP on stdin and stdout. See "panelog mcp --help".');
  },
});

function folderOf(typed: string): string {
  const folder = resolve(expandHome(typed, homedir()));
  if (typed !== '' && statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new UsageError(`--cwd must be a directory, and "${typed}" is none.`);
}
