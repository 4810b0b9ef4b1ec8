import { expect, test } from 'vitest';
import { sleepsOf } from '../../src/process/proc-stat.ts';
import { ServerIdleCheck } from '../../src/watch/server-idle-check.ts';
import { sandbox, until } from '../support/sandbox.ts';

/** A real server that is idle. `sweep` says whether it had to be listed. */
async function quietServer() {
  const box = sandbox();
  const pane = await box.pane('exec sleep 600', { options: { 'automatic-rename': 'off' } });
  const [pid, tty] = (await box.tmux('display', '-p', '-t', pane, '#{pid} #{pane_tty}')).split(' ');
  const idleCheck = new ServerIdleCheck(Number(pid));
  const sweep = async () => {
    if (idleCheck.isIdle(2000)) return false;
    await box.tmux('list-panes', '-a');
    idleCheck.noteListing();
    return true;
  };
  await until(async () => expect(await sweep()).toBe(false));
  return { box, pid: Number(pid), tty, idleCheck, sweep };
}

test('a server that sleeps is listed only now and then', async () => {
  const { sweep } = await quietServer();
  const listed = [];
  for (let count = 0; count < 30; count++) listed.push(await sweep());
  expect(listed.filter(Boolean)).toHaveLength(1);
});

test.for([
  ['a command', ({ box }) => box.tmux('set', '-g', '@panelog-watch', 'off')],
  ['output in a pane', ({ box, tty }) => box.run('sh', ['-c', 'echo hello >"$0"', tty])],
  ['being stopped', ({ pid }) => process.kill(pid, 'SIGSTOP')],
  ['being killed', ({ pid }) => process.kill(pid, 'SIGKILL')],
])('being idle ends with %s', async ([name, disturb]) => {
  const server = await quietServer();
  const { count } = sleepsOf(server.pid);
  await disturb(server);
  await expect.poll(() => sleepsOf(server.pid)?.count).not.toBe(count);
  const holds = server.idleCheck.isIdle(2000);
  if (name === 'being stopped') process.kill(server.pid, 'SIGCONT');
  expect(holds).toBe(false);
});

test('being idle ends on request', async () => {
  const { idleCheck } = await quietServer();
  idleCheck.end();
  expect(idleCheck.isIdle(2000)).toBe(false);
});

test('a count that listings do not move is not believed', async () => {
  const { pid } = await quietServer();
  const idleCheck = new ServerIdleCheck(pid);
  for (let count = 0; count < 10; count++) {
    expect(idleCheck.isIdle(2000)).toBe(false);
    idleCheck.noteListing();
  }
});
