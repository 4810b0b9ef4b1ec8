import type { ProbeResponse } from '../../protocol/responses.ts';
import { ACTING_OPTIONS, actOnPane } from '../acting.ts';
import { defineCommand } from '../command.ts';
import { formatEvent } from '../event-printing.ts';
import { print } from '../output.ts';

export default defineCommand({
  usage: 'PANE',
  details:
    'Needs @panelog-allow-probe. It presses keys in an idle full-screen agent, less, or a Python or Node REPL, adds\nwhat it reads to the log, and fails if it could not leave the pane as it was.',
  options: ACTING_OPTIONS,
  examples: ['panelog probe %3', 'panelog probe work:2 --force --json'],
  async run(invocation) {
    const { events, restored, message } = await actOnPane<ProbeResponse>(invocation, 'probe', {});
    if (!restored) throw new Error(message);
    if (!invocation.options.json) print([...events.map((event) => formatEvent(event)), message].join('\n'));
  },
});
