import { describe, expect, test } from 'vitest';
import { HEARTBEAT_MS } from '../../src/protocol/responses.ts';
import { rowTexts, setHidden, showsLiveness, showsRows, useBrowser } from '../support/browser.ts';
import { panePath } from '../support/sandbox.ts';
import { serve, startNginx, startProxy } from '../web/support/proxies.ts';

const { box, profile, open, shell } = useBrowser();

/** Opens a new shell's feed through an address, and gives a function that checks that the feed still moves. */
async function watchShell(url, paneOptions) {
  const { pane, route } = await shell(paneOptions);
  const page = await open(route, { url });
  const commands = [];
  const run = async () => {
    commands.push(`echo ${commands.length}`);
    await box.type(pane, commands.at(-1));
    await expect.poll(() => box.texts(pane, 'command')).toEqual(commands);
  };
  const moves = async () => {
    await run();
    await showsRows(page, commands);
    await showsLiveness(page, 'Live');
  };
  await moves();
  return { pane, route, page, commands, run, moves };
}

/** Sooner than the watchdog, which would reconnect a silent stream anyway. */
const reconnection = (page) => page.waitForRequest(/api\/(stream|poll)/, { timeout: HEARTBEAT_MS });

const badGateway = (_, response) => response.writeHead(502).end('<h1>Bad gateway</h1>');

describe('the feed moves', () => {
  test('through nginx with its defaults, under a prefix, and only for the token', async () => {
    const url = await startNginx(box);
    const { page, moves } = await watchShell(url);
    const paths = [];
    page.on('request', (request) => paths.push(new URL(request.url()).pathname));
    await page.reload();
    await moves();
    expect(paths).toContain('/tools/panelog/api/stream');
    expect(paths.filter((path) => !path.startsWith('/tools/panelog/'))).toEqual([]);
    expect((await fetch(`${url}api/state`)).status).toBe(401);
  });

  test('when GET bodies are held until they close', async () => {
    const proxy = await startProxy(box, { holds: ({ method }) => method === 'GET' });
    await watchShell(proxy.url);
    expect(proxy.requests).toContain('POST /api/stream');
  });

  test('when every body is held', async () => {
    const proxy = await startProxy(box, { holds: () => true });
    const { moves } = await watchShell(proxy.url);
    await moves();
    expect(proxy.requests).toContain('GET /api/poll');
  });

  test('past a warning page, with no requests while idle', async () => {
    const warn = ({ url, headers }, response) =>
      url.startsWith('/api') &&
      !headers['ngrok-skip-browser-warning'] &&
      response.end('<h1>You are about to visit</h1>');
    const proxy = await startProxy(box, { answer: warn });
    const { page, pane } = await watchShell(proxy.url);
    await expect.poll(() => box.state(pane)).toMatchObject({ unread: 0, activity: 'idle' });

    await page.clock.install();
    await page.reload();
    await showsRows(page, ['echo 0']);
    await showsLiveness(page, 'Live');
    await page.clock.runFor(3000);
    proxy.requests.length = 0;
    await page.clock.runFor(9000);
    expect(proxy.requests.length).toBeLessThanOrEqual(2);
  });
});

describe('after an absence', () => {
  test('a phone whose socket died in its sleep catches up on waking, and marks what is new', async () => {
    const proxy = await startProxy(box);
    const { page, pane, run, commands } = await watchShell(proxy.url);
    await expect.poll(() => box.state(pane)).toMatchObject({ unread: 0, activity: 'idle' });
    proxy.freeze();
    await run();
    expect(await rowTexts(page)).toEqual(['echo 0']);

    await Promise.all([reconnection(page), setHidden(page, false)]);
    await showsRows(page, commands);
    await expect.poll(() => page.locator('.divider + .row .text').textContent()).toBe('echo 1');
  });

  test('a laptop that gives no sign of waking but its clock catches up too', async () => {
    const proxy = await startProxy(box);
    const { page, run, commands } = await watchShell(proxy.url);
    proxy.freeze();
    await run();
    await Promise.all([reconnection(page), page.clock.setSystemTime(Date.now() + 3_600_000)]);
    await showsRows(page, commands);
  });

  test('a tunnel that is down makes the page stale, and it recovers alone', async () => {
    const proxy = await startProxy(box);
    const { page, run, moves } = await watchShell(proxy.url);
    proxy.answer = badGateway;
    proxy.cut();
    await showsLiveness(page, 'Stale');
    await page.getByRole('alert').getByText('cannot reach panelog').waitFor();
    await run();
    expect(await rowTexts(page)).toEqual(['echo 0']);
    proxy.answer = () => false;
    await moves();
  });

  test('a cursor that the daemon has dropped gives the newest events, and no silent skip', async () => {
    const { page, pane } = await watchShell(box.url);
    await setHidden(page, true);
    const { cursor } = await box.get('api/state');
    const isDropped = async () => (await box.get(`api/poll?cursor=${cursor}`)).messages[0].type === 'reset';
    const flood = Array.from({ length: 250 }, () => ': flood').join('\r');
    for (let round = 0, isHeld = true; isHeld; round++) {
      await box.type(pane, `${flood}\r: round ${round}`);
      await expect.poll(async () => (await box.texts(pane, 'command')).at(-1)).toBe(`: round ${round}`);
      isHeld = !(await isDropped());
    }

    await setHidden(page, false);
    await page.getByRole('button', { name: /\d+\+? new$/ }).click();
    const newest = (await box.texts(pane, 'command')).slice(-20);
    await expect.poll(async () => (await rowTexts(page)).slice(-20)).toEqual(newest);
  });

  test('a cursor from before a restart gives the whole feed again, with no pairing', async () => {
    const proxy = await startProxy(box);
    const { page, pane, moves, commands } = await watchShell(proxy.url);
    await setHidden(page, true);
    await box.panelog(['stop']);
    commands.push('echo meanwhile');
    await box.type(pane, 'echo meanwhile');
    await box.shows(pane, /^meanwhile/m);
    await box.start();
    await setHidden(page, false);
    await moves();
  });
});

