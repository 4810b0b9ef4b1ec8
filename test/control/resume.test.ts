import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { converse } from '../agents/stores/index.ts';
import { sandbox } from '../support/sandbox.ts';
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
