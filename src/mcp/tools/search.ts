import * as v from 'valibot';
import { parseFilter } from '../../archive/filter.ts';
import type { HistoryEvent } from '../../protocol/history.ts';
import { EVENT_KINDS } from '../../protocol/types.ts';
import { redactDeep } from '../../text/redact.ts';
import { oneLine, plural } from '../../text/text.ts';
import { cursorArgument, flagArgument, numberArgument, paneArgument, textArgument } from '../arguments.ts';
import { headingOf, unlessMissing } from '../events.ts';
import { liveMatches } from '../live-search.ts';
import { countThatFit } from '../result.ts';
import { defineTool } from '../tool.ts';

const MATCHES = { usual: 15, most: 50 };
const TIME = 'A duration back from now (90m, 2d), today, yesterday, or an ISO date';

export const search = defineTool({
  name: 'search',
  title: 'Search panes and history',
  description:
    'Search the commands, output and agent conversations of live panes and of the archive, which also has closed panes and earlier days. Gives the newest matches first, each with its matching line and a ref for read_output. Without "text" it lists what the filters match, such as the commands that failed today.',
  input: {
    text: v.optional(textArgument('Taken literally, in any letter case, within one line', 200)),
    since: v.optional(textArgument(TIME, 60)),
    until: v.optional(textArgument('Like "since"', 60)),
    cwd: v.optional(textArgument('Only in this directory or below it', 4096)),
    pane: v.optional(paneArgument),
    kind: v.optional(textArgument(`One or more, with commas, of ${EVENT_KINDS.join(', ')}`, 200)),
    failed: v.optional(flagArgument('Only what failed')),
    limit: v.optional(numberArgument(`How many matches (default ${MATCHES.usual})`, 1, MATCHES.most)),
    before: v.optional(cursorArgument),
  },
  async run({ text, pane: target, cwd, limit = MATCHES.usual, ...filters }, { scope, signal }) {
    const query = { ...filters, q: text, cwd: scope.narrowed(cwd), limit };
    const filter = parseFilter(query);
    const paneId = target === undefined ? undefined : (await scope.pane(target)).pane_id;

    // The archive's cursor cannot page through live panes, so theirs come once, and take no more than half the room.
    const live: string[] = [];
    let hasMoreLive = false;
    if (filter.text !== undefined && filters.before === undefined) {
      for await (const match of liveMatches(scope, { filter: { ...filter, text: filter.text }, paneId, signal })) {
        const block = `${match.heading} in pane ${match.paneId}\n  ${match.line.trim()}`;
        hasMoreLive = live.length === limit || countThatFit([...live, ...live, block, block]) < 2 * (live.length + 1);
        if (hasMoreLive) break;
        live.push(block);
      }
    }

    const ask = (count: number) =>
      scope.api.history({ ...query, pane: paneId, limit: count }, signal).catch(unlessMissing);
    const logIds = new Set(scope.panes.map(({ log_id }) => log_id));
    const blocksOf = (events: HistoryEvent[] = []) =>
      events.map((event) => blockOf(redactDeep(event), logIds)).reverse();
    let page = await ask(Math.max(1, limit - live.length));
    const fitting = countThatFit([...live, ...blocksOf(page?.events)]) - live.length;
    // A smaller page comes with the cursor that goes on from it.
    if (page && fitting < page.events.length) page = await ask(Math.max(1, fitting));

    const blocks = [...live, ...blocksOf(page?.events)];
    const hints = [
      !page && 'The archive cannot be read, so only live panes were searched.',
      hasMoreLive && 'Live panes have more matches: narrow the search with "pane" or a longer "text".',
      page?.earlier && `For earlier matches, repeat this call with "before": "${page.earlier}".`,
      blocks.length === 0 && 'Try a shorter "text" or fewer filters.',
    ];
    return {
      summary: `${plural(blocks.length, 'result')}.`,
      data: blocks.join('\n'),
      hint: hints.filter(Boolean).join('\n'),
    };
  },
});

function blockOf(event: HistoryEvent, liveLogIds: Set<string>): string {
  const { kind, text, found, cwd, pane_id, log_id } = event;
  const place = [liveLogIds.has(log_id) ? `in pane ${pane_id}` : 'in a pane that is gone', cwd && oneLine(cwd, 200)];
  const isInHeading = kind === 'command' || kind === 'tool';
  const line = isInHeading && (found?.line ?? null) === null ? '' : oneLine(found?.text ?? text, 300);
  return `${headingOf(event)} ${place.filter(Boolean).join(', ')}${line && `\n  ${line}`}`;
}
