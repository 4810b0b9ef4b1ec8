import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { routeOf, setHidden, showsLiveness, useBrowser } from '../support/browser.ts';
import { callHook, paneEnv, promptPayload } from '../support/hook.ts';
import { panePath } from '../support/sandbox.ts';
import { claudePane, installClaude } from '../web/support/agent.ts';
import { startProxy } from '../web/support/proxies.ts';

const { box, open, shell } = useBrowser({ options: { 'history-limit': 50_000 }, prepare: installClaude });

const numbered = (from, to) => Array.from({ length: to - from }, (_, index) => `echo ${from + index}`);
const scroller = (page) => page.getByRole('region', { name: 'Events' });
const button = (page, name) => page.getByRole('button', { name, exact: true });
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const unread = async (pane) => (await box.state(pane)).unread;
/** Longer than it takes a feed to look again and to report. */
const giveTime = (page) => page.waitForTimeout(1200);

async function runAll(pane, commands) {
  for (let from = 0; from < commands.length; from += 100) {
    const batch = commands.slice(from, from + 100);
    await box.type(pane, batch.join('\r'));
    const last = async () => (await box.events(pane, 'command')).at(-1);
    await expect
      .poll(last)
      .toSatisfy((event) => batch.at(-1).startsWith(event?.text.replace(/…$/, '')) && !event.meta.running);
  }
}

