import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startPushService } from '../support/push-service.ts';
import { BASH, PROMPT, Sandbox } from '../support/sandbox.ts';
import { AttachedClient } from '../support/terminal.ts';

const box = new Sandbox();
const service = await startPushService();

beforeAll(async () => {
  await box.pane(`printf 'Asked before the start? [y/n] '; cat`);
  await box.start();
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
  expect(service.received.filter(({ path }) => path === '/phone')).toEqual([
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

test('a push service that is busy is tried again', async () => {
  await box.post('api/push/subscribe', service.subscription('/busy'));
  await askAndHear('Busy?');
  await expect.poll(() => bodiesAt('/busy')).toEqual(['Busy? [y/n]', 'Busy? [y/n]']);
  await box.post('api/push/unsubscribe', service.subscription('/busy'));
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
