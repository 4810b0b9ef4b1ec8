import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DESK, routeOf, rowTexts, showsLiveness, showsRows, useBrowser } from '../support/browser.ts';
import { BASH, PROMPT } from '../support/sandbox.ts';
import { claudePane, installClaude } from './support/agent.ts';
import { startProxy } from './support/proxies.ts';

const options = { 'history-limit': 50_000, '@panelog-max-events': 50 };
const { box, open, shell } = useBrowser({ options, prepare: installClaude });

const numbered = (from, to) => Array.from({ length: to - from }, (_, index) => `echo ${from + index}`);
const scroller = (page) => page.getByRole('region', { name: 'Events' });
const scrollBy = (page, top) => scroller(page).evaluate((element, top) => element.scrollBy({ top }), top);
const nextFrames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** The rows in view, and where each is. */
async function inView(page) {
  await nextFrames(page);
  return scroller(page).evaluate((element) => {
    const view = element.getBoundingClientRect();
    return [...element.querySelectorAll('.command .text')]
      .map((text) => ({ text: text.textContent, top: Math.round(text.getBoundingClientRect().top - view.top) }))
      .filter(({ top }) => top >= 0 && top < view.height);
  });
}

async function runAll(pane, commands) {
  await box.type(pane, commands.join('\r'));
  await expect.poll(async () => (await box.texts(pane, 'command')).at(-1)).toBe(commands.at(-1));
}

/** A shell whose scrollback holds this many commands from before the daemon saw it. */
async function oldShell(count) {
  const path = join(box.home, `session-${count}`);
  writeFileSync(
    path,
    numbered(0, count)
      .map((command) => `${PROMPT} ${command}\n${command.slice(5)}\n`)
      .join(''),
  );
  await box.tmux('set', '-g', '@panelog-watch', 'off');
  const pane = await box.pane(`cat ${path}; exec ${BASH}`);
  await box.shows(pane, /\$\s*$/);
  await box.tmux('set', '-gu', '@panelog-watch');
  await expect.poll(async () => (await box.texts(pane, 'command')).at(-1)).toBe(`echo ${count - 1}`);
  return pane;
}

test('two pages show the same feed, live and across a reload', async () => {
  const { pane, route } = await shell();
  await runAll(pane, ['echo before']);
  const pages = await Promise.all([open(route), open(route, DESK)]);
  await runAll(pane, ['echo live']);
  for (const page of pages) await showsRows(page, ['echo before', 'echo live']);

  await pages[0].reload();
  await runAll(pane, ['echo after']);
  for (const page of pages) await showsRows(page, ['echo before', 'echo live', 'echo after']);
});

