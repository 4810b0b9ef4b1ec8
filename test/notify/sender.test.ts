import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { PushSender } from '../../src/notify/sender.ts';
import { Subscribers } from '../../src/notify/subscribers.ts';
import { Vapid } from '../../src/notify/vapid.ts';
import { parseSettings } from '../../src/tmux/settings.ts';
import { startPushService } from '../support/push-service.ts';
import { Sandbox } from '../support/sandbox.ts';

const box = new Sandbox();
const service = await startPushService();
afterAll(async () => {
  service.close();
  await box.close();
});

let phones = 0;

/** A sender with one subscriber of its own, whose service gives these refusals first. */
async function phone({ options = {}, refusals = [] } = {}) {
  const path = `/secret-${++phones}`;
  const subscribers = new Subscribers(box.home + path);
  await subscribers.add(service.subscription(path));
  service.refuse(path, ...refusals);
  const errors = [];
  const vapid = new Vapid(box.home + path, () => parseSettings(options));
  const sender = new PushSender(vapid, subscribers, (error) => errors.push(error));
  return {
    path,
    errors,
    send: (body, { pane_id = '%1', isCurrent = () => true } = {}) =>
      sender.send({ message: { pane_id, title: 'work', body }, isCurrent }),
    received: () => service.received.filter((push) => push.path === path),
  };
}

test('each pane has one topic, in the form that push services take', async () => {
  const { send, received } = await phone();
  for (const pane_id of ['%1', '%2', '%1']) await send('news', { pane_id });
  const [first, other, again] = received().map(({ topic }) => topic);
  expect(first).toMatch(/^[\w-]{32}$/);
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

test('a token is used for hours, and replaced well before it expires', async () => {
  const { send, received } = await phone();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  for (const hours of [0, 2, 5, 9]) {
    vi.setSystemTime(Date.now() + hours * 3600_000);
    await Promise.all([send('one'), send('two', { pane_id: '%2' })]);
  }
  expect(
    new Set(
      received()
        .slice(0, 4)
        .map(({ token }) => token),
    ).size,
  ).toBe(1);
  for (const { claims, at } of received()) expect(claims.exp - at / 1000).toBeGreaterThan(3600);
});

test.each([
  [{}, 'mailto:panelog@example.com'],
  [{ '@panelog-url': 'https://box.example.ts.net/panelog/' }, 'https://box.example.ts.net'],
  [{ '@panelog-url': 'http://box.example.ts.net' }, 'mailto:panelog@example.com'],
  [{ '@panelog-url': 'https://localhost:8443' }, 'mailto:panelog@example.com'],
  [{ '@panelog-url': 'https://Laptop.local' }, 'mailto:panelog@example.com'],
  [
    { '@panelog-url': 'https://box.example.ts.net', '@panelog-push-contact': 'me@example.org' },
    'mailto:me@example.org',
  ],
  [{ '@panelog-push-contact': 'MAILTO: me@example.org' }, 'mailto:me@example.org'],
  [{ '@panelog-push-contact': 'https://example.org/me' }, 'https://example.org/me'],
  [{ '@panelog-push-contact': 'me' }, 'mailto:panelog@example.com'],
])('the contact for %j is %s', async (options, contact) => {
  const { send, received } = await phone({ options });
  await send('news');
  expect(received()[0].claims.sub).toBe(contact);
});

test("a refusal is logged with the service's reason, and without the subscription's address", async () => {
  const { path, send, errors, received } = await phone();
  service.refuse(path, { status: 403, body: `{"reason":"BadJwtToken",\n"path":"${path}"}` });
  await send('news');
  expect(errors).toEqual([expect.stringMatching(/failed: HTTP 403 {"reason":"BadJwtToken", "path":"\/…"}$/)]);
  expect(received()).toHaveLength(1);
});

describe.concurrent('Retry-After', () => {
  const busy = (retryAfter) => [{ status: 429, headers: { 'retry-after': retryAfter } }];

  test('in seconds is waited for, and a message that was overtaken meanwhile is dropped', async ({ expect }) => {
    const { send, received } = await phone({ refusals: busy('2') });
    let isOvertaken = false;
    const older = send('is waiting', { isCurrent: () => !isOvertaken });
    await expect.poll(received).toHaveLength(1);
    isOvertaken = true;
    await older;
    await send('finished');
    expect(received().map(({ message }) => message.body)).toEqual(['is waiting', 'finished']);
    expect(received()[1].at - received()[0].at).toBeGreaterThanOrEqual(2000);
  });

  test('as a date is waited for', async ({ expect }) => {
    const date = new Date(Date.now() + 3000).toUTCString();
    const { send, received } = await phone({ refusals: busy(date) });
    await send('news');
    expect(received()[1].at).toBeGreaterThanOrEqual(Date.parse(date));
  });

  test('beyond the life of a message drops it and the next, and says why', async ({ expect }) => {
    const { send, received, errors } = await phone({ refusals: busy('86400') });
    await send('first');
    await send('second', { pane_id: '%2' });
    expect(received()).toHaveLength(1);
    expect(errors).toEqual(Array(2).fill(expect.stringMatching(/takes none for 86\d+ s/)));
  });
});
