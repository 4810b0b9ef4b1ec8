import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/archive/database.ts';
import { archivePath, damagedFiles } from '../../src/archive/files.ts';
import { stateFolder } from '../../src/state/paths.ts';
import { archived } from '../support/archive.ts';
import { until } from '../support/sandbox.ts';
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
