import { createECDH, randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { routeOf, setHidden, showsLiveness, useBrowser } from '../support/browser.ts';
import { serve, startProxy } from './support/proxies.ts';

const { box, profile, open, shell } = useBrowser();

const WITH_WORKER = { serviceWorkers: 'allow', permissions: ['notifications'] };

async function waitForWorker(page) {
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');
}

test('the first load is under 80 KB, and all of it comes from the daemon', async () => {
  const page = await (await profile()).newPage();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(`${box.url}#token=${box.token}`);
  await showsLiveness(page, 'Live');
  expect(requests.filter((url) => !url.startsWith(box.url))).toEqual([]);

  const sizes = await page.evaluate(() => performance.getEntries().map(({ transferSize = 0 }) => transferSize));
  const bytes = sizes.reduce((sum, size) => sum + size);
  expect(bytes).toBeGreaterThan(20_000);
  expect(bytes).toBeLessThan(80_000);
});

test('it can be installed, and its shell opens with the daemon out of reach, holding nothing from a pane', async () => {
  const proxy = await startProxy(box);
  const page = await open('', { url: proxy.url, ...WITH_WORKER });
  await waitForWorker(page);
  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.map(({ errorId }) => errorId).filter((id) => id !== 'in-incognito')).toEqual([]);

  for (const fail of [(_, response) => response.writeHead(502).end(), ({ socket }) => socket.destroy()]) {
    proxy.answer = fail;
    await page.reload();
    await showsLiveness(page, 'Stale');
  }
  const kept = await page.evaluate(async () =>
    (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url),
  );
  expect(kept.map((url) => url.replace(proxy.url, '')).sort()).toEqual(['', 'app.css', 'app.js', 'icon.svg']);
});

/** Chromium's own push service is on the internet, so the page is given a subscription to a local one. */
function subscribeLocally(subscription) {
  let current = null;
  const unsubscribe = async () => {
    current = null;
  };
  PushManager.prototype.getSubscription = async () => current;
  PushManager.prototype.subscribe = async () => {
    current = { ...subscription, toJSON: () => subscription, unsubscribe };
    return current;
  };
}

test('the bell subscribes, and a pane left open in a hidden tab still notifies', async () => {
  const pushes = [];
  const { url: endpoint } = await serve((request, response) => {
    pushes.push(request.headers['content-encoding']);
    response.writeHead(201).end();
  });
  const keys = {
    p256dh: createECDH('prime256v1').generateKeys('base64url'),
    auth: randomBytes(16).toString('base64url'),
  };
  const { pane, route } = await shell();
  const page = await open('', WITH_WORKER);
  await waitForWorker(page);
  await page.evaluate(subscribeLocally, { endpoint, keys });
  const bell = (pressed) => page.getByRole('button', { name: 'Notifications', pressed });
  await bell(false).click();
  await bell(true).waitFor();

  const viewing = page.waitForResponse((response) => response.url().endsWith(`pane=${pane.slice(1)}`));
  await page.goto(`${box.url}#/${route}`);
  await viewing;
  await setHidden(page, true);
  await box.type(pane, 'read -p "Go on? [y/N] "');
  await expect.poll(() => pushes).toEqual(['aes128gcm']);

  await setHidden(page, false);
  await page.goBack();
  const unsubscribed = page.waitForRequest(/unsubscribe/);
  await bell(true).click();
  expect((await unsubscribed).postDataJSON()).toEqual({ endpoint });
  await bell(false).waitFor();
});

test('a push message shows one notification for its pane, and a tap opens that pane', async () => {
  const { pane } = await shell();
  const page = await open('', WITH_WORKER);
  await waitForWorker(page);
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) =>
    devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [first] }) => first && resolve(first)),
  );
  await devtools.send('ServiceWorker.enable');
  const { registrationId } = await registered;
  const [worker] = page.context().serviceWorkers();
  const shown = () => worker.evaluate(async () => (await registration.getNotifications()).map(({ body }) => body));
  // Chromium forgets a notification if the list is asked for while it is still being shown.
  await worker.evaluate(() => {
    const show = registration.showNotification.bind(registration);
    registration.showNotification = async (title, options) => {
      await show(title, options);
      self.lastShown = options.body;
    };
  });

  for (const body of ['Go on?', 'Are you sure?']) {
    const data = JSON.stringify({ pane_id: pane, title: 'deploy is waiting', body });
    await devtools.send('ServiceWorker.deliverPushMessage', { origin: box.url, registrationId, data });
    await expect.poll(() => worker.evaluate(() => self.lastShown)).toBe(body);
    await expect.poll(shown).toEqual([body]);
  }
  await worker.evaluate(async () => {
    const [notification] = await registration.getNotifications();
    dispatchEvent(new NotificationEvent('notificationclick', { notification }));
  });
  await page.waitForURL(`${box.url}#/${routeOf(pane)}`);
  await expect.poll(shown).toEqual([]);
});
