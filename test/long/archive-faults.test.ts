import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/archive/database.ts';
import { archivePath, damagedFiles } from '../../src/archive/files.ts';
import { stateFolder } from '../../src/state/paths.ts';
import { archived } from '../support/archive.ts';
import { sandbox, until } from '../support/sandbox.ts';
import { initLine, shellCommand } from '../support/shells.ts';
import { watchedShell } from '../support/watched-shell.ts';

async function withOneCommand(context) {
  const shell = await watchedShell(context);
  await shell.run('echo before');
  await until(async () => expect(await archived(shell.box)).toHaveLength(1));
  return { ...shell, path: archivePath(stateFolder(shell.box.socket, shell.box.env)) };
}

test('damage that only a reader meets is set aside too', async (context) => {
  const { box, run, path } = await withOneCommand(context);
  // The daemon still has every page in its cache.
  for (const file of [path, `${path}-wal`]) writeFileSync(file, 'not a database'.repeat(50_000), { flag: 'r+' });
  expect((await box.panelog(['doctor'])).stdout).toContain('its file is damaged');
  expect((await box.panelog(['history'])).stderr).toContain('its file is damaged');
  await until(() => expect(damagedFiles(path)).toHaveLength(1));
  await run('echo after');
  await until(async () => expect(await archived(box)).toMatchObject([{ kind: 'gap' }, { text: 'echo after' }]));
});

test('while the archive cannot be written, an older command does not pass for the last', async (context) => {
  const { box, pane, run, path } = await withOneCommand(context);
  const locker = new Database(path, 'rw');
  locker.exec('BEGIN IMMEDIATE');
  onTestFinished(() => locker.close());
  await run('echo during');
  await until(async () => expect((await box.get('api/history/status')).fault).toBeDefined());
  expect((await box.panelog(['show', '--pane', pane])).stdout).toBe('during');
  await until(async () => expect((await box.panelog(['history'])).stderr).toContain('could not be archived'));
});

test.for([true, false])(
  'a command that runs through a restart stays whole under a prompt of no usual look (shell-init: %s)',
  async (hasInit) => {
    const box = sandbox();
    const pane = await box.pane(`exec ${shellCommand(box, 'bash', `PS1='box% '\n${hasInit ? initLine('bash') : ''}`)}`);
    await box.shows(pane, 'box%');
    await box.start();
    await until(async () => expect(await box.state(pane)).toMatchObject({ activity: 'idle' }));
    const command =
      'echo one; until [ -e go ]; do sleep 0.1; done; echo two; until [ -e end ]; do sleep 0.1; done; false';
    await box.type(pane, command);
    await until(async () => expect(await archived(box, 'one')).toMatchObject([{ found: { line: 0 } }]));
    await box.panelog(['stop']);
    writeFileSync(join(box.home, 'go'), '');
    await box.shows(pane, /^two$/m);
    await box.start();
    writeFileSync(join(box.home, 'end'), '');
    await until(async () => expect((await archived(box))[0].meta.running).toBeUndefined());
    expect((await archived(box)).map(({ text, meta }) => [text, meta.exit_code])).toEqual([
      [command, hasInit ? 1 : undefined],
    ]);
    expect((await box.panelog(['show', '--pane', pane])).stdout).toBe('one\ntwo');
  },
);
