import { Client } from '../../src/client/client.ts';

const CLOCK_CHECK_MS = 500;
/** A timer this late means that the device slept. Laptops say nothing else when they wake. */
const SLEEP_MS = 3000;

/** The daemon serves this script, so the script's folder is the daemon's address, under any path prefix. */
export const DAEMON_URL = new URL('.', import.meta.url).href;
export const client = new Client({ url: DAEMON_URL });

let holders = 0;
let listening: AbortController | undefined;

/** Keeps the client connected while the page is in view, until every holder has called the function it got. */
export function holdConnection(): () => void {
  if (holders++ === 0) listening = followPage();
  return () => {
    if (--holders === 0) listening?.abort();
  };
}

function followPage(): AbortController {
  const controller = new AbortController();
  const { signal } = controller;
  document.addEventListener('visibilitychange', resync, { signal });
  for (const type of ['online', 'offline']) window.addEventListener(type, resync, { signal });
  window.addEventListener('pageshow', ({ persisted }) => persisted && resync(), { signal });

  let checkedAt = Date.now();
  const clock = setInterval(() => {
    if (Date.now() - checkedAt > SLEEP_MS) resync();
    checkedAt = Date.now();
  }, CLOCK_CHECK_MS);

  signal.addEventListener('abort', () => {
    clearInterval(clock);
    client.stop();
  });
  // Elements that connect in this same task open their feeds first, which saves a reconnection.
  queueMicrotask(() => signal.aborted || resync());
  return controller;
}

/** A hidden tab lets go: HTTP/1.1 allows six connections to a host, and a pane being viewed sends no notification. */
function resync(): void {
  if (document.hidden) client.stop();
  else client.start();
}
