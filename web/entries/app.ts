import '../app/app.ts';
import { paneLink } from '../app/route.ts';

// There are no service workers over plain HTTP, except on localhost. The page works without one.
navigator.serviceWorker?.register('service-worker.js').catch(() => {});

// The service worker names the pane whose notification was tapped.
navigator.serviceWorker?.addEventListener('message', ({ data: paneId }) => {
  location.hash = paneLink(paneId);
});