test('an event opens to its output, which stays text, grows with the command and can be copied', async () => {
  const { pane, route } = await shell();
  const page = await open(route, { permissions: ['clipboard-read', 'clipboard-write'] });
  const markup = '<img src=x onerror=alert(1)>';
  await box.type(pane, `echo '${markup}'; read -s; echo more`);
  await page.locator('.row.command .text').click();
  const body = page.locator('.row.command .block');
  await expect.poll(() => body.textContent()).toBe(markup);
  await box.type(pane, '');
  await expect.poll(() => body.textContent()).toBe(`${markup}\nmore`);
  expect(await page.locator('panelog-feed img').count()).toBe(0);

  await page.locator('.row.command').getByRole('button', { name: 'Copy', exact: true }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${markup}\nmore`);
});

test('a feed opens at what is new, and reading to the end moves the shared read position', async () => {
  const { pane, route } = await shell();
  await runAll(pane, numbered(0, 10));
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle', unread: 10 });
  await box.post(`api/panes/${pane.slice(1)}/seen`, { seq: (await box.state(pane)).events_seq });
  await runAll(pane, numbered(10, 40));

  const page = await open(route);
  await expect.poll(() => page.locator('.divider + .row .text').textContent()).toBe('echo 10');
  expect((await inView(page))[0].text).toBe('echo 10');
  expect((await box.state(pane)).unread).toBe(30);
  await page.getByRole('button', { name: '30 new' }).click();
  await expect.poll(async () => (await box.state(pane)).unread).toBe(0);
  expect((await inView(page)).at(-1).text).toBe('echo 39');
});

test('a reader who has scrolled up is not moved as the log rotates, the link drops, or another tab is shown', async () => {
  const pane = await oldShell(60);
  const proxy = await startProxy(box);
  const page = await open(routeOf(pane), { url: proxy.url });
  await scroller(page).getByText('echo 59', { exact: true }).waitFor();
  await scrollBy(page, -900);
  const place = await inView(page);
  expect(place.length).toBeGreaterThan(3);

  await runAll(pane, numbered(60, 130));
  await page.getByRole('button', { name: '50+ new' }).waitFor();
  expect(await inView(page)).toEqual(place);

  await page.getByRole('link', { name: 'Screen' }).click();
  await page.getByRole('region', { name: 'Screen' }).waitFor();
  await page.goBack();
  expect(await inView(page)).toEqual(place);

  proxy.freeze();
  await runAll(pane, numbered(130, 200));
  const reloaded = page.waitForResponse(/events$/);
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await (await reloaded).finished();
  await showsLiveness(page, 'Live');
  expect(await inView(page)).toEqual(place);
});

test('ten thousand events page back in order, with few of them in the document', async () => {
  const pane = await oldShell(10_000);
  const page = await open(routeOf(pane));
  await page.route(/\/earlier\?/, (route) => route.continue({ url: `${route.request().url()}&limit=1000` }));
  await scroller(page).getByText('echo 9999', { exact: true }).waitFor();
  expect(await page.locator('.row.command:not(.historical)').count()).toBe(0);

  const loadedPage = page.waitForResponse(/earlier/);
  await scroller(page).evaluate((element) => element.scrollTo({ top: 0 }));
  await loadedPage;
  await expect.poll(() => scroller(page).evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(1000);
  const [oldestLogged] = await box.texts(pane, 'command');
  expect((await inView(page)).slice(0, 3).map(({ text }) => text)).toContain(oldestLogged);

  const scrollToTop = async () => {
    await scroller(page).evaluate((element) => element.scrollTo({ top: 0 }));
    return (await inView(page))[0]?.text;
  };
  await expect.poll(scrollToTop).toBe('echo 0');
  await page.getByRole('button', { name: 'Reconstruct history' }).waitFor();

  await scroller(page).evaluate((element) => element.scrollTo({ top: element.scrollHeight / 2 }));
  let view = await inView(page);
  expect(Math.abs(Number(view[0].text.slice(5)) - 5000)).toBeLessThan(200);
  for (const step of [...Array(8).fill(-300), ...Array(8).fill(300)]) {
    await scrollBy(page, step);
    const next = await inView(page);
    const kept = next.find(({ text }) => view.some((row) => row.text === text));
    expect(kept.top).toBe(view.find(({ text }) => text === kept.text).top - step);
    view = next;
  }
  const drawn = await rowTexts(page);
  const first = Number(drawn[0].slice(5));
  expect(drawn).toEqual(numbered(first, first + drawn.length));
  expect(drawn.length).toBeLessThan(100);
});

test('scrolling to the top loads the page before, also when the feed is redrawn in the same frame', async () => {
  const page = await open(routeOf(await oldShell(120)));
  await scroller(page).getByText('echo 119', { exact: true }).waitFor();
  await scroller(page).evaluate((element) => {
    element.scrollTo({ top: 0 });
    element.getRootNode().host.requestUpdate();
  });
  await scroller(page).getByText('echo 69', { exact: true }).waitFor();
});

describe('an agent’s feed', () => {
  const reply = [
    '**Done**: [docs](https://example.com/docs), [bad](javascript:alert(1)), ![pixel](https://example.com/p.png)',
    '<script>alert(1)</script>',
    '| a | b |\n|---|---|\n| 1 | `2 < 3` |',
    `${'Filler. '.repeat(80)}The very end.`,
  ].join('\n\n');
  const beats = [
    { prompt: 'Fix the kettle' },
    { shell: 'sh boil.sh', output: 'too slow', exit: 3 },
    { edit: 'kettle.js', before: 'watts = 200', after: 'watts = 2000\nlid = true' },
    { shell: 'sh boil.sh --again', output: 'quick', exit: 0 },
    { reply },
  ];

  test('folds tool calls, filters by kind and colours a diff', async () => {
    const page = await open((await claudePane(box, beats)).route);
    const fold = page.locator('.row.fold');
    await expect.poll(() => fold.innerText()).toMatch(/3 tool calls · 1 failed\s+Edited kettle.js\s+\+2\s+−1/);
    expect(await rowTexts(page, 'tool')).toEqual([]);
    await fold.getByRole('button').press('Enter');
    await expect.poll(() => rowTexts(page, 'tool')).toHaveLength(3);

    await page.getByRole('button', { name: 'Edits', exact: true }).click();
    await expect.poll(() => page.locator('.row').count()).toBe(1);
    await page.locator('.row .text').click();
    await expect
      .poll(() => page.locator('.diff .added').allTextContents())
      .toEqual(['+watts = 2000\n', '+lid = true\n']);
    expect(await page.locator('.diff .removed').textContent()).toBe('-watts = 200\n');
  });

  test('a link to a reply opens it in full, as Markdown that can run and fetch nothing', async () => {
    const { pane, route } = await claudePane(box, [...beats, { reply: '>'.repeat(20_000) }]);
    await expect.poll(() => box.events(pane, 'reply')).toHaveLength(2);
    const [{ id }, bottomless] = await box.events(pane, 'reply');
    const page = await open(`${route}?event=${id}`);
    const body = page.locator('.reply .markdown');
    await body.getByText('The very end.').waitFor();
    expect(await body.locator('strong, td').allTextContents()).toEqual(['Done', '1', '2 < 3']);
    expect(await body.locator('a').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      'https://example.com/docs',
      'https://example.com/p.png',
    ]);
    expect(await body.locator('img, script').count()).toBe(0);
    expect(await body.innerText()).toContain('<script>alert(1)</script>');

    await page.goto(`${box.url}#/${route}?event=${bottomless.id}`);
    await expect.poll(() => page.locator('.reply .verbatim').last().textContent()).toHaveLength(20_000);
  });
});

test('<panelog-feed> works alone in another page of the origin', async () => {
  const shells = [await shell(), await shell()];
  const feeds = shells.map(({ pane }) => `<panelog-feed pane="${pane}"></panelog-feed>`).join('');
  const answer = ({ url }, response) =>
    url === '/mine/page' &&
    response.end(`<!doctype html><script type="module" src="/panelog-feed.js"></script>${feeds}`);
  const proxy = await startProxy(box, { answer });
  const page = await open('', { url: proxy.url });
  await page.goto(`${proxy.url}mine/page`);
  for (const [index, { pane }] of shells.entries()) await runAll(pane, [`echo ${index}`]);
  await showsRows(page, ['echo 0', 'echo 1']);
  await expect.poll(() => page.getByText('Live', { exact: true }).count()).toBe(2);
  await expect.poll(() => proxy.openStreams).toBe(1);

  await page
    .locator('panelog-feed')
    .first()
    .evaluate((feed, pane) => feed.setAttribute('pane', pane), shells[1].pane);
  await showsRows(page, ['echo 1', 'echo 1']);
  await page.evaluate(() => document.body.replaceChildren());
  await expect.poll(() => proxy.openStreams).toBe(0);
});
