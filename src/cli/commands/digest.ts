import { Api } from '../../client/api.ts';
import type { PaneDigest, SummaryResponse } from '../../protocol/responses.ts';
import { defineCommand, jsonOption } from '../command.ts';
import { connect, paneIdOf } from '../connect.ts';
import { formatDigest, type Summarized } from '../digest-printing.ts';
import { print, printJson } from '../output.ts';

export default defineCommand({
  usage: '[PANE]',
  details: 'Panes come in order of need: waiting, failed, finished, working, idle, closed.',
  options: {
    summarize: { type: 'boolean', help: 'Have @panelog-summarizer write the milestones' },
    'mark-read': { type: 'boolean', help: 'Move the read position past what was printed' },
    json: jsonOption,
  },
  examples: ['panelog digest', 'panelog digest work:2 --summarize', "panelog digest --json | jq '.panes[].need'"],
  async run({ socket, args: [target], options }) {
    const paneId = target === undefined ? null : await paneIdOf(socket, target);
    const api = new Api(await connect(socket));
    const digest = await api.digest();
    const panes: Summarized[] = digest.panes.filter(({ pane_id }) => paneId === null || pane_id === paneId);
    if (paneId !== null && panes.length === 0) throw new Error(`There is no pane ${paneId}, or it is not watched.`);

    // One at a time: a local model has no more to give.
    for (const pane of options.summarize ? panes : []) pane.summary = await summaryOf(pane, api);
    if (options.json) printJson({ ...digest, panes });
    else print(formatDigest(panes));

    const read = options['mark-read'] ? panes.filter(({ unread }) => unread > 0) : [];
    for (const { pane_id, events_seq, log_id } of read) await api.seen(pane_id, events_seq, log_id);
  },
});

async function summaryOf({ pane_id, milestones }: PaneDigest, api: Api): Promise<SummaryResponse | undefined> {
  return milestones.length > 0 ? api.summary(pane_id) : undefined;
}
