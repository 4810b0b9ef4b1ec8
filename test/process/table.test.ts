import { realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, test } from 'vitest';
import { readForeground } from '../../src/process/foreground.ts';
import { procTable } from '../../src/process/proc.ts';
import { psTable } from '../../src/process/ps.ts';
import { findProgram } from '../support/browser.ts';
import { BASH, PROMPT, Sandbox } from '../support/sandbox.ts';

const box = new Sandbox();
await box.pane('cat');
afterAll(() => box.close());

const TABLES = [...(process.platform === 'linux' ? [['/proc', procTable]] : []), ['ps', psTable]];

async function shell(table) {
  const pane = await box.pane(`exec ${BASH}`);
  await box.shows(pane, PROMPT);
  const pid = Number(await box.tmux('display', '-p', '-t', pane, '#{pane_pid}'));
  const foreground = () => readForeground(pid, 10, table);
  const commands = async () => (await foreground()).members.map(({ argv }) => argv.join(' '));
  return { pane, pid, foreground, commands };
}

describe.concurrent.for(TABLES)('%s', ([name, table]) => {
  test('tells which job has a terminal, the moment that it has', async ({ expect }) => {
    const { pane, pid, foreground, commands } = await shell(table);
    expect(await foreground()).toMatchObject({ group: pid, members: [{ pid }] });
    for (const round of [1, 2]) {
      await box.type(pane, `sh -c 'echo run-$0; read x' ${round}`);
      await box.shows(pane, `run-${round}`);
      expect(await commands()).toEqual([`sh -c echo run-$0; read x ${round}`]);
      await box.type(pane, '');
      await box.shows(pane, /\$\s*$/);
      expect((await foreground()).group).toBe(pid);
    }
  });

  test('gives all of a pipeline, and no job in the background', async ({ expect }) => {
    const { pane, pid, commands } = await shell(table);
    await box.type(pane, 'sleep 601 & sleep 602 | cat -u');
    await expect.poll(commands).toEqual(['sleep 602', 'cat -u']);
    expect(await table.children(pid)).toHaveLength(3);
  });

  test("gives a process's start, variables, program, folder and open files", async ({ expect }) => {
    const { pane, foreground, commands } = await shell(table);
    const [link, file] = ['nap', 'held open'].map((base) => join(box.home, `${base}${name.length}`));
    symlinkSync(findProgram('sleep'), link);
    const before = Date.now();
    await box.type(pane, `GREETING='hello there' ${link} 600 3>'${file}'`);
    await expect.poll(commands).toEqual([`${link} 600`]);

    const { group: pid } = await foreground();
    expect(await table.argv(pid)).toEqual([link, '600']);
    expect((await table.info(pid)).startedAt).toSatisfy((at) => at > before - 5000 && at < Date.now() + 5000);
    expect(await table.environment(pid)).toContain('GREETING=hello there');
    expect(await table.executable(pid)).toBe(realpathSync(link));
    expect(await table.directory(pid)).toBe(box.home);
    expect(await table.openFiles(pid)).toContain(file);
  });

  test('a pane that has closed gives nothing, and spoils no other', async ({ expect }) => {
    const [open, closed] = await Promise.all([shell(table), shell(table)]);
    await Promise.all([open.foreground(), closed.foreground()]);
    await box.tmux('kill-pane', '-t', closed.pane);
    await expect.poll(() => table.info(closed.pid)).toBeNull();
    expect(await Promise.all([open.foreground(), closed.foreground(), table.openFiles(closed.pid)])).toMatchObject([
      { group: open.pid },
      { group: null, members: [] },
      [],
    ]);
  });
});
