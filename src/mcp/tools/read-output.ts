import * as v from 'valibot';
import type { PaneWithLog } from '../../client/follow-pane.ts';
import { hasStatus } from '../../client/http.ts';
import { lastWorkOf } from '../../client/wait.ts';
import { redactDeep } from '../../text/redact.ts';
import { plainText } from '../../text/text.ts';
import { nameArgument, numberArgument, paneArgument } from '../arguments.ts';
import { addressOf, headingOf, unlessMissing, withBody } from '../events.ts';
import { programOutput } from '../program-output.ts';
import { callOf, endOf, MAX_DATA } from '../result.ts';
import type { Scope } from '../scope.ts';
import { defineTool } from '../tool.ts';

interface Output {
  heading: string;
  body: string;
  /** The arguments that open the same event again. */
  address: object;
}

export const readOutput = defineTool({
  name: 'read_output',
  title: "Read a command's output",
  description: `Read the output of a pane's running or last command (or an agent's last reply), or of the event with a "ref" from another tool. Give "pane" or "ref". You get the last ${MAX_DATA} characters at most, and a way to page back.`,
  input: {
    pane: v.optional(paneArgument),
    ref: v.optional(nameArgument('A ref from read_pane, search or wait')),
    event: v.optional(nameArgument('With "pane": the id of an event that has no ref')),
    before: v.optional(numberArgument('To page back: the value that the last result gave', 1, 2 ** 31)),
  },
  async run({ pane, ref, event: id, before }, { scope, signal }) {
    if (pane === undefined && ref === undefined) throw new Error('Give "pane" or "ref". list_panes has the pane ids.');
    const { heading, body, address } = ref
      ? await archived(scope, ref, signal)
      : await live(scope, await scope.view(pane ?? '', signal), id);

    const upTo = body.slice(0, before);
    const page = endOf(upTo, MAX_DATA - heading.length - 1);
    const start = upTo.length - page.length;
    const range = `Characters ${start + 1} to ${upTo.length} of ${body.length}.`;
    return {
      summary: body === '' ? 'There is no output.' : page === body ? 'This is all of the output.' : range,
      data: `${heading}\n${page}`.replace(/\n$/, ''),
      hint: start > 0 ? `For what comes before: ${callOf('read_output', { ...address, before: start })}` : undefined,
    };
  },
});

async function archived(scope: Scope, ref: string, signal: AbortSignal): Promise<Output> {
  const event = await scope.api.historyEvent(ref, signal).catch((error) => {
    if (!hasStatus(error, 400) && !hasStatus(error, 404)) throw error;
  });
  // A ref such as "projects" names another route.
  if (event?.body === undefined || !scope.includes(event.cwd)) {
    throw new Error('No event has that ref. Take one from read_pane or search, or give "pane" instead.');
  }
  const safe = redactDeep({ ...event, body: plainText(event.body) });
  return { heading: headingOf(safe), body: safe.body, address: { ref: event.ref } };
}

async function live(scope: Scope, view: PaneWithLog, id: string | undefined): Promise<Output> {
  const { pane_id } = view.pane;
  const event = await (id === undefined
    ? lastWorkOf(scope.api, view)
    : scope.api.event(pane_id, id).catch(unlessMissing));
  if (id === undefined && (!event || event.kind === 'notice')) {
    const heading = event ? headingOf(redactDeep(event)) : 'The pane has no command. This is what it has printed.';
    return { heading, body: await programOutput(scope.api, view), address: { pane: pane_id } };
  }
  if (!event?.id || !scope.includesEvent(event, view.events)) {
    const lacking = id === undefined ? 'command or reply to read' : 'such event';
    throw new Error(`Pane ${pane_id} has no ${lacking}. ${callOf('read_pane', { pane: pane_id })} shows what it has.`);
  }
  const opened = await withBody(scope.api, pane_id, event, view.events);
  return { heading: headingOf(opened), body: opened.body, address: addressOf(pane_id, event) };
}
