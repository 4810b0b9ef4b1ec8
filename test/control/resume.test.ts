import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { converse } from '../agents/stores/index.ts';
import { panePath, sandbox } from '../support/sandbox.ts';
import { act } from './support.ts';

test('with consent, a conversation is resumed in one new window, and the pane notes it', async () => {
  const box = sandbox();
  const bin = join(box.folder, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'codex'), '#!/bin/sh\necho "codex got $*"\n', { mode: 0o755 });
  box.env.PATH = [bin, box.env.PATH].join(delimiter);
  const { id } = converse('codex', box.home, { cwd: box.home });
  const pane = await box.pane(undefined, { options: { '@panelog-allow-input': 'on' } });
  await box.start();

  const request = { agent: 'codex', id, request_id: 'tap' };
  const { pane_id } = await act(box, pane, 'resume', request);

  await box.shows(pane_id, `codex got resume ${id}`);
  expect(await act(box, pane, 'resume', request)).toEqual({ status: 200, pane_id });
  expect(await act(box, pane, 'resume', { agent: 'codex', id: '--yolo' })).toMatchObject({ status: 400 });
  expect((await box.tmux('list-panes', '-a', '-F', '#{pane_id}')).split('\n')).toEqual([pane, pane_id]);
  expect(await box.texts(pane, 'notice')).toEqual([`Resumed codex conversation ${id} in pane ${pane_id}`]);
});

test('an agent that only the profile puts on PATH resumes from a closed pane, and only once', async () => {
  const box = sandbox();
  mkdirSync(join(box.home, 'bin'));
  writeFileSync(join(box.home, 'bin/codex'), '#!/bin/sh\necho "codex got $*"; cat\n', { mode: 0o755 });
  writeFileSync(join(box.home, '.profile'), 'PATH=$HOME/bin:$PATH\n');
  const { id } = converse('codex', box.home, { cwd: box.home });
  await box.pane('cat');
  const pane = await box.pane();
  await box.start();
  await expect.poll(() => box.state(pane)).toMatchObject({ cwd: box.home });
  await box.tmux('kill-pane', '-t', pane);
  await expect.poll(() => box.state(pane)).toMatchObject({ closed: true });

  const request = { agent: 'codex', id };
  expect(await act(box, pane, 'resume', request)).toMatchObject({ status: 403, code: 'no_consent' });
  const { commands } = await box.get(`${panePath(pane)}/consent`);
  await box.run('sh', ['-c', commands.input], { env: { TMUX: `${box.socket},0,0` } });
  const { pane_id } = await act(box, pane, 'resume', request);
  await box.shows(pane_id, `codex got resume ${id}`);

  expect(await act(box, pane, 'resume', request)).toEqual({ status: 200, pane_id, already_open: true });
  expect((await box.panelog(['resume', 'codex', id.slice(0, -4)])).stdout).toBe(`Already open in pane ${pane_id}.`);
  expect(
    await box
      .tmux('display', '-p', '-t', '%0', '#{session_id}:')
      .then((session) => box.tmux('display', '-p', '-t', session, '#{pane_id}')),
  ).toBe(pane_id);
});
