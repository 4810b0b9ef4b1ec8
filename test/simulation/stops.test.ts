import { expect, test } from 'vitest';
import { PROGRAMS } from './script/programs.ts';
import { playScript } from './simulation.ts';

const MOMENTS_MS = [0, 20, 40, 60, 80, 100, 130, 160, 200, 300];

test.for(MOMENTS_MS)('a daemon that is stopped %d ms into its start leaves the exit codes to the next', async (ms) => {
  const script = async ({ shell, machine, daemon, clock }) => {
    await shell.run('cat long', () => shell.print(shell.lines(400)));
    await shell.rest();
    await PROGRAMS.silent(shell);
    await shell.rest();
    await daemon.stop();
    await PROGRAMS.silent(shell);
    await shell.rest();

    machine.load = 60;
    await daemon.start();
    await clock.sleep(ms);
    await daemon.stop();
    await clock.sleep(1000);
    await daemon.start();
  };
  const { history } = await playScript(script, { isReporting: true });
  expect(history.filter(({ kind }) => kind === 'command').map(({ meta }) => meta.exit_code)).toEqual([0, 0, 0]);
});
