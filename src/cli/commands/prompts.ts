import { formatDateTime } from '../../client/format.ts';
import { PaneFiles } from '../../hooks/pane-files.ts';
import { PromptHistory } from '../../hooks/prompt-history.ts';
import type { PromptSummary } from '../../protocol/responses.ts';
import { readDaemonAddress } from '../../state/daemon-address.ts';
import { stateFolder } from '../../state/paths.ts';
import { describeServer } from '../../tmux/describe-server.ts';
import { resolvePane } from '../../tmux/run.ts';
import { defineCommand, jsonOption } from '../command.ts';
import { print, printExact, printJson, warn } from '../output.ts';

export default defineCommand({
  usage: '[PANE]',
  details: 'Newest first. PANE is a tmux target, or the id of a pane that has closed; the default is this pane.',
  options: { id: { type: 'string', value: 'ID', help: 'Print one prompt in full' }, json: jsonOption },
  examples: ['panelog prompts %3', 'panelog prompts %3 --id 1f3a9c04d27b8e | pbcopy'],
  async run({ socket, args: [target], options }) {
    const history = await findHistory(socket, target);
    if (options.id !== undefined) return printPrompt(history, options.id, options.json);

    const prompts = await history.list();
    if (options.json) return printJson(prompts);
    for (const prompt of prompts) print(describe(prompt));
    if (!readDaemonAddress(socket)) warn('New prompts are recorded once you run "panelog start".');
    else if (prompts.length === 0) warn('No prompts are recorded for this pane.');
  },
});

/** It reads the file itself, so that it works while the daemon is down. */
async function findHistory(socket: string, target: string | undefined): Promise<PromptHistory> {
  const { server } = await describeServer(socket);
  const files = new PaneFiles(stateFolder(socket), server);
  const stored = (await files.paneIds()).find((paneId) => paneId === target);
  return new PromptHistory(files.prompts(stored ?? (await resolvePane(socket, target))));
}

async function printPrompt(history: PromptHistory, id: string, asJson = false): Promise<void> {
  const prompt = await history.open(id);
  if (!prompt) throw new Error(`This pane has no prompt with the id "${id}".`);
  if (asJson) return printJson(prompt);
  printExact(prompt.text);
  if (prompt.redacted) warn('A secret was removed from this prompt before it was stored.');
}

function describe({ id, ts, preview }: PromptSummary): string {
  return `${id.padEnd(14)}  ${formatDateTime(ts)}  ${preview}`;
}
