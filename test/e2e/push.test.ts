import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startPushService } from '../support/push-service.ts';
import { BASH, PROMPT, Sandbox } from '../support/sandbox.ts';
import { AttachedClient } from '../support/terminal.ts';

const box = new Sandbox();
const service = await startPushService();

beforeAll(async () => {
  await box.pane(`printf 'Asked before the start? [y/n] '; cat`);
  await box.start();
  service.refuse('/gone', { status: 410 });
  for (const path of ['/phone', '/phone', '/gone']) await box.post('api/push/subscribe', service.subscription(path));
});
afterAll(async () => {
  await box.close();
  service.close();
});

const bodiesAt = (path) => service.received.filter((push) => push.path === path).map(({ message }) => message.body);

async function ask(question, pane) {
  await box.type(pane, `read -p '${question} [y/n] '`);
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'waiting' });
}

/** Whatever was going to be sent about an earlier question has been sent by the time that this one arrives. */
async function askAndHear(question, path = '/phone') {
  const pane = await box.pane();
  await ask(question, pane);
  await expect.poll(() => service.received.findLast((push) => push.path === path)?.message.pane_id).toBe(pane);
  return pane;
}

test('a question arrives once, signed, encrypted and redacted; one found at the start does not', async () => {
  const pane = await askAndHear('Use API_TOKEN=hunter2 now?');
  expect(service.received.filter(({ path }) => path === '/phone')).toMatchObject([
    {
      path: '/phone',
      signer: (await box.get('api/push')).public_key,
      message: {
        pane_id: pane,
        title: expect.stringMatching(/is waiting$/),
        body: 'Use API_TOKEN=[redacted] now? [y/n]',
      },
    },
  ]);
});

test('nothing is sent about a pane on the page or in a tmux client, nor to a subscription that is gone', async () => {
  const [onPage, inClient] = [await box.pane(), await box.pane()];
  const beside = await box.tmux('split-window', '-d', '-P', '-F', '#{pane_id}', '-t', inClient, BASH);
  await box.shows(beside, PROMPT);
  const client = await AttachedClient.attach(box, inClient);
  onTestFinished(() => client.close());
  const stream = await box.request(`api/stream?pane=${onPage.slice(1)}`);

  await Promise.all([onPage, inClient, beside].map((pane) => ask('Seen?', pane)));
  await askAndHear('Unseen?');
  await stream.body.cancel();
  expect(bodiesAt('/phone').slice(1)).toEqual(['Unseen? [y/n]']);
  expect(bodiesAt('/gone')).toHaveLength(1);
});

test('a busy service is tried again, but not for a pane that was answered, forgotten or hidden meanwhile', async () => {
  const questions = ['Answered?', 'Forgotten?', 'Hidden?', 'Open?'];
  const panes = await Promise.all(questions.map(() => box.pane()));
  const [answered, forgotten, hidden] = panes;
  const held = new EventEmitter();
  service.refuse('/busy', ...questions.map(() => ({ status: 503, heldUntil: once(held, 'release') })));
  await box.post('api/push/subscribe', service.subscription('/busy'));
  await Promise.all(panes.map((pane, index) => ask(questions[index], pane)));
  await expect.poll(() => bodiesAt('/busy')).toHaveLength(questions.length);

  await box.type(answered, 'y');
  await box.tmux('set', '-p', '-t', hidden, '@panelog-watch', 'off');
  await box.panelog(['forget', forgotten]);
  await expect.poll(() => box.state(answered)).toMatchObject({ activity: 'idle' });
  await expect.poll(() => box.state(hidden)).toBeUndefined();
  held.emit('release');

  await expect.poll(() => bodiesAt('/busy').length).toBeGreaterThan(questions.length);
  await askAndHear('Later?', '/busy');
  expect(bodiesAt('/busy').slice(questions.length)).toEqual(['Open? [y/n]', 'Later? [y/n]']);
  await box.post('api/push/unsubscribe', service.subscription('/busy'));
});

test('@panelog-notify-command hears the same, redacted, and runs none of it', async () => {
  await box.tmux('set', '-g', '@panelog-url', 'box.example.ts.net');
  await box.tmux('set', '-g', '@panelog-notify-command', 'cat >"$HOME/in"; printf %s "$PANELOG_BODY" >"$HOME/body"');
  await askAndHear('Use `false` and API_TOKEN=hunter2 now?');
  const body = 'Use `false` and API_TOKEN=[redacted] now? [y/n]';
  await expect.poll(() => readFileSync(join(box.home, 'body'), 'utf8')).toBe(body);
  const { message, claims } = service.received.at(-1);
  const url = `https://box.example.ts.net/#/pane/${message.pane_id.slice(1)}`;
  await expect.poll(() => JSON.parse(readFileSync(join(box.home, 'in'), 'utf8'))).toEqual({ ...message, body, url });
  expect(claims.sub).toBe('https://box.example.ts.net');
});

test('keys outlast the daemon; a subscription ends on request, or when the token is rotated', async () => {
  const { public_key } = await box.get('api/push');
  await box.panelog(['token', '--rotate']);
  await box.panelog(['stop']);
  await box.start();
  for (const path of ['/tablet', '/laptop']) await box.post('api/push/subscribe', service.subscription(path));
  await box.post('api/push/unsubscribe', service.subscription('/laptop'));
  service.received.length = 0;

  await askAndHear('Still there?', '/tablet');
  expect(service.received).toMatchObject([{ path: '/tablet', signer: public_key }]);
});

test('a subscription that could not work is refused', async () => {
  const good = service.subscription('/other');
  for (const bad of [{}, { ...good, endpoint: 'nowhere' }, { ...good, keys: { ...good.keys, auth: 'short' } }]) {
    expect((await box.post('api/push/subscribe', bad)).status).toBe(400);
  }
});