test('seven tabs all load, since the hidden ones let go of their streams', async () => {
  const proxy = await startProxy(box);
  const { page, route, commands, run } = await watchShell(proxy.url);
  const tabs = [page];
  while (tabs.length < 7) {
    await setHidden(tabs.at(-1), true);
    tabs.push(await page.context().newPage());
    await tabs.at(-1).goto(`${proxy.url}#/${route}`);
    await showsRows(tabs.at(-1), commands);
  }
  await expect.poll(() => proxy.openStreams).toBe(1);
  await run();
  await setHidden(page, false);
  await showsRows(page, commands);
});

describe('access', () => {
  test('another site cannot use the paired browser to reach a pane', async () => {
    const { pane, page, moves } = await watchShell(box.url, { '@panelog-allow-input': 'on' });
    const target = `${panePath(pane)}/send`;
    const post = (tab, url, init) =>
      tab.evaluate(
        ([url, init]) =>
          fetch(url, init).then(
            ({ status }) => status,
            () => 'blocked',
          ),
        [url, { method: 'POST', credentials: 'include', body: '{"text":"echo forged"}', ...init }],
      );

    // Another port is the same site, so the cookie goes along.
    const other = await page.context().newPage();
    const statuses = [];
    const proxy = await startProxy(box, {
      answer: ({ headers }, response) =>
        void response.on('finish', () => statuses.push([!!headers.cookie, response.statusCode])),
    });
    await other.goto((await serve((_, response) => response.end('elsewhere'))).url);
    await post(other, proxy.url + target, { mode: 'no-cors', headers: { 'content-type': 'text/plain' } });
    await expect.poll(() => statuses).toEqual([[true, 403]]);
    expect(await post(other, box.url + target, { headers: { 'x-panelog': '1' } })).toBe('blocked');

    const rebound = box.url.replace('127.0.0.1', 'rebound.localhost');
    await other.goto(rebound);
    expect(await post(other, rebound + target, { headers: { 'x-panelog': '1' } })).toBe(401);

    await moves();
    expect(await box.screen(pane)).not.toContain('forged');
  });

  test('a wrong link says so, and no link is left in the history', async () => {
    const page = await (await profile()).newPage();
    await page.goto(`${box.url}#token=wrong`);
    await page.getByText('wrong or out of date').waitFor();
    expect(page.url()).toBe(`${box.url}#/`);
    await page.getByLabel('Link or token').fill(` ${box.token} `);
    await page.keyboard.press('Enter');
    await showsLiveness(page, 'Live');
    expect(await page.evaluate(() => [document.cookie, localStorage.length])).toEqual(['', 0]);

    const refused = page.waitForResponse(/api\/pair/);
    await page.goto(`${box.url}#token=old`);
    await (await refused).finished();
    await setHidden(page, true);
    await showsLiveness(page, 'Stale');
  });

  test('rotating the token brings up the pairing screen inside the app, which leads back to the same pane', async () => {
    const { page, moves } = await watchShell(box.url);
    box.token = (await box.panelog(['token', '--rotate'])).stdout;
    await page.getByRole('heading', { name: 'Pair with panelog' }).waitFor();
    expect(await rowTexts(page)).toEqual([]);
    await page.getByLabel('Link or token').fill(`${box.url}#token=${box.token}`);
    await page.getByRole('button', { name: 'Pair' }).click();
    await moves();
  });
});

test('opening the page, rotating it and showing the keyboard resize no pane and attach no client', async () => {
  const { pane, route } = await shell({ '@panelog-allow-input': 'on' });
  const sizes = () => box.tmux('list-panes', '-a', '-F', '#{pane_width}x#{pane_height}', ';', 'list-clients');
  const before = await sizes();
  const page = await open(`${route}/screen`);
  await page.setViewportSize({ width: 844, height: 390 });
  await page.getByLabel('Text for the pane').focus();
  await page.setViewportSize({ width: 844, height: 200 });
  await box.type(pane, 'stty size');
  await page.getByRole('region', { name: 'Screen' }).getByText('24 80').waitFor();
  expect(await sizes()).toBe(before);
});
