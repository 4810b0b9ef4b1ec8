import type { Database } from '../../archive/database.ts';
import type { HistoryFilter } from '../../archive/filter.ts';
import { findEvents } from '../../archive/find.ts';
import { diffEvent, openEvent } from '../../archive/open.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { defineCommand, jsonOption, UsageError } from '../command.ts';
import { withArchive } from '../history/archive.ts';
import { paneOf } from '../history/filters.ts';
import { lastUnarchived } from '../history/unarchived.ts';
import { printExact, printJson, warn } from '../output.ts';

export default defineCommand({
  usage: '[REF] [OTHER]',
  details: `It prints the whole body and nothing else, and needs neither tmux nor the daemon. Without OTHER, --diff compares
with the previous run of the same command in the same directory.`,
  options: {
    pane: { type: 'string', value: 'PANE', help: "Instead of REF, this pane's last command or reply" },
    diff: { type: 'boolean', help: 'Print a unified diff against OTHER' },
    json: jsonOption,
  },
  examples: ['panelog show 4k2j9x0q7m', 'panelog show --pane work:2 | less', 'panelog show 4k2j9x0q7m --diff'],
  async run({ socket, args, options }) {
    const pane = options.pane === undefined ? undefined : await paneOf(socket, options.pane);
    const [ref, other, extra] = pane ? [undefined, ...args] : args;
    const unexpected = options.diff ? extra : other;
    if (unexpected !== undefined) throw new UsageError(`Unexpected argument "${unexpected}".`);
    if (!pane && ref === undefined) throw new UsageError('Missing REF, or --pane.');

    const live = pane && !options.diff ? await lastUnarchived(socket, pane.id) : null;
    const shown =
      live ??
      (await withArchive(socket, async (database) => {
        const chosen = ref ?? (await lastRef(database, pane));
        return options.diff ? diffEvent(database, chosen, other) : openEvent(database, chosen);
      }));
    if (options.json) printJson(shown);
    else if ('body' in shown) printExact(shown.body, { end: shown.body && '\n' });
    else if (shown.diff) printExact(shown.diff, { end: '' });
    else if (process.stdout.isTTY) warn(`The output is the same as that of ${shown.against.ref}.`);
  },
});

async function lastRef(database: Database, pane: HistoryFilter['pane']): Promise<string> {
  const { events } = await findEvents(database, { pane, kinds: ['command', 'reply'], limit: 2 });
  // In its own pane, the command that runs is this one.
  const isThis = pane?.id === process.env.TMUX_PANE && events.at(-1)?.meta?.running;
  const event = events.at(isThis ? -2 : -1);
  if (!event) throw new Refusal(404, 'unknown_event', `The archive has no command or reply from pane ${pane?.id}.`);
  return event.ref;
}
