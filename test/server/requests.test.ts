import { beforeAll, describe, expect, test } from 'vitest';
import { Access } from '../../src/server/access.ts';
import { createApp } from '../../src/server/app.ts';
import { paneRoutes } from '../../src/server/routes/panes.ts';
import { streamRoutes } from '../../src/server/routes/stream.ts';
import { Simulation } from '../simulation/simulation.ts';
import { ROOT } from '../support/sandbox.ts';

const TOKEN = 'the-token-of-this-test';
const simulation = new Simulation(1);
let app = null;

beforeAll(async () => {
  const { clock, daemon } = simulation;
  await clock.run(simulation.openShell().then((shell) => daemon.start().then(() => shell.rest())));
  const access = new Access(TOKEN, 'panelog-tmux-test');
  const routes = [paneRoutes(daemon.store, daemon.watcher), streamRoutes(daemon.store, access)];
  app = createApp({ access, routes, pageFolder: `${ROOT}/dist/web`, onError: expect.unreachable });
});

const anonymous = (path, init) => simulation.clock.run(Promise.resolve(app.request(`/${path}`, init)));
const request = (path, init = {}) => anonymous(path, { ...init, headers: { authorization: `Bearer ${TOKEN}` } });

async function pairedCookie() {
  const response = await anonymous('api/pair', { method: 'POST', body: JSON.stringify({ token: TOKEN }) });
  return response.headers.get('set-cookie');
}

describe('access', () => {
  test.for(['api/state', 'api/stream', 'api/poll', 'api/panes/0/events', 'api/nothing'])(
    '%s needs the token',
    async (path) => {
      for (const headers of [
        {},
        { authorization: 'Bearer wrong' },
        { host: 'localhost', 'x-forwarded-for': '127.0.0.1' },
      ]) {
        const response = await anonymous(path, { headers });
        expect([response.status, (await response.json()).error.code]).toEqual([401, 'unauthorized']);
      }
    },
  );

  test('the token is traded for a cookie that scripts and other sites cannot use', async () => {
    expect((await anonymous('api/pair', { method: 'POST', body: '{"token":"wrong"}' })).status).toBe(401);
    const setCookie = await pairedCookie();
    expect(setCookie).toMatch(/^panelog-tmux-\w+=\w+; .*HttpOnly; SameSite=Strict$/);
    expect(setCookie).not.toContain(TOKEN);

    const cookie = setCookie.split(';')[0];
    const seen = (headers) =>
      anonymous('api/panes/0/seen', { method: 'POST', body: '{"seq":0}', headers: { cookie, ...headers } });
    expect((await anonymous('api/state', { headers: { cookie } })).status).toBe(200);
    expect((await seen({ 'content-type': 'text/plain' })).status).toBe(403);
    expect((await seen({ 'x-panelog': '1' })).status).toBe(200);
  });

  test('no CORS is granted, and the page has a strict policy', async () => {
    const preflight = await anonymous('api/state', { method: 'OPTIONS', headers: { origin: 'https://other.example' } });
    expect(preflight.headers.has('access-control-allow-origin')).toBe(false);
    const policy = (await anonymous('')).headers.get('content-security-policy');
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|\*/);
  });
});

describe('bad requests', () => {
  test.for([
    ['panes/x/events', 400, 'bad_pane_id'],
    ['panes/0;kill-server/events', 400, 'bad_pane_id'],
    ['panes/999/events', 404, 'unknown_pane'],
    ['panes/0/events?after=-1', 400, 'bad_after'],
    ['panes/0/events?after=0&log_id=old', 409, 'stale_log'],
    ['panes/0/events/nothing', 404, 'unknown_event'],
    ['panes/0/earlier', 400, 'bad_cursor'],
    ['panes/0/earlier?before=nonsense', 400, 'bad_cursor'],
    [`panes/0/earlier?before=${'0'.repeat(12)}.${'0'.repeat(18)}`, 409, 'stale_cursor'],
    ['panes/0/earlier?before=x&limit=1e9', 400, 'bad_limit'],
    ['panes/0/scrollback?lines=0', 400, 'bad_lines'],
    ['panes/0/snapshots/999', 404, 'unknown_snapshot'],
    ['stream?cursor=nonsense', 400, 'bad_cursor'],
    ['poll?pane=x', 400, 'bad_pane_id'],
    ['nothing', 404, 'not_found'],
  ])('%s gives %d', async ([path, status, code]) => {
    const response = await request(`api/${path}`);
    expect([response.status, await response.json()]).toEqual([
      status,
      { error: { code, message: expect.stringMatching(/\w/) } },
    ]);
  });

  test.for([
    ['not JSON', '{', 400, 'not JSON'],
    ['the wrong type', '{"seq":"1"}', 400, '"seq"'],
    ['too large', 'x'.repeat(1024 * 1024 + 1), 413, 'limit'],
  ])('a body that is %s is refused', async ([, body, status, cause]) => {
    const response = await request('api/panes/0/seen', { method: 'POST', body });
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(cause)]);
  });

  test.for(['0', '%250', '%0'])('a pane id may be written %s', async (id) => {
    expect((await request(`api/panes/${id}/events`)).status).toBe(200);
  });
});
