import { findEvents } from '../../archive/find.ts';
import { defineCommand, jsonOption } from '../command.ts';
import { withArchive } from '../history/archive.ts';
import { FILTER_OPTIONS, filterOf, TIME_HELP } from '../history/filters.ts';
import { plainLine, tableLines } from '../history/table.ts';
import { print, printJson, warn } from '../output.ts';

export default defineCommand({
  usage: '[TEXT...]',
  details: `The newest matches, oldest first. TEXT is taken literally, in any letter case, and is looked for in commands and
in their output. It needs neither tmux nor the daemon. In a pipe each event is one line, with tabs and the ref first.

${TIME_HELP}`,
  options: {
    ...FILTER_OPTIONS,
    limit: { type: 'string', value: 'N', short: 'n', help: 'Print at most this many (100)' },
    before: { type: 'string', value: 'CURSOR', help: 'Go on from the "earlier" that --json gave' },
    json: jsonOption,
  },
  examples: [
    'panelog history migrate --cwd . --since 2w',
    'panelog history --failed --since today',
    "panelog history -n 5000 | fzf --tac --preview 'panelog show {1}'",
  ],
  async run({ socket, args, options: { json, ...options } }) {
    const filter = await filterOf(socket, args, options);
    const page = await withArchive(socket, (database) => findEvents(database, filter));
    if (json) return printJson(page);
    if (page.events.length === 0) return warn('No match.');
    if (!process.stdout.isTTY) return print(page.events.map(plainLine).join('\n'));
    if (page.earlier) warn('There are earlier ones. Narrow the search, or raise --limit.');
    for (const line of tableLines(page.events, process.stdout.columns || 80)) print(...line);
  },
});
