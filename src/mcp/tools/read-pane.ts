import * as v from 'valibot';
import { withoutPassages } from '../../log/passages.ts';
import type { LogEvent } from '../../protocol/types.ts';
import { plural } from '../../text/text.ts';
import { cursorArgument, numberArgument, paneArgument } from '../arguments.ts';
import { blockOf, withBody } from '../events.ts';
import { callOf, countThatFit } from '../result.ts';
import { defineTool } from '../tool.ts';

const EVENTS = { usual: 10, most: 50 };
const BODY_CHARACTERS = { newest: 2000, others: 500 };

export const readPane = defineTool({
  name: 'read_pane',
  title: "Read a pane's recent events",
  description:
    "Read what happened lately in a pane, oldest first: commands with their exit codes, or an agent's prompts, tool calls and replies, each with the end of its output. Use read_output for more of one.",
  input: {
    pane: paneArgument,
    limit: v.optional(numberArgument(`How many events (default ${EVENTS.usual})`, 1, EVENTS.most)),
    before: v.optional(cursorArgument),
  },
  async run({ pane: target, limit = EVENTS.usual, before }, { scope, signal }) {
    const { pane, events: log, isWhole } = await scope.view(target, signal);
    const { pane_id } = pane;
    const isEarlier = ({ order }: LogEvent): boolean => before === undefined || order < before;
    let events = log.filter(isEarlier);
    let hasMore = !isWhole;
    if (hasMore && withoutPassages(events).length < limit) {
      const page = await scope.api.earlier(pane_id, `${pane.log_id}.${events[0]?.order ?? before}`);
      events = [...page.events, ...events];
      hasMore = page.earlier !== null;
    }

    const candidates = withoutPassages(events).filter((event) => scope.includesEvent(event, events));
    const newestFirst = candidates.slice(-limit).reverse();
    const blocks: string[] = [];
    for (const event of newestFirst) {
      const maxBody = blocks.length === 0 ? BODY_CHARACTERS.newest : BODY_CHARACTERS.others;
      blocks.push(blockOf(await withBody(scope.api, pane_id, event, events), maxBody));
    }
    const shown = countThatFit(blocks);
    const oldest = shown < candidates.length ? newestFirst[shown - 1] : hasMore ? events[0] : undefined;
    return {
      summary: `Pane ${pane_id} is ${pane.closed ? 'closed' : pane.activity}. ${plural(shown, 'event')}.`,
      data: blocks.slice(0, shown).reverse().join('\n'),
      hint: oldest && `For earlier events: ${callOf('read_pane', { pane: pane_id, before: oldest.order })}`,
    };
  },
});
