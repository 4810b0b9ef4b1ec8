import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Api } from '../../src/client/api.ts';
import { processBirth } from '../../src/process/vitals.ts';
import { CLI, sandbox } from '../support/sandbox.ts';

test('the demo shows every need and a history, takes an answer, and leaves nothing behind', async () => {
  const box = sandbox();
  const demo = box.run(process.execPath, [CLI, 'demo', '--json'], { reject: false });
  onTestFinished(() => demo.kill() && demo);
  const { socket, ...address } = JSON.parse(await once(demo.stdout, 'data'));
  const api = new Api(address);
  const overview = async () => Object.fromEntries((await api.digest()).panes.map((pane) => [pane.window_name, pane]));

  await expect.poll(overview).toMatchObject({
    'slow-orders': { need: 'waiting', tool: 'claude', question: { options: { length: 3 } } },
    build: { need: 'failed' },
    'cart-fix': { need: 'finished', files: [{ path: 'test/cart.test.ts' }, { path: 'src/cart.ts' }] },
    server: { need: 'working' },
  });
  const { events: migrations } = await api.history({ q: 'npm run migrate', until: 'yesterday' });
  expect(migrations.map(({ meta }) => meta.exit_code)).toEqual([1, 0]);
  expect((await api.historyDiff(migrations[1].ref)).diff).toContain('-error: relation "gift_cards" already exists');

  const { pane_id, question } = (await overview())['slow-orders'];
  await api.send(pane_id, { question: question.id, option: 1 });
  await expect.poll(overview).toMatchObject({ 'slow-orders': { headline: expect.stringContaining('takes 3 ms') } });

  const tmux = async (...args) => (await box.run('tmux', ['-S', socket, ...args])).stdout;
  expect(await tmux('list-keys', '-T', 'prefix')).toMatch(/prefix O .*--overview/);
  const serverPid = Number(await tmux('display', '-p', '#{pid}'));
  demo.kill();
  expect(await demo).toMatchObject({ exitCode: 0, stderr: '' });
  await expect.poll(() => processBirth(serverPid)).toBeNull();
  await expect(api.state()).rejects.toThrow('Cannot reach');
  expect([existsSync(dirname(socket)), readdirSync(box.home)]).toEqual([false, []]);
});
