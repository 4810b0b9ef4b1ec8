import { copyFileSync, cpSync, linkSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { attempt } from '../../src/util/attempt.ts';
import { filesIn } from '../support/files.ts';
import { payload, statePath } from '../support/hook.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';

/** A hook registered from a Node and a panelog that lie in folders named for their versions, as under Homebrew. */
async function registered() {
  const box = sandbox();
  const at = (path) => join(box.home, `it's "brew"`, path);
  const link = (target, name) => {
    rmSync(at(`bin/${name}`), { force: true });
    symlinkSync(at(target), at(`bin/${name}`));
  };
  for (const folder of ['bin', 'node/1']) mkdirSync(at(folder), { recursive: true });
  if (attempt(() => linkSync(process.execPath, at('node/1/node'))) === null)
    copyFileSync(process.execPath, at('node/1/node'));
  for (const name of ['package.json', 'scripts', 'dist'])
    cpSync(join(ROOT, name), at(`panelog/1/${name}`), { recursive: true });
  link('node/1/node', 'node');
  link('panelog/1/scripts/panelog', 'panelog');

  const env = { PATH: `${at('bin')}:${box.env.PATH}` };
  const { stdout } = await box.run(at('bin/panelog'), ['hook', 'settings'], { env });
  const { command } = JSON.parse(stdout).hooks.Stop[0].hooks[0];
  const call = async (PATH) => {
    const options = { env: { PATH, TMUX: `${box.socket},1,0`, TMUX_PANE: '%0' }, input: payload('Stop'), all: true };
    const { all } = await box.run('/bin/sh', ['-c', command], options);
    return { printed: all, calls: filesIn(statePath(box, 'inbox')).map((text) => JSON.parse(text)) };
  };
  return { box, at, link, call, env, launcher: join(dirname(statePath(box)), 'bin/panelog') };
}

const DELIVERED = { printed: '', calls: [{ agent: 'claude', pid: process.pid }] };

test('a hook outlasts an upgrade of Node, in an agent that has no Node on its PATH', async () => {
  const { at, link, call } = await registered();
  renameSync(at('node/1'), at('node/2'));
  link('node/2/node', 'node');
  expect(await call('/nowhere')).toMatchObject(DELIVERED);
});

test('a hook outlasts its Node altogether', async () => {
  const { box, at, call } = await registered();
  rmSync(at('node'), { recursive: true });
  expect(await call(box.env.PATH)).toMatchObject(DELIVERED);
});

test('a hook and other commands follow panelog to a new folder', async () => {
  const { box, at, link, call, env, launcher } = await registered();
  renameSync(at('panelog/1'), at('panelog/2'));
  link('panelog/2/scripts/panelog', 'panelog');
  expect(await call(env.PATH)).toMatchObject(DELIVERED);

  await box.pane();
  await box.run(at('bin/panelog'), ['-S', box.socket, 'start'], { env });
  expect((await box.run(launcher, ['-S', box.socket, 'status'])).stdout).toContain('Running');
});

test('once panelog is gone a hook is silent and other commands say so, even through a link to the launcher', async () => {
  const { box, at, call, env, launcher } = await registered();
  rmSync(at('panelog'), { recursive: true });
  rmSync(at('bin/panelog'));
  symlinkSync(launcher, at('bin/panelog'));
  expect(await call(env.PATH)).toEqual({ printed: '', calls: [] });
  await expect(box.run(launcher, ['status'], { env })).rejects.toThrow('it is no longer in');
});
