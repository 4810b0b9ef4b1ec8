import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { putPanelogIn, shellBlocks } from '../support/doc-blocks.ts';
import { Sandbox } from '../support/sandbox.ts';
import { shellPane } from '../support/scripted-shells.ts';

const NPM = `#!/bin/sh
if [ "$1" = test ]; then echo 'Tests: 1 failed'; exit 3; fi
echo Starting; sleep 0.3; echo 'Listening on :3000'; exec sleep 600
`;
const box = new Sandbox();

beforeAll(async () => {
  const bin = join(box.folder, 'bin');
  mkdirSync(bin);
  putPanelogIn(bin);
  writeFileSync(join(bin, 'npm'), NPM, { mode: 0o755 });
  box.env.PATH = `${bin}:${box.env.PATH}`;
  await box.tmux('rename-window', '-t', await shellPane(box), 'tests');
  await box.tmux('new-window', '-d', '-n', 'dev', 'bash --norc');
});
afterAll(() => box.close());

test.for([
  ['Run a command in another pane', 0, 'Tests: 1 failed'],
  ['Stop when it fails', 1, 'Tests: 1 failed'],
  ['Wait for a server to be ready', 0, 'ready'],
])('the recipe "%s"', async ([heading, exitCode, stdout]) => {
  const [script] = shellBlocks('scripting.md', heading);
  const result = await box.run('sh', ['-c', script], { env: { TMUX: `${box.socket},0,0` }, reject: false });
  expect(result).toMatchObject({ exitCode, stdout, stderr: '' });
});
