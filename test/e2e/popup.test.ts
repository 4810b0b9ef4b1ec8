import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textWidth } from '../../src/text/width.ts';
import { STORY } from '../agents/stores/story.ts';
import { Desk } from '../popup/desk.ts';
import { CLI, panePath, ROOT } from '../support/sandbox.ts';

const desk = new Desk({ '@panelog-max-events': 30 });
const { box } = desk;

const steps = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => `: step-${from + index}.`);
const mouse = (button, column, row) => `\x1b[<${button};${column};${row}M`;

test("the key opens that pane's history, from before panelog saw it and live", async () => {
  const other = await desk.pane('other');
  const pane = await desk.pane('mine', { before: ['echo long ago'] });
  await desk.run(other, 'echo elsewhere');
  await desk.run(pane, 'seq 101 130');

  await desk.open(pane);
  await desk.shows(/mine[\s\S]*~ \$ echo long ago[\s\S]*New since[\s\S]*\d\d:\d\d {2}\$ seq 101 130/);
  expect(await desk.text()).not.toContain('elsewhere');
  await expect.poll(() => box.state(pane)).toMatchObject({ unread: 0 });

  await desk.press('Enter', /101\n 102/);
  await desk.press('G', /129\n 130/);
  await desk.press('y', 'Copied 30 lines');
  expect(await box.tmux('show-buffer')).toMatch(/^101\n[\s\S]*\n130$/);
  await expect.poll(() => desk.user.tmux('show-buffer')).toMatch(/^101\n[\s\S]*\n130$/);

  await box.tmux('set', '-s', 'set-clipboard', 'off');
  await desk.press('q y', 'Copied 1 line');
  expect(await box.tmux('show-buffer')).toBe('seq 101 130');
  expect(await desk.user.tmux('show-buffer')).toMatch(/^101\n/);

  await box.type(pane, 'echo just now');
  await desk.shows('$ echo just now');
  await desk.press('?', /Jump to the pane/);
  await desk.press('Escape', 'Feed');
  await desk.user.press('q');
  await desk.closes();
});

test('a reader who scrolled up stays put as the log rotates, and can page back to the start', async () => {
  const pane = await desk.pane('long', { before: steps(1, 60) });
  await desk.open(pane);
  await desk.shows('▌     ~ $ : step-60.');
  await desk.user.type(mouse(64, 20, 10).repeat(3));
  await desk.shows(/step-51\.\n─/);
  const reading = (await desk.rows()).slice(2, -1);

  await box.type(pane, steps(61, 99).join('\r'));
  await desk.run(pane, ': step-100.');
  await desk.shows(/↓ \d+\+? new/);
  expect((await desk.rows()).slice(2, -1)).toEqual(reading);

  await expect.poll(() => desk.user.press('g').then(() => desk.text())).toMatch('▌     ~ $ : step-1.');
  await desk.press('G', /↑ new.*▌.*step-100\./s);
  expect(await box.state(pane)).toMatchObject({ unread: 30 });
  await desk.user.press('m');
  await expect.poll(() => box.state(pane)).toMatchObject({ unread: 0 });
});

test('wide characters on the last column leave the frame aligned, and bidi controls never show', async () => {
  const pane = await desk.pane('日本語');
  for (const lead of ['', 'x'])
    await desk.run(pane, `printf '${lead}%s\\342\\200\\256\\n' $(printf '語😀%.0s' {1..40})`);
  await desk.open(pane);
  await desk.shows(/ 語😀[\s\S]* x語😀/);
  const expectAligned = async () => {
    const screen = await desk.user.screen();
    const edges = [...screen.matchAll(/^.*[│┐┘]/gm)].map(([row]) => textWidth(row));
    expect(edges.length).toBeGreaterThan(15);
    expect(new Set(edges).size).toBe(1);
    expect(await desk.text()).not.toContain('\u202e');
  };
  await expectAligned();
  await desk.press('Enter', /x語😀[\s\S]*y copy/);
  await expectAligned();
});

test('the Screen view goes back through snapshots and up into scrollback', async () => {
  const pane = await desk.pane('menus');
  await desk.run(pane, 'seq 1000 1099');
  await box.type(pane, String.raw`printf '\e[?1049hPick a %s' flavour; read -s; printf '\e[?1049l'`);
  await expect.poll(async () => (await lastSnapshot(pane)).lines?.join()).toMatch('Pick a flavour');
  const menu = await lastSnapshot(pane);
  await box.type(pane, '');
  await desk.run(pane, 'echo back');

  await desk.open(pane);
  await desk.press('s', /Now · [1-9][\s\S]*\nback/);
  const index = (await box.get(`${panePath(pane)}/snapshots`)).findIndex(({ id }) => id === menu.id);
  await desk.press(`0${' l'.repeat(index + 1)} h`, /ago · \d+\/\d+\n+Pick a flavour/);
  await desk.press('G', /Now[\s\S]*\nback/);
  await desk.press('g', 'Scrollback');
  await expect.poll(() => desk.user.press('g').then(() => desk.text())).toMatch(/seq 1000 1099\n1000/);
});

