import { join } from 'node:path';
import { ROOT } from '../../state/install-paths.ts';
import type { ListedPane, Listing } from '../../tmux/listing.ts';
import { globalOption } from '../../tmux/options.ts';
import { runTmux } from '../../tmux/run.ts';
import { type CheckResult, ok, problem, warning } from './finding.ts';

const ROOMY_HISTORY = 10_000;
const KEYS = [
  { check: 'history key', note: "panelog: this pane's history", option: '@panelog-key', key: 'H' },
  { check: 'overview key', note: 'panelog: all panes', option: '@panelog-overview-key', key: 'O' },
];

export async function checkTmux(socket: string, { version, settings, panes }: Listing): Promise<CheckResult[]> {
  const isOld = /^(?:[12]\.|3\.[01](?!\d))/.test(version);
  return [
    isOld
      ? problem('tmux', `${version} is too old.`, 'Install tmux 3.2 or later.')
      : ok('tmux', `${version} at ${socket}`),
    ...settings.problems.map((detail) =>
      warning('options', detail, 'Correct it. Until then the default applies, or for a privacy option, off.'),
    ),
    ...checkPaneSwitches(panes),
    ...(await Promise.all(KEYS.map((key) => checkKey(socket, key)))),
    await checkHistoryLimit(socket),
  ];
}

function checkPaneSwitches(panes: ListedPane[]): CheckResult[] {
  return [...new Set(panes.flatMap(({ problems }) => problems))].map((detail) => {
    const ids = panes.filter(({ problems }) => problems.includes(detail)).map(({ id }) => id);
    return problem('options', detail, `Correct it where it is set. It applies to ${ids.join(', ')}.`);
  });
}

async function checkKey(socket: string, { check, note, option, key }: (typeof KEYS)[number]): Promise<CheckResult> {
  const notes = await runTmux(socket, [['list-keys', '-N', '-P', '', '-T', 'prefix']]);
  const bound = notes.split('\n').find((line) => line.endsWith(note));
  if (bound) return ok(check, `prefix + ${bound.trim().split(' ')[0]}`);

  const chosen = await globalOption(socket, option);
  if (/^(off|none)$/i.test(chosen)) return ok(check, `${option} is off`);
  if (chosen === '' && (await isBound(socket, key))) {
    return warning(
      check,
      `prefix + ${key} belongs to something else.`,
      `Set ${option} to a free key and reload tmux.conf.`,
    );
  }
  return warning(check, 'Not bound.', `Add to tmux.conf and reload it: run-shell '"${join(ROOT, 'plugin.tmux')}"'`);
}

/** Asked for one key, tmux 3.7 prints nothing. */
async function isBound(socket: string, key: string): Promise<boolean> {
  const table = await runTmux(socket, [['list-keys', '-T', 'prefix']]);
  return new RegExp(`^bind-key[ r-]* -T prefix +${key} `, 'm').test(table);
}

async function checkHistoryLimit(socket: string): Promise<CheckResult> {
  const limit = Number(await globalOption(socket, 'history-limit'));
  if (limit >= ROOMY_HISTORY) return ok('history-limit', `${limit} rows`);
  const detail = `Load earlier and search reach only ${limit} rows back.`;
  return warning('history-limit', detail, 'Add to tmux.conf, for new panes: set -g history-limit 50000');
}
