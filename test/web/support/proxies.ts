import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { findProgram } from '../../support/browser.ts';

export async function serve(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  await once(server, 'listening');
  return { server, url: `http://127.0.0.1:${server.address().port}/` };
}

/**
 * A tunnel to the daemon. `answer` may reply in the daemon's place, and `holds` names the requests whose
 * bodies are kept back until they end. Both can be changed while it runs.
 */
export async function startProxy(box, { answer = () => false, holds = () => false } = {}) {
  const flows = new Set();
  const proxy = {
    answer,
    holds,
    requests: [],
    /** Long polls count: on a busy machine a page may fall back to them. */
    openStreams: 0,
    /** What is open goes silent, without either end being told. */
    freeze() {
      for (const upstream of flows) upstream.unpipe();
    },
    cut: () => server.closeAllConnections(),
  };
  const { server, url } = await serve((request, response) => {
    const { method, headers, url: path } = request;
    proxy.requests.push(`${method} ${path.split('?')[0]}`);
    if (proxy.answer(request, response)) return;
    if (/^\/api\/(stream|poll)/.test(path)) {
      proxy.openStreams++;
      response.on('close', () => proxy.openStreams--);
    }
    const outgoing = forward(new URL(path, box.url), { method, headers, agent: false }, async (upstream) => {
      flows.add(upstream);
      upstream.on('error', () => response.destroy());
      response.writeHead(upstream.statusCode, upstream.headers).flushHeaders();
      if (!proxy.holds(request)) return void upstream.pipe(response);
      response.end(Buffer.concat(await upstream.toArray().catch(() => [])));
    });
    outgoing.on('error', () => response.destroy());
    response.on('close', () => outgoing.destroy());
    request.pipe(outgoing);
  });
  return Object.assign(proxy, { url });
}

/** Real nginx, with nothing set but where its files go and one `proxy_pass` under a path prefix. */
export async function startNginx(box) {
  const folder = mkdtempSync(join(box.folder, 'nginx-'));
  const { server, url } = await serve();
  await new Promise((resolve) => server.close(resolve));
  const temporaries = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr;
    events {}
    http {
      access_log access.log; ${temporaries.join(' ')}
      server { listen ${new URL(url).host}; location /tools/panelog/ { proxy_pass ${box.url}; } }
    }`,
  );
  const nginx = execa(findProgram('nginx'), ['-p', folder, '-c', 'nginx.conf'], { reject: false });
  onTestFinished(async () => {
    nginx.kill();
    await nginx;
  });
  const prefixed = `${url}tools/panelog/`;
  await expect.poll(async () => (await fetch(prefixed)).status).toBe(200);
  return prefixed;
}
