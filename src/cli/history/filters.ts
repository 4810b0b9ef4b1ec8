import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type HistoryFilter, PAGE_SIZE, parseFilter } from '../../archive/filter.ts';
import { oneLine } from '../../text/text.ts';
import { expandHome } from '../../util/home.ts';
import { type Invocation, UsageError } from '../command.ts';
import { explained } from './archive.ts';

export const TIME_HELP = `T is a duration back from now (90m, 1h, 2d), today, yesterday, or an ISO date with an optional time, local unless
it has a zone.`;

export const FILTER_OPTIONS = {
  since: { type: 'string', value: 'T', help: 'From this time on' },
  until: { type: 'string', value: 'T', help: 'Up to this time, or to the end of this day' },
  cwd: { type: 'string', value: 'DIR', help: 'In this directory or below it' },
  pane: { type: 'string', value: 'PANE', help: 'In this pane' },
  kind: { type: 'string', value: 'K', help: 'Of this kind, such as command or prompt,reply' },
  failed: { type: 'boolean', help: 'Only what failed' },
} as const;

type FilterOptions = Invocation<typeof FILTER_OPTIONS>['options'] & { limit?: string; before?: string };

export async function filterOf(socket: string, words: string[], options: FilterOptions): Promise<HistoryFilter> {
  const { pane, cwd, limit, ...others } = options;
  if (cwd === '') throw new UsageError('--cwd names no directory. Is a variable unset?');
  const query = { ...others, q: words.join(' '), cwd: cwd && resolve(expandHome(cwd, homedir())) };
  const filter = await explained(() => parseFilter({ ...query, limit: parseLimit(limit) }));
  return { ...filter, pane: pane === undefined ? undefined : await paneOf(socket, pane) };
}

/** With no tmux to ask, a pane's id means the last pane that had it. */
export async function paneOf(socket: string, target: string): Promise<NonNullable<HistoryFilter['pane']>> {
  if (target.trim() === '') throw new UsageError('--pane names no pane. Is a variable unset?');
  const { resolvePane, runTmux } = await import('../../tmux/run.ts');
  const id = /^%\d+$/.test(target) ? target : await resolvePane(socket, target);
  const server = await runTmux(socket, [['display-message', '-p', '#{pid}-#{start_time}']]).catch(() => '');
  return { id, server: server.trim() || undefined };
}

function parseLimit(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (/^\s*\d+\s*$/.test(typed) && Number(typed) >= 1 && Number(typed) <= PAGE_SIZE.most) return Number(typed);
  throw new UsageError(`--limit must be a whole number from 1 to ${PAGE_SIZE.most}, not "${oneLine(typed, 40)}".`);
}
