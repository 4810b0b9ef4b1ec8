/**
 * Carries a tap on a notification from the service worker to the page. iOS opens a closed app at its start URL,
 * whatever was asked for, and a suspended page may miss a message, so the pane's id waits in storage that both share.
 */

/** A tap that opened nothing must not redirect a later visit. */
const FRESH_MS = 60_000;
const ENTRY = 'tapped-pane';

export async function leaveTappedPane(scope: string, paneId: string): Promise<void> {
  const cache = await caches.open(scope);
  await cache.put(scope + ENTRY, new Response(JSON.stringify({ paneId, at: Date.now() })));
}

export async function takeTappedPane(scope: string): Promise<string | null> {
  const cache = await caches.open(scope);
  const tap = await (await cache.match(scope + ENTRY))?.json();
  if (!tap) return null;
  await cache.delete(scope + ENTRY);
  return Date.now() - tap.at < FRESH_MS ? tap.paneId : null;
}
