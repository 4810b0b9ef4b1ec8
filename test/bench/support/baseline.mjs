// The obvious watcher: capture every pane every 1.5 s, and tell clients to fetch a changed pane's whole log again.
import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

const INTERVAL_MS = 1500;
const MAX_EVENTS = 300;

const tmux = async (...args) =>
  (await promisify(execFile)('tmux', ['-S', process.argv[2], ...args])).stdout.split('\n').filter(Boolean);
const panes = new Map();
const readers = new Set();

const server = createServer((request, response) => {
  if (request.url === '/api/stream') {
    readers.add(response);
    response.write(':\n\n');
  } else response.end(JSON.stringify({ events: panes.get(`%${request.url.split('/')[3]}`)?.events ?? [] }));
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));

async function capture(id) {
  const pane = panes.get(id) ?? { rows: [], events: [], seq: 0 };
  const rows = await tmux('capture-pane', '-p', '-t', id);
  const fresh = rows.filter((row) => !pane.rows.includes(row));
  const events = fresh.map((text) => {
    const seq = ++pane.seq;
    return {
      id: `${seq}`,
      order: `${seq}`,
      seq,
      ts: Date.now(),
      kind: 'output',
      text,
      source: 'screen',
      historical: false,
    };
  });
  panes.set(id, { rows, seq: pane.seq, events: [...pane.events, ...events].slice(-MAX_EVENTS) });
  if (fresh.length > 0) for (const reader of readers) reader.write(`data: ${id}\n\n`);
}

// It ends with its tmux server, when list-panes fails.
for (;;) {
  const rest = delay(INTERVAL_MS);
  for (const id of await tmux('list-panes', '-a', '-F', '#{pane_id}')) await capture(id);
  await rest;
}
