import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { waitForPane } from '../../src/client/wait.ts';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { sandbox } from '../support/sandbox.ts';
import { accessTo, shellPane } from '../support/scripted-shells.ts';

const COMMAND = 'echo started; until [ -e gate ]; do sleep 0.05; done; (exit 5)';

async function running({ expect, onTestFinished }) {
  const box = sandbox({ onFinished: onTestFinished });
  const pane = await shellPane(box);
  await box.start();
  await box.type(pane, COMMAND);
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'running' });
  // A kill may lose the last second, and with it the shell's report of the start.
  await box.post('api/history/flush');
  const kill = () => process.kill(readDaemonAddress(box.socket, box.env).pid, 'SIGKILL');
  return { box, pane, kill, finish: () => writeFileSync(join(box.home, 'gate'), '') };
}

test.concurrent.for([{}, { after: 0, isExact: true }])(
  'a wait with %j survives a stop, a new token and a kill',
  async (range, context) => {
    const { box, pane, kill, finish } = await running(context);
    let views = 0;
    const result = waitForPane(accessTo(box), { paneId: pane, ...range, onView: () => views++ });
    await context.expect.poll(() => views).toBeGreaterThan(1);
    await box.panelog(['stop']);
    await box.start();
    context.expect((await box.panelog(['token', '--rotate'])).exitCode).toBe(0);
    kill();
    finish();
    await box.start();
    context.expect(await result).toMatchObject({ reason: 'done', event: { text: COMMAND, meta: { exit_code: 5 } } });
  },
);

test.concurrent('wait starts a daemon that stays away, log --follow goes on with it, and both end with tmux', async (context) => {
  const { box, pane, kill, finish } = await running(context);
  const waiting = box.panelog(['wait', pane, '--exit-status']);
  const following = box.panelog(['log', pane, '--follow']);
  await once(following.stdout, 'data');
  const { pid } = readDaemonAddress(box.socket, box.env);
  kill();
  await context.expect.poll(() => readDaemonAddress(box.socket, box.env)?.pid ?? pid).not.toBe(pid);
  let printed = '';
  following.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  finish();
  context.expect((await waiting).exitCode).toBe(5);
  await context.expect.poll(() => printed).toContain('exit 5');
  await box.tmux('kill-server');
  context.expect((await following).exitCode).toBe(0);
});
