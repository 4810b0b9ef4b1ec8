import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { converse } from '../agents/stores/index.ts';
import { turns } from '../pane/agent/fixture.ts';
import { painter } from '../support/painter.ts';
import { Sandbox } from '../support/sandbox.ts';

const box = new Sandbox();

beforeAll(async () => {
  await box.pane('sleep 600');
  await box.start();
});

afterAll(() => box.close());

test.for([
  ['claude', '"update the notes"'],
  ['codex', '"review my changes"'],
  ['claude', '--append-system-prompt "run pytest -v"'],
])('%s %s is bound, though ps loses the quotes', async ([agent, args]) => {
  writeFileSync(join(box.home, agent), '#!/bin/sh\necho started\nread -r _\n', { mode: 0o700 });
  const pane = await box.pane();
  await box.type(pane, `./${agent} ${args}`);
  await box.shows(pane, 'started');

  // No status file names it, so its prompt must be its own.
  const [first, ...rest] = turns(1);
  const beats = [{ ...first, prompt: `Steep the tea for as long as ${args} takes` }, ...rest];
  const { id } = converse(agent, box.home, { cwd: box.home, beats, time: Date.now() });
  (await painter(box, pane, agent))(beats);
  await expect.poll(() => box.state(pane)).toMatchObject({ tool: agent, conversation: id });
});