/** Whether the browser has the element at its own middle: not scrolled away, clipped or covered. */
function isInSight(locator) {
  return locator.evaluate((element) => {
    const [{ x, y, width, height }] = element.getClientRects();
    return element.contains(element.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
  });
}

async function expectLandedOn(page, text) {
  const first = page.locator('.divider + .row .text');
  await expect.poll(() => first.textContent()).toBe(text);
  await expect.poll(() => isInSight(first)).toBe(true);
  await giveTime(page);
}

describe.each([320, 390])('at %i px', (width) => {
  const phone = { viewport: { width, height: 700 }, permissions: ['clipboard-read', 'clipboard-write'] };

  /** A page that has read all of a new shell. */
  async function caughtUp(settings = {}) {
    const { pane, route } = await shell();
    await runAll(pane, ['nosuch', 'echo read']);
    const page = await open(route, { ...phone, ...settings });
    await expect.poll(() => unread(pane)).toBe(0);
    return { pane, page, route };
  }

  async function hostPage(markup) {
    const html = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
      <script type="module" src="/panelog-feed.js"></script>${markup}`;
    const proxy = await startProxy(box, { answer: ({ url }, response) => url === '/mine' && response.end(html) });
    const page = await open('', { ...phone, url: proxy.url });
    await page.goto(`${proxy.url}mine`);
    return page;
  }

  test('coming back in any way lands on the first new event, and reads only what is scrolled past', async () => {
    const { pane, page } = await caughtUp();
    const link = (name) => page.getByRole('link', { name }).click();
    const absences = [
      [() => page.context().setOffline(true), () => page.context().setOffline(false)],
      [() => link('Screen'), () => link('Feed')],
      [() => link('Prompts'), () => link('Feed')],
      [() => button(page, 'Failures').click(), () => button(page, 'All').click()],
      [() => setHidden(page, true), () => setHidden(page, false)],
    ];
    for (const [index, [leave, comeBack]] of absences.entries()) {
      await leave();
      await runAll(pane, numbered(index * 100, index * 100 + 25));
      await comeBack();
      await expectLandedOn(page, `echo ${index * 100}`);
      expect(await unread(pane)).toBe(25);

      const readOn = () => scroller(page).evaluate((element) => element.scrollBy({ top: 250 }));
      await expect.poll(() => readOn().then(() => unread(pane)), { interval: 150 }).toBe(0);
    }
  });

  test('what a drag of the scrollbar went past stays unread, and can be gone back to', async () => {
    const { pane, page } = await caughtUp();
    await setHidden(page, true);
    await runAll(pane, numbered(0, 60));
    await setHidden(page, false);
    await expectLandedOn(page, 'echo 0');
    await scroller(page).evaluate((element) => element.scrollTo({ top: element.scrollHeight }));
    await expect.poll(() => unread(pane)).toBeLessThan(60);
    await scroller(page).evaluate((element) => element.scrollTo({ top: element.scrollHeight }));
    await giveTime(page);
    const left = await unread(pane);
    expect(left).toBeGreaterThan(45);
    await button(page, 'First unread').click();
    await expect.poll(() => isInSight(page.getByText(`echo ${60 - left}`, { exact: true }))).toBe(true);
  });

  test('the divider is at the first of more new events than the log holds', async () => {
    const { pane, page, route } = await caughtUp();
    await page.close();
    await runAll(pane, numbered(0, 340));
    await expectLandedOn(await open(route, phone), 'echo 0');
    expect(await unread(pane)).toBe(300);
  });

  test('an embedded feed reads nothing while it is out of sight, and never scrolls its page', async () => {
    const { pane } = await shell();
    await runAll(pane, ['echo 0']);
    const [{ id }] = await box.events(pane);
    const feed = `<panelog-feed pane="${pane}"></panelog-feed>`;
    const page = await hostPage(`<details><summary>Log</summary>${feed}</details>
      <div style="visibility: hidden">${feed}</div><div style="opacity: 0">${feed}</div>
      <div style="height: 1000px"></div><panelog-feed pane="${pane}" event="${id}"></panelog-feed>`);
    await page.locator('.block').waitFor();
    await runAll(pane, numbered(1, 25));
    await giveTime(page);
    expect([await unread(pane), await page.evaluate(() => scrollY)]).toEqual([25, 0]);

    await page.getByText('Log', { exact: true }).click();
    await expectLandedOn(
      { locator: (selector) => page.locator('details').locator(selector), waitForTimeout() {} },
      'echo 0',
    );
  });

  test('an embedded feed takes a number or an address, or says what it expects; split panes are told apart', async () => {
    const { pane } = await shell();
    await box.tmux('rename-session', '-t', pane, `work${width}`, ';', 'rename-window', '-t', pane, `api${width}`);
    await runAll(pane, ['echo left']);
    const page = await hostPage('<panelog-feed></panelog-feed>');
    const shows = async (target, text) => {
      await page.locator('panelog-feed').evaluate((feed, pane) => Object.assign(feed, { pane }), target);
      await page.getByText(text).first().waitFor();
    };
    await shows(Number(pane.slice(1)), 'echo left');
    await shows('nowhere:7', 'Give a pane id such as %3, or an address');
    await shows(`work${width}:0`, 'echo left');
    await box.tmux('split-window', '-t', pane, 'cat');
    await shows(`work${width}:api${width}.1`, 'Nothing has happened');
    await shows(`work${width}:0`, `Name one of them: work${width}:0.0, work${width}:0.1.`);

    const overview = await open('', phone);
    for (const index of [0, 1]) await overview.getByRole('heading', { name: `api${width}.${index}` }).waitFor();
  });

  test('a card, an open command and the snapshot slider all keep up with a pane that goes on printing', async () => {
    const { pane, route } = await shell();
    const file = join(box.home, `printed-${width}`);
    const print = (word) => appendFileSync(file, `got ${word}\n`);
    print('nothing');
    await box.type(pane, `tail -f ${file}`);
    const page = await open('', phone);
    const prints = async (word, locator) => {
      print(word);
      await locator.getByText(`got ${word}`).first().waitFor();
    };
    for (const word of ['ant', 'bee', 'cat']) await prints(word, page.locator(`.head[href="#/${route}"]`));

    await page.goto(`${box.url}#/${route}`);
    await page.locator('.row.command .text').click();
    for (const word of ['dog', 'eel']) await prints(word, page.locator('.row.command .block'));

    await page.getByRole('link', { name: 'Screen' }).click();
    const slider = page.getByRole('slider');
    const kept = async () => String((await box.get(`${panePath(pane)}/snapshots`)).length);
    await expect.poll(() => slider.getAttribute('max')).toBe(await kept());
    await button(page, 'Earlier screen').click();
    const [before, place] = [await kept(), await slider.inputValue()];
    print('fox');
    await expect.poll(kept).not.toBe(before);
    await expect.poll(() => slider.getAttribute('max')).toBe(await kept());
    expect(await slider.inputValue()).toBe(place);
  });

  test('a hit opens at its match; offline or forgotten, there are no hits', async () => {
    const { pane, page } = await caughtUp();
    const word = `needle${width}`;
    await runAll(pane, [`seq 900 | sed 's/^[17]00$/& nee''dle${width}/'`]);
    const search = async (text) => {
      await page.goto(`${box.url}#/search`);
      await page.getByRole('searchbox').fill(text);
    };
    await search(word);
    await page.getByRole('link', { name: `700 ${word}` }).click();
    const mark = page.locator('.block mark');
    await expect.poll(() => isInSight(mark)).toBe(true);
    expect(await mark.evaluate((element) => element.parentNode.textContent.length)).toBeGreaterThan(3000);
    expect(await mark.evaluate((element) => element.previousSibling.data.slice(-4))).toBe('700 ');

    await search(word);
    await page.getByText('2 matches').waitFor();
    await page.context().setOffline(true);
    await page.getByRole('searchbox').fill('other');
    await page.getByText('Cannot reach panelog.', { exact: true }).waitFor();
    expect(await page.locator('.items li').count()).toBe(0);

    await page.context().setOffline(false);
    await showsLiveness(page, 'Live');
    await page.getByRole('searchbox').fill(word);
    await page.getByText('2 matches').waitFor();
    await box.panelog(['forget', pane]);
    await page.getByText('No matches').waitFor();
  });

  test('an open question and a prompt leave the page when their pane is forgotten', async () => {
    const { pane, page, route } = await caughtUp();
    await callHook(box, await paneEnv(box, pane), promptPayload('Find the walrus'));
    await box.type(pane, "read -p 'Feed the walrus? [y/n] '");
    const pages = [page, await open(`${route}/prompts`, phone), await open('', phone)];
    for (const each of pages)
      await each
        .getByText(/the walrus/)
        .filter({ visible: true })
        .first()
        .waitFor();
    await box.panelog(['forget', pane]);
    for (const each of pages) await expect.poll(() => each.getByText('walrus').count()).toBe(0);
    await page.locator('panelog-pane footer').getByText('asks something that was forgotten').waitFor();
  });

  test('a long command can be read and copied whole, and its link opens it until it is gone', async () => {
    const { pane, page } = await caughtUp();
    const command = `echo ${'long '.repeat(130)}end | wc -c`;
    await runAll(pane, [command]);
    await page.locator('.row.command .text', { hasText: 'echo long' }).click();
    await page.getByText(command, { exact: true }).waitFor();
    await button(page, 'Copy command').click();
    await expect.poll(() => clipboard(page)).toBe(command);
    await button(page, 'Copy link').click();
    await expect.poll(() => clipboard(page)).toContain('#/event/');

    const link = await clipboard(page);
    await page.goto('about:blank');
    await page.goto(link);
    await page.getByText(command, { exact: true }).waitFor();
    await box.panelog(['forget', pane]);
    await page.getByText('It may have been forgotten').waitFor();
    expect(await page.getByText('long long').count()).toBe(0);
  });

  test('a reply’s entities are decoded outside code, and Commands has what the agent ran', async () => {
    const reply = 'Fish &amp; chips &lt;b&gt; &#x26;amp; `a &amp; b`';
    const beats = [{ prompt: 'Cook' }, { shell: 'sh fry.sh', output: 'done', exit: 0 }, { reply }];
    const page = await open(routeOf((await claudePane(box, beats)).pane), phone);
    await page.getByText('Fish & chips <b> &amp; a &amp; b', { exact: true }).waitFor();
    await button(page, 'Commands').click();
    await expect.poll(() => page.locator('.row .text').allTextContents()).toEqual(['$ sh fry.sh']);
  });
});
