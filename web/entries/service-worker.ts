/// <reference lib="webworker" />
import type { PushMessage } from '../../src/protocol/responses.ts';
import { Queue } from '../../src/util/queue.ts';
import { paneLink } from '../app/route.ts';
import { leaveTappedPane } from '../app/tapped-pane.ts';

declare const self: ServiceWorkerGlobalScope;

/** After this long the cached shell is shown, and it says for itself that it is stale. */
const NETWORK_WAIT_MS = 2500;

const { scope } = self.registration;
/** Only the shell is cached: nothing from a pane is ever stored on the device. */
const SHELL = ['', 'app.js', 'app.css', 'icon.svg'].map((name) => scope + name);
/** Two messages that come together would each miss the other's notification. */
const notifications = new Queue();

self.addEventListener('install', (event) => {
  event.waitUntil(Promise.all(SHELL.map(fetchAndKeep)).then(() => self.skipWaiting()));
});

self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('fetch', (event) => {
  const [url = ''] = event.request.url.split('#');
  if (event.request.method === 'GET' && SHELL.includes(url)) event.respondWith(freshOrKept(url));
});

self.addEventListener('push', (event) => {
  const message: PushMessage = event.data?.json() ?? {};
  event.waitUntil(notifications.run(() => notify(message)));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openPane(event.notification.data));
});

async function freshOrKept(url: string): Promise<Response> {
  const fresh = fetchAndKeep(url);
  const kept = await caches.match(url, { cacheName: scope, ignoreVary: true });
  if (!kept) return fresh;
  // A tunnel whose daemon is down answers with a 5xx or a 404 of its own. One that wants a login must get through.
  const usable = fresh.then((response) => (response.status >= 404 ? kept : response));
  const late = new Promise<Response>((resolve) => setTimeout(resolve, NETWORK_WAIT_MS, kept));
  return Promise.race([usable.catch(() => kept), late]);
}

async function fetchAndKeep(url: string): Promise<Response> {
  const response = await fetch(url, { redirect: 'manual', headers: { 'ngrok-skip-browser-warning': '1' } });
  if (response.ok) await (await caches.open(scope)).put(url, response.clone());
  return response;
}

/** A pane has one notification at most, and a newer one alerts again. Safari replaces nothing by its tag. */
async function notify({ pane_id, title, body }: PushMessage): Promise<void> {
  const shown = await self.registration.getNotifications().catch(() => []);
  for (const older of shown) if (older.data === pane_id) older.close();
  const options = { body, tag: pane_id, renotify: true, data: pane_id, icon: 'icon-192.png' };
  await self.registration.showNotification(title, options);
}

async function openPane(paneId: string): Promise<unknown> {
  await leaveTappedPane(scope, paneId).catch(() => {});
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const app = windows.find(({ url }) => url.split('#')[0] === scope);
  if (!app) return self.clients.openWindow(scope + paneLink(paneId));
  app.postMessage(paneId);
  return app.focus();
}
