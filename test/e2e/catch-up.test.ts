import { afterAll, beforeAll, expect, test } from 'vitest';
import { panePath, Sandbox } from '../support/sandbox.ts';

const box = new Sandbox();
const panes = {};

beforeAll(async () => {
  for (const name of ['idle', 'working', 'finished', 'failed', 'waiting']) panes[name] = await box.pane();
  await box.type(panes.idle, 'for word in a b; do echo $word; done');
  await box.shows(panes.idle, /^b$/m);
  await box.start();
  await box.get('api/digest');
  await box.type(panes.working, 'sleep 600');
  await box.type(panes.finished, 'echo built');
  await box.type(panes.failed, 'cat missing.txt');
  await box.type(panes.waiting, "read -p 'Deploy now? [y/n] '");
});
afterAll(() => box.close());

const needs = async () => (await box.get('api/digest')).panes.map(({ pane_id, need }) => [need, pane_id]);
const status = () => box.tmux('show', '-gqv', '@panelog-status');
const summary = async (pane, body) => (await box.post(`${panePath(pane)}/summary`, body)).json();

test('the digest orders panes by need, by route and by command', async () => {
  await expect.poll(needs).toEqual(Object.entries(panes).reverse());

  const [plain, json] = await Promise.all([box.panelog(['digest']), box.panelog(['digest', panes.failed, '--json'])]);
  expect(plain.stdout).toMatch(/^Waiting for you\n.*\n {4}Deploy now\? .*Failed.*✗ \S+ cat: missing.txt.*Idle/s);
  expect(JSON.parse(json.stdout)).toMatchObject({
    summarizer: false,
    panes: [{ failures: [{ kind: 'command' }, { kind: 'error' }] }],
  });
});

test('the summarizer runs on request, on what is unread or on an earlier span', async () => {
  expect(await summary(panes.finished)).toMatchObject({ generated: false, milestones: [{ text: 'echo built' }] });

  await box.tmux('set', '-g', '@panelog-summarizer', "grep '^command' | tr a-z A-Z");
  expect(await summary(panes.finished)).toEqual({
    generated: true,
    milestones: [{ text: 'COMMAND: ECHO BUILT', ts: null }],
  });
  const printed = await box.panelog(['digest', panes.finished, '--summarize']);
  expect(printed.stdout).toMatch(/Generated summary:\n {4}- COMMAND: ECHO BUILT$/);

  const { events_seq } = await box.state(panes.finished);
  expect((await summary(panes.finished, { after: events_seq })).milestones).toEqual([]);

  await box.tmux('set', '-g', '@panelog-max-events', '1');
  await box.type(panes.idle, 'true');
  const earlier = async () => (await box.get(`${panePath(panes.idle)}/events`)).earlier;
  await expect.poll(earlier).toBeTruthy();
  await expect
    .poll(async () => summary(panes.idle, { before: await earlier() }))
    .toMatchObject({ milestones: [{ text: expect.stringContaining('FOR WORD IN A B') }] });
  expect((await summary(panes.idle, { before: 'nonsense' })).error.code).toBe('bad_cursor');
});

test('pair gives the token in a link to the tunnel', async () => {
  const pair = async (url) => {
    await box.tmux('set', '-g', '@panelog-url', url);
    return box.panelog(['pair']);
  };
  const local = await pair('');
  expect(local.stdout).toMatch(/^([█▀▄ ]{30,}\n){15,}\n/);
  expect(local.stdout.split('\n').at(-1)).toBe(`${box.url}#token=${box.token}`);
  expect(local.stderr).toContain('@panelog-url');

  const tunnel = await pair(' Box.example/tmux ');
  expect([tunnel.stdout.split('\n').at(-1), tunnel.stderr]).toEqual([
    `https://box.example/tmux/#token=${box.token}`,
    '',
  ]);
  expect(await pair('ftp://box.example')).toMatchObject({ exitCode: 1, stdout: '' });
});

test('the status line is kept only when asked for, follows the read position, and goes with the daemon', async () => {
  expect(await status()).toBe('');
  await box.tmux('set', '-g', '@panelog-status-line', 'on');
  await expect.poll(status).toBe('1 waiting, 3 unread');

  await box.panelog(['digest', '--mark-read']);
  await expect.poll(status).toBe('1 waiting');
  await box.panelog(['stop']);
  expect(await box.tmux('show', '-g')).not.toMatch(/^@panelog-status /m);
});
