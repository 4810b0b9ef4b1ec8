import * as v from 'valibot';
import { formatAge } from '../../client/format.ts';
import { paneAddress } from '../../protocol/pane-names.ts';
import type { Pane } from '../../protocol/types.ts';
import { redactDeep } from '../../text/redact.ts';
import { oneLine, plural } from '../../text/text.ts';
import { numberArgument } from '../arguments.ts';
import { callOf, countThatFit } from '../result.ts';
import { defineTool } from '../tool.ts';

export const listPanes = defineTool({
  name: 'list_panes',
  title: 'List tmux panes',
  description:
    "List the user's tmux panes: id, place, window name, directory, program, state (idle, running, waiting for an answer, closed) and a headline, such as the running command. Your own pane is marked. Start here to find a dev server, test run or another agent.",
  input: { skip: v.optional(numberArgument('To page on: the value that the last result gave', 0, 100_000)) },
  async run({ skip = 0 }, { scope }) {
    const { panes, folder, isStale } = scope;
    const own = await scope.ownPane();
    const lines = panes.slice(skip).map((pane) => lineOf(redactDeep(pane), pane.pane_id === own));
    const shown = countThatFit(lines);
    return {
      summary: `${plural(panes.length, 'pane')}${folder ? ' in this project' : ''}.${isStale ? ' tmux is not answering, so this may be out of date.' : ''}`,
      data: lines.slice(0, shown).join('\n'),
      hint: shown < lines.length ? `For the rest: ${callOf('list_panes', { skip: skip + shown })}` : undefined,
    };
  },
});

function lineOf(pane: Pane, isOwn: boolean): string {
  const { pane_id, window_name, cwd, tool, activity, closed, state_since, headline } = pane;
  const state = `${closed ? 'closed' : activity} for ${formatAge(state_since)}`;
  const fields = [`${paneAddress(pane)} ${window_name}`, cwd, tool, state, headline].map((field) =>
    oneLine(field, 200),
  );
  return [isOwn ? `${pane_id} (your own pane)` : pane_id, ...fields].filter(Boolean).join(' | ');
}
