import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Client } from '../../src/client/client.ts';
import { HEARTBEAT_MS } from '../../src/protocol/responses.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const wait = (ms) => vi.advanceTimersByTimeAsync(ms);
const frame = (id, type, data) => `id: ${id}\nevent: ${type}\ndata: ${JSON.stringify(data)}\n\n`;
const HELLO = frame('c1', 'status', { stale: false });

/** A client on a network that the test plays, in fake time. Real tunnels are tested in the browser. */
function connect({ hello = HELLO, status = 200 } = {}) {
  const net = { hello, status, requests: [] };
  async function fetch(url, { method, signal }) {
    const { pathname, search } = new URL(url);
    net.requests.push(`${method} ${pathname}${search}`);
    if (net.status !== 200) return new Response('<h1>No</h1>', { status: net.status });
    if (pathname === '/api/state') return Response.json({ cursor: 'c0', stale: false, panes: [] });
    if (pathname === '/api/poll' && !search.includes('cursor')) return Response.json({ cursor: 'c9', messages: [] });
    const start = (stream) => {
      net.write = (text) => stream.enqueue(Buffer.from(text));
      signal.addEventListener('abort', () => stream.error(signal.reason));
      net.write(pathname === '/api/stream' ? net.hello : '');
    };
    return new Response(new ReadableStream({ start }));
  }
  const client = new Client({ url: 'http://panelog.test/', fetch });
  client.start();
  onTestFinished(() => client.stop());
  return { client, net };
}

test('when nothing streams it is polling, on the same cursor, within three seconds', async () => {
  const { client, net } = connect({ hello: '' });
  await wait(2900);
  expect(client.liveness).toBe('live');
  expect(net.requests.slice(1)).toEqual([
    'GET /api/stream?cursor=c0&pane=none',
    'POST /api/stream?cursor=c0&pane=none',
    'GET /api/poll?pane=none',
    'GET /api/poll?cursor=c0&pane=none',
  ]);
});

test('heartbeats keep one request open, and a stream that goes silent is replaced', async () => {
  const { client, net } = connect();
  const seen = [];
  for (let beats = 0; beats < 100; beats++) {
    await wait(HEARTBEAT_MS);
    net.write(':\n\n');
  }
  expect(net.requests).toHaveLength(2);

  client.subscribe(() => seen.push(client.liveness));
  await wait(HEARTBEAT_MS * 2);
  expect(net.requests.slice(2)).toEqual(['GET /api/stream?cursor=c1&pane=none']);
  expect([...new Set(seen)]).toEqual(['offline', 'live']);
});

test('a message may be split at any byte, and one that was cut off is asked for again', async () => {
  const { client, net } = connect();
  await wait(0);
  for (const byte of Buffer.from(frame('c2', 'pane', { pane_id: '%1', title: '日本語 🫖' }))) net.write([byte]);
  net.write(frame('c3', 'removed', { pane_id: '%1' }).slice(0, -1));
  await wait(0);
  client.start();
  expect(client.panes.get('%1').title).toBe('日本語 🫖');
  expect(net.requests.at(-1)).toContain('cursor=c2');
});

test('a reset of everything fetches the state again, and ignores what followed it', async () => {
  const { client, net } = connect();
  await wait(0);
  net.write(frame('c7', 'reset', { pane_id: null }) + frame('c8', 'pane', { pane_id: '%1' }));
  await wait(0);
  expect(net.requests.slice(2)).toEqual(['GET /api/state', 'GET /api/stream?cursor=c0&pane=none']);
  expect(client.panes.size).toBe(0);
});

test('it backs off while the daemon is away, and tries at once on waking', async () => {
  const { client, net } = connect({ status: 502 });
  await wait(60_000);
  expect(client.liveness).toBe('offline');
  expect(net.requests.length).toBeLessThan(16);
  net.status = 200;
  client.start();
  await wait(0);
  expect(client.liveness).toBe('live');
});

test('it says when tmux is not answering', async () => {
  const { client } = connect({ hello: frame('c1', 'status', { stale: true }) });
  await wait(0);
  expect(client.liveness).toBe('stale');
});

test('it stops asking once it is refused', async () => {
  const { client, net } = connect({ status: 401 });
  await wait(60_000);
  expect([client.liveness, net.requests.length]).toEqual(['unpaired', 1]);
});
