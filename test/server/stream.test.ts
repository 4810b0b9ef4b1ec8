import { once } from 'node:events';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { serve } from '@hono/node-server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PaneStore } from '../../src/log/pane-store.ts';
import { HEARTBEAT_MS } from '../../src/protocol/responses.ts';
import { Access } from '../../src/server/access.ts';
import { streamRoutes } from '../../src/server/routes/stream.ts';

async function serveBoard() {
  const store = new PaneStore();
  const { log } = store.add(
    { pane_id: '%0', session: 's', window_index: 0, window_name: 'w', title: '', cwd: '/' },
    300,
    0,
  );
  const server = serve({
    fetch: streamRoutes(store, new Access('token', 'cookie')).fetch,
    hostname: '127.0.0.1',
    port: 0,
  });
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const add = () => log.append({ ts: 1, kind: 'output', text: 'x'.repeat(500), source: 'screen', historical: false });
  return { store, add, port: server.address().port };
}

test('a reader that never reads is dropped, and a cursor that aged out gets a reset', async () => {
  const { store, add, port } = await serveBoard();
  const { cursor } = store.state();
  const socket = connect(port, '127.0.0.1').pause();
  socket.on('error', () => {}).write('GET /stream?pane=0 HTTP/1.1\r\nHost: localhost\r\n\r\n');
  await expect.poll(() => store.isViewed('%0')).toBe(true);

  for (let turn = 0; turn < 1000 && store.isViewed('%0'); turn++) {
    for (let event = 0; event < 100; event++) add();
    await nextTurn();
  }
  expect(store.isViewed('%0')).toBe(false);
  const { messages } = await (await fetch(`http://127.0.0.1:${port}/poll?cursor=${cursor}`)).json();
  expect(messages).toEqual([{ type: 'reset', data: { pane_id: null } }]);
});

test('an idle stream sends heartbeats', async () => {
  const { port } = await serveBoard();
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const reader = (await fetch(`http://127.0.0.1:${port}/stream`)).body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader.read()).value).toContain('event: status');
  vi.advanceTimersByTime(HEARTBEAT_MS);
  expect((await reader.read()).value).toBe(':\n\n');
});
