import { expect, test } from 'vitest';
import { playScript } from './simulation.ts';

test('a script that ends while its processes are being read leaves no prompt behind', async () => {
  const { history } = await playScript(async ({ shell, machine, clock }) => {
    const { info } = machine.processes;
    // As `ps` does on macOS, it takes longer than what is left of the script.
    machine.processes.info = (pid) => clock.sleep(40).then(() => info(pid));
    for (const name of ['first', 'second']) {
      await shell.run(`bash ${name}`, async () => {
        await clock.sleep(1000);
        shell.pane.write('Downloading 45% ');
        await clock.sleep(25);
        shell.pane.write('unpacking\n');
      });
      await shell.rest();
    }
  });
  expect(history.filter(({ kind }) => kind === 'command').map(({ text }) => text)).toEqual([
    'bash first',
    'bash second',
  ]);
});
