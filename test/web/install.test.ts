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

/** The page, its worker, and ways to push to it and to tap what it shows. */
async function withWorker() {
  const page = await open('', WITH_WORKER);
  await waitForWorker(page);
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) =>
    devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [first] }) => first && resolve(first)),
  );
  await devtools.send('ServiceWorker.enable');
  const { registrationId } = await registered;
  const [worker] = page.context().serviceWorkers();
  await worker.evaluate(behaveLikeIos);

  const push = async (pane_id, body) => {
    const data = JSON.stringify({ pane_id, title: 'deploy is waiting', body });
    await devtools.send('ServiceWorker.deliverPushMessage', { origin: box.url, registrationId, data });
    // Chromium forgets a notification if the list is asked for while it is still being shown.
    await expect.poll(() => worker.evaluate(() => self.lastShown)).toBe(body);
  };
  const shown = () =>
    worker.evaluate(async () => (await registration.getNotifications()).map(({ body }) => body).sort());
  const tap = () =>
    worker.evaluate(async () => {
      const [notification] = await registration.getNotifications();
      dispatchEvent(new NotificationEvent('notificationclick', { notification }));
    });
  return { page, worker, push, shown, tap };
}

/** A tag replaces nothing, and `openWindow` leaves the opening, at the start URL, to the test. */
function behaveLikeIos() {
  const show = registration.showNotification.bind(registration);
  registration.showNotification = async (title, { tag, renotify, ...options }) => {
    await show(title, options);
    self.lastShown = options.body;
  };
  clients.openWindow = async () => {
    self.wasAskedToOpen = true;
  };
}

test("a pane's newer notification replaces its older one, and a tap opens the pane", async () => {
  const { pane } = await shell();
  const { page, push, shown, tap } = await withWorker();
  for (const body of ['Go on?', 'Are you sure?']) {
    await push(pane, body);
    await expect.poll(shown).toEqual([body]);
  }
  await tap();
  await page.waitForURL(`${box.url}#/${routeOf(pane)}`);
  await expect.poll(shown).toEqual([]);

  await push(pane, 'One');
  await push('%999', 'Other');
  await expect.poll(shown).toEqual(['One', 'Other']);
});

test('a tap opens its pane, once, in an app that was closed and starts at its start URL', async () => {
  const { pane } = await shell();
  const { page, worker, push, tap } = await withWorker();
  await push(pane, 'Go on?');
  await page.goto('about:blank');
  await tap();
  await expect.poll(() => worker.evaluate(() => self.wasAskedToOpen)).toBe(true);

  await page.goto(box.url);
  await page.waitForURL(`${box.url}#/${routeOf(pane)}`);
  await page.goto('about:blank');
  await page.goto(box.url);
  await showsLiveness(page, 'Live');
  expect(page.url()).toBe(box.url);
});

test('a home-screen app is paired if the cookie came along, and otherwise by pasting the link', async () => {
  const launch = async (storageState) => {
    const context = await profile({ storageState, permissions: ['clipboard-read', 'clipboard-write'] });
    await context.addInitScript(() => Object.assign(navigator, { standalone: true }));
    const app = await context.newPage();
    await app.goto(box.url);
    return app;
  };
  const { cookies } = await (await open()).context().storageState();
  await showsLiveness(await launch({ cookies, origins: [] }), 'Live');

  const app = await launch();
  const paste = async (text) => {
    await app.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await app.getByRole('button', { name: 'Paste link' }).click();
  };
  await app.getByText('copy the link rather than open it').waitFor();
  await paste('a shopping list');
  await app.getByText('There is no pairing link to paste').waitFor();
  await paste(`${box.url}#token=${box.token}\n`);
  await showsLiveness(app, 'Live');
  await app.reload();
  await showsLiveness(app, 'Live');
});
