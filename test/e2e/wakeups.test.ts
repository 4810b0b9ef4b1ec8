import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { IS_MACOS_FORCED, preloading } from '../support/platform.ts';
import { watchedShell } from '../support/watched-shell.ts';

/** A daemon in which `fs.watch` is this function, given as source. It can call the real one as `watch`. */
async function withWatch(context, replacement) {
  const start = ({ folder }) => {
    const script = `const fs = require('fs'), { watch } = fs; fs.watch = ${replacement}; require('module').syncBuiltinESMExports();`;
    writeFileSync(join(folder, 'preload.cjs'), script);
    return { env: preloading(join(folder, 'preload.cjs')) };
  };
  const shell = await watchedShell(context, { start });
  const health = async () => (await shell.box.get('api/health')).panes.map(({ armed, woken }) => ({ armed, woken }));
  const doctor = async () =>
    JSON.parse((await shell.box.panelog(['doctor', '--json'])).stdout).findings.find(
      ({ check }) => check === 'wake-ups',
    );
  return { ...shell, health, doctor };
}

const silentOn = (paths) => `(path, ...rest) => (RegExp('^${paths}').test(path) ? watch(path) : watch(path, ...rest))`;

describe.concurrent('a pane', () => {
  test.runIf(process.platform === 'linux' && !IS_MACOS_FORCED)(
    'needs no output to stop being polled',
    async (context) => {
      const { health } = await withWatch(context, 'watch');
      await context.expect.poll(health).toEqual([{ armed: true, woken: true }]);
    },
  );

  test('is polled until output has woken the daemon, where nothing else shows that it would', async (context) => {
    const { run, health, doctor } = await withWatch(context, silentOn('/dev/null'));
    context.expect(await health()).toEqual([{ armed: true, woken: false }]);
    await run('echo proof');
    await context.expect.poll(health).toEqual([{ armed: true, woken: true }]);
    await context.expect.poll(doctor).toMatchObject({ status: 'ok', detail: 'on every pane' });
  });

  test.for(['/', '/dev/(pts|fd)/'])(
    'stays polled where a watch in %s is accepted and never fires',
    async (paths, context) => {
      const { run, health, doctor } = await withWatch(context, silentOn(paths));
      for (const command of ['echo one', 'echo two']) await run(command);
      context.expect(await health()).toEqual([{ armed: true, woken: false }]);
      await context.expect
        .poll(doctor)
        .toMatchObject({ status: 'ok', detail: context.expect.stringContaining('polling') });
    },
  );

  test('is polled where watches are refused', async (context) => {
    const { run, health, doctor } = await withWatch(context, "() => { throw new Error('ENOSPC: no watches left'); }");
    await run('echo one');
    context.expect(await health()).toEqual([{ armed: false, woken: false }]);
    await context.expect.poll(doctor).toMatchObject({ status: 'warning' });
  });

  test('that is dead is not watched, until it is respawned', async (context) => {
    const logged =
      "(path, ...rest) => (fs.appendFileSync(process.env.HOME + '/watched', path + '\\n'), watch(path, ...rest))";
    const { box, pane, run } = await withWatch(context, logged);
    const ttyWatches = () => readFileSync(join(box.home, 'watched'), 'utf8').match(/^\/dev\/\w+\/\w+/gm).length;
    await box.tmux('set', '-g', 'remain-on-exit', 'on');
    await box.type(pane, 'exit');
    await box.shows(pane, 'Pane is dead');
    // Its tty is free now, and a hidden pane is likely to get it.
    await box.tmux('new-window', '-d', 'cat', ';', 'set', '-p', '-t', '%1', '@panelog-watch', 'off');
    await box.tmux('rename-window', '-t', pane, 'listed');
    await context.expect.poll(() => box.state(pane)).toMatchObject({ window_name: 'listed' });

    const before = ttyWatches();
    await box.panelog(['forget', pane]);
    context.expect(ttyWatches()).toBe(before);
    await box.tmux('respawn-pane', '-t', pane);
    await context.expect.poll(ttyWatches).toBeGreaterThan(before);
    await run('echo back');
  });
});