test("an agent's feed folds tool calls, filters, and opens diffs and Markdown", async () => {
  const chores = ['one', 'two'].map((name) => ({ shell: `make ${name}`, output: 'ok', exit: 0 }));
  const { pane } = await desk.agentPane('agent', STORY.toSpliced(3, 0, ...chores).slice(0, 7));
  await desk.open(pane);
  await desk.shows(
    /❯ Why is the kettle slow\?[\s\S]*● I will time it\.\n▌.*▸ 4 tool calls · kettle.js +1 failed · \+2 −1/,
  );
  await desk.press('Enter', /│ • .*make one/);
  await desk.press('f e', 'Edits only');
  expect(await desk.text()).not.toContain('make one');
  await desk.press('Enter', /-watts = 200\n \+watts = 2000/);
  await desk.press('q f m Enter', /Reply[\s\S]*\n I will time it\./);
});

test('a wide popup has the list beside the pane, and looking through the list reads nothing', async () => {
  const [here, there] = [await desk.pane('here'), await desk.pane('there')];
  await desk.run(there, 'echo unseen');
  await desk.resize(200, 50);
  await desk.open(here);
  await desk.shows(/Panes.*│ \S+ here[\s\S]*there/);

  const row = (await desk.user.screen()).split('\n').findIndex((line) => / there /.test(line));
  await desk.user.type(mouse(0, 20, row + 1));
  await desk.shows(/│ \S+ there[\s\S]*│.*\$ echo unseen/);
  expect(await box.state(there)).toMatchObject({ unread: 1 });
  await desk.user.press('Enter');
  await expect.poll(() => box.state(there)).toMatchObject({ unread: 0 });

  await desk.user.press('J');
  await desk.closes();
  expect(await desk.currentPane()).toBe(there);
});

test('it says when the daemon has gone, and the key starts a dead one', async () => {
  const pane = await desk.pane('phoenix');
  await desk.run(pane, 'echo still here');
  await desk.open(pane);
  await box.panelog(['stop']);
  await desk.shows(/echo still here[\s\S]*Stale/);
  await desk.press('r', '● Live');
  await desk.user.press('q');
  await desk.closes();

  process.kill(JSON.parse((await box.panelog(['status', '--json'])).stdout).pid, 'SIGKILL');
  await desk.open(pane);
  await desk.shows('echo still here');
  await box.start();
});

test('why the daemon cannot start stays on the screen', async () => {
  const popup = await box.pane(`PANELOG_STATE_DIR=/dev/null/state ${process.execPath} ${CLI} -S ${box.socket} popup`);
  await box.shows(popup, /could not start[\s\S]*\/dev\/null\/state[\s\S]*r restart/);
  await box.tmux('kill-pane', '-t', popup);
  expect(await box.panelog(['popup'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching('needs a terminal'),
  });
});

test('its bundle has neither the HTTP framework nor the process library', () => {
  expect(readFileSync(join(ROOT, 'dist/popup.cjs'), 'utf8')).not.toMatch(/\bhono\b|ExecaError/i);
});

async function lastSnapshot(pane) {
  const snapshots = await box.get(`${panePath(pane)}/snapshots`);
  return box.get(`${panePath(pane)}/snapshots/${snapshots.at(-1)?.id}`);
}

test('it opens at the first of many new events, and lets go of a pane that is forgotten', async () => {
  const pane = await desk.pane('secret');
  await desk.run(pane, 'echo walrus &>/dev/null');
  await box.type(pane, steps(1, 24).join('\r'));
  await desk.run(pane, ': last');
  await desk.open(pane);
  await desk.shows(/New since.*\n▌.*echo walrus/);
  expect(await box.state(pane)).toMatchObject({ unread: 26 });

  await desk.press('/ w a l r u s', '1 hit');
  await desk.press('Enter', /echo walrus[\s\S]*No output/);
  await box.panelog(['forget', pane]);
  await desk.shows('Nothing matches.');
  await desk.press('Escape', 'forgotten on request');
  await desk.hides('walrus');
});
