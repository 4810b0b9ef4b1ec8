import { Api } from '../../client/api.ts';
import { formatClock } from '../../client/format.ts';
import { hasStatus } from '../../client/http.ts';
import { paneAddress } from '../../protocol/pane-names.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { SearchHit } from '../../protocol/responses.ts';
import type { Pane } from '../../protocol/types.ts';
import { defineCommand, jsonOption, UsageError } from '../command.ts';
import { connect, paneIdOf } from '../connect.ts';
import { type Piece, print, printJson, warn } from '../output.ts';

const INVERSE = '7';

export default defineCommand({
  usage: 'TEXT...',
  details: 'The text is taken literally, in any letter case. Put -- before one that starts with a dash.',
  options: {
    pane: { type: 'string', value: 'PANE', help: 'Search only this pane' },
    limit: { type: 'string', value: 'N', help: 'Print at most this many hits (100)' },
    context: { type: 'boolean', short: 'C', help: 'Print the lines around each hit' },
    json: jsonOption,
  },
  examples: ['panelog search ECONNREFUSED', 'panelog search -C --pane work:2 no such file'],
  async run({ socket, args, options }) {
    const pane = options.pane === undefined ? undefined : await paneIdOf(socket, options.pane);
    const limit = options.limit === undefined ? undefined : Number(options.limit);
    const api = new Api(await connect(socket));
    const found = await api.search({ q: args.join(' '), pane, limit }).catch((error) => {
      throw hasStatus(error, 400) ? new UsageError(messageOf(error)) : error;
    });
    if (options.json) return printJson(found);

    const { panes } = await api.state();
    for (const hit of found.hits) {
      const origin = originOf(hit, panes);
      if (options.context)
        print(origin, ...indented(hit.before), '\n  ', ...highlighted(hit), ...indented(hit.after), '\n');
      else print(origin, '  ', ...highlighted(trimmed(hit)));
    }
    if (found.truncated) warn('There may be more. Narrow the search, or raise --limit.');
    else if (found.hits.length === 0) warn('No match.');
  },
});

function originOf({ pane_id, source, kind, ts }: SearchHit, panes: Pane[]): string {
  const pane = panes.find((candidate) => candidate.pane_id === pane_id);
  return [pane_id, pane && paneAddress(pane), kind ?? source, ts !== null && formatClock(ts)].filter(Boolean).join(' ');
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `\n  ${line}`);
}

function trimmed(hit: SearchHit): SearchHit {
  const indent = hit.text.length - hit.text.trimStart().length;
  const [start, end] = hit.match;
  return { ...hit, text: hit.text.trim(), match: [Math.max(0, start - indent), Math.max(0, end - indent)] };
}

function highlighted({ text, match: [start, end] }: SearchHit): Piece[] {
  if (!process.stdout.isTTY || !process.stdout.hasColors()) return [text];
  return [text.slice(0, start), { text: text.slice(start, end), sgr: INVERSE }, text.slice(end)];
}
