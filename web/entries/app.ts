import '../app/app.ts';
import { paneLink } from '../app/route.ts';
import { takeTappedPane } from '../app/tapped-pane.ts';

// There are no service workers over plain HTTP, except on localhost. The page works without one.
if (navigator.serviceWorker) {
  navigator.serviceWorker.register('service-worker.js').catch(() => {});
  navigator.serviceWorker.addEventListener('message', ({ data: paneId }) => openTappedPane(paneId));
  document.addEventListener('visibilitychange', () => document.hidden || openTappedPane());
  void openTappedPane();
}

/** The worker also names the pane to a page that is open, since storage can be full or forbidden. */
async function openTappedPane(named?: string): Promise<void> {
  const left = await takeTappedPane(new URL('.', import.meta.url).href).catch(() => null);
  const paneId = named ?? left;
  if (paneId) location.hash = paneLink(paneId);
}
