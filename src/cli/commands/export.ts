import { once } from 'node:events';
import type { Database } from '../../archive/database.ts';
import { type HistoryFilter, parseCursor } from '../../archive/filter.ts';
import { findEvents } from '../../archive/find.ts';
import { openEvent } from '../../archive/open.ts';
import type { HistoryEvent } from '../../protocol/history.ts';
import { defineCommand } from '../command.ts';
import { withArchive } from '../history/archive.ts';
import { FILTER_OPTIONS, filterOf, TIME_HELP } from '../history/filters.ts';
import { markdownOf } from '../history/markdown.ts';
import { print, warn } from '../output.ts';

export default defineCommand({
  usage: '[TEXT...]',
  details: `Every match with its whole body, oldest first. The filters are those of "panelog history".\n\n${TIME_HELP}`,
  options: { ...FILTER_OPTIONS, limit: { type: 'string', value: 'N', short: 'n', help: 'Only the newest N' } },
  examples: ['panelog export --cwd . --since today > today.md', 'panelog export --pane %3 --kind prompt,reply'],
  async run({ socket, args, options }) {
    const filter = await filterOf(socket, args, options);
    await withArchive(socket, async (database) => {
      const events = options.limit ? (await findEvents(database, filter)).events : everyMatch(database, filter);
      let isEmpty = true;
      for await (const { ref } of events) {
        print(`${isEmpty ? '# History\n' : ''}\n${markdownOf(openEvent(database, ref))}`);
        isEmpty = false;
        if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
      }
      if (isEmpty) warn('No match.');
    });
  },
});

async function* everyMatch(database: Database, filter: HistoryFilter): AsyncGenerator<HistoryEvent> {
  for (let after: HistoryFilter['after'] = [Number.MIN_SAFE_INTEGER, 0]; after; ) {
    const { events, later } = await findEvents(database, { ...filter, after });
    yield* events;
    after = later ? parseCursor(later) : undefined;
    // libsql frees its results only between turns of the event loop.
    await new Promise(setImmediate);
  }
}
