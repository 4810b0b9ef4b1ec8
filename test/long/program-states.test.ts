import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { CRASH_QUIET_MS } from '../../src/pane/shell/crash.ts';
import { IS_MACOS_FORCED } from '../support/platform.ts';
import { closedPort } from '../support/ports.ts';
import { sandbox } from '../support/sandbox.ts';
import { FILES, programs } from './support/programs.ts';

const AT_ONCE = 4;
/** A wrong state is a miss and not an error, so it is given less time than a test's usual patience. */
const SETTLE_MS = 15_000;
/** Without `/proc`, a bare label from a program that reads whole lines cannot be told from a question. */
const TARGET = IS_MACOS_FORCED ? 0.9 : 0.95;

async function makeProject(box) {
  const folder = join(box.folder, 'project');
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const git = (...args) =>
    box.run('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@box', ...args], { cwd: folder });
  await git('init');
  await git('add', 'long.txt', 'app.log');
  await git('commit', '-m', 'Start');
  writeFileSync(join(folder, 'app.log'), `again\n${FILES['app.log']}`);
  // Messages are translated only under a real locale. `LANGUAGE` then picks the language.
  await box.run('localedef', ['-i', 'en_US', '-f', 'UTF-8', join(box.folder, 'en_US.UTF-8')]);
  return folder;
}

/** A REPL at its prompt is idle, with its own start unread. */
async function stateOf(box, pane, { state, question = {} }) {
  const digest = (await box.get('api/digest')).panes.find(({ pane_id }) => pane_id === pane);
  const isAsSeen = Object.entries(question).every(([key, value]) => isDeepStrictEqual(digest.question?.[key], value));
  if (digest.need === 'waiting' && !isAsSeen) return `waiting on ${JSON.stringify(digest.question)}`;
  return state === 'resting' && digest.need === 'finished' ? 'resting' : digest.need;
}

async function begin(box, project, program, index) {
  const folder = join(box.home, `p${index}`);
  cpSync(project, folder, { recursive: true });
  const shell = `cd ${folder}; exec env LOCPATH=${box.folder} LANG=en_US.UTF-8 PS1='dev@box:~$ ' bash --norc --noprofile`;
  const pane = await box.pane(shell, { width: 100, height: 40 });
  await box.shows(pane, 'dev@box');
  await box.whenRead(pane);
  await box.type(pane, program.command);
  await box.shows(pane, program.sign);
  const deadline = performance.now() + SETTLE_MS;
  while ((await stateOf(box, pane, program)) !== program.state && performance.now() < deadline) await delay(200);
  return pane;
}

async function measure() {
  const box = sandbox({ env: { npm_config_update_notifier: 'false' } });
  const project = await makeProject(box);
  await box.pane();
  await box.start();
  const table = programs(await closedPort()).filter(({ command }) =>
    new RegExp(process.env.PANELOG_PROGRAM ?? '').test(command),
  );
  const panes = [];
  const queue = table.entries();
  const work = async () => {
    for (const [index, program] of queue) panes[index] = await begin(box, project, program, index);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));

  // A state must also hold, and the slowest of them is decided after this long.
  await delay(2 * CRASH_QUIET_MS);
  const misses = [];
  const falseWaits = [];
  for (const [index, program] of table.entries()) {
    const pane = panes[index];
    const state = await stateOf(box, pane, program);
    const asked = await box.texts(pane, 'question');
    const report = `${program.command}: ${state}, not ${program.state}\n${(await box.screen(pane)).trimEnd().slice(-300)}`;
    if (state !== program.state) misses.push(report);
    if (asked.length > Number(program.state === 'waiting')) falseWaits.push(`${program.command}: ${asked.join(' | ')}`);
  }
  process.stdout.write(`${table.length - misses.length} of ${table.length} right\n${misses.join('\n\n')}\n`);
  return { share: 1 - misses.length / table.length, falseWaits };
}

// PANELOG_PROGRAM=PATTERN runs only the commands that match.
test('the states of real programs', async () => {
  const { share, falseWaits } = await measure();
  expect(falseWaits).toEqual([]);
  expect(share).toBeGreaterThanOrEqual(TARGET);
});
