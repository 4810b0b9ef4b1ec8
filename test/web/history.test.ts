import { expect, test } from 'vitest';
import { stateFolder } from '../../src/state/paths.ts';
import { archiveIn } from '../support/archive.ts';
import { useBrowser } from '../support/browser.ts';

const HOUR = 3_600_000;
const output = (last) => [...Array.from({ length: 200 }, (_, index) => `step ${index}`), last, 'done'].join('\n');

/** What a tmux server that is long gone has left. */
function prepare(box) {
  const ts = (index) => Date.now() - (400 - index) * HOUR;
  const migrate = { text: 'npm run migrate', cwd: '/code/api' };
  return archiveIn(stateFolder(box.socket, box.env)).add([
    ...Array.from({ length: 380 }, (_, index) => ({ text: `job ${index}`, ts: ts(index) })),
    { ...migrate, body: output('all is well'), ts: ts(390), meta: { exit_code: 0 } },
    { ...migrate, body: output('no <b>walrus</b> table'), ts: ts(399), meta: { exit_code: 1, duration_ms: 2400 } },
  ]);
}

const { box, open, shell } = useBrowser({ prepare });

test('History pages, searches, filters, opens at the match, compares, and lets go of what is forgotten', async () => {
  const page = await open('', { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByRole('link', { name: 'History' }).click();
  const rows = page.locator('panelog-history .item .text');
  const scroller = page.locator('panelog-history .scroller');
  await rows.first().waitFor();
  const scrollToEnd = async () => {
    await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    return rows.last().textContent();
  };
  await expect.poll(scrollToEnd).toBe('job 0');
  expect(await rows.count()).toBeLessThanOrEqual(300);
  await scrollToEnd();
  const place = await scroller.evaluate(({ scrollTop }) => scrollTop);
  await rows.last().click();
  await page.getByRole('link', { name: 'Back' }).click();
  expect(await scroller.evaluate(({ scrollTop }) => scrollTop)).toBe(place);

  await page.getByLabel('Project').selectOption('/code/api');
  await page.getByLabel('Kind').selectOption('Commands');
  await expect.poll(() => rows.count()).toBe(2);
  await page.getByRole('button', { name: 'Failures' }).click();
  await expect.poll(() => rows.count()).toBe(1);
  await page.getByLabel('Search history').fill('WALRUS');
  await page.locator('panelog-history mark').waitFor();
  await page.reload();
  await page.locator('panelog-history mark').waitFor();
  await page.locator('panelog-history mark').click();
  const match = page.locator('panelog-archived-event .block mark');
  await match.waitFor();
  expect((await match.boundingBox()).y).toBeLessThan(page.viewportSize().height);
  await page.getByRole('button', { name: 'Compare with previous run' }).click();
  await page.locator('.diff .removed', { hasText: 'all is well' }).waitFor();
  await page.getByRole('link', { name: 'Open the previous run' }).click();
  await page.locator('panelog-archived-event .block', { hasText: 'step 0\nstep 1' }).waitFor();
  await page.getByRole('link', { name: 'Back' }).click();
  expect(await page.getByLabel('Search history').inputValue()).toBe('WALRUS');

  await page.goto(`${box.url}#/search?q=walrus`);
  await page.locator('panelog-search a.item').click();
  await match.waitFor();

  const { pane, route } = await shell();
  await box.type(pane, 'echo heron');
  await page.goto(`${box.url}#/${route}`);
  await page.locator('.row.command .text').click();
  await page.getByRole('button', { name: 'Copy link' }).click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toMatch(/#\/event\/\w{10}$/);
  await page.goto(`${box.url}#/history?q=heron`);
  await rows.first().waitFor();
  await box.type(pane, 'echo another heron');
  await expect.poll(() => rows.count()).toBe(2);
  await page.goto(link);
  await page.locator('panelog-archived-event .block', { hasText: 'heron' }).waitFor();
  await box.panelog(['forget', pane]);
  await page.getByText('It may have been forgotten').waitFor();
  await expect.poll(() => page.getByText('heron').count()).toBe(0);
});

test('an event leaves an open page when it is forgotten, though no pane is watched', async () => {
  await box.tmux('set', '-g', '@panelog-watch', 'off');
  await expect.poll(async () => (await box.get('api/state')).panes).toEqual([]);
  const [{ ref }] = (await box.get('api/history?q=walrus')).events;
  const page = await open(`event/${ref}`);
  await page.getByText('walrus').waitFor();
  await box.post('api/history/forget', { ref });
  await page.getByText('It may have been forgotten').waitFor();
});
