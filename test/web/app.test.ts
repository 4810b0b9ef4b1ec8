import axe from 'axe-core';
import { expect, test } from 'vitest';
import { STORY } from '../agents/stores/story.ts';
import { DESK, showsLiveness, showsRows, useBrowser } from '../support/browser.ts';
import { claudePane, installClaude } from './support/agent.ts';

const options = { '@panelog-summarizer': 'cat >/dev/null; echo "All went <i>well</i>"' };
const { box, profile, open, shell } = useBrowser({ options, prepare: installClaude });

async function namedShell(name, line) {
  const { pane, route } = await shell({ '@panelog-allow-input': 'on' });
  await box.tmux('rename-window', '-t', pane, name);
  if (line) await box.type(pane, line);
  return { pane, route };
}

test('the overview orders panes by need, follows them live, and Back returns to it', async () => {
  await box.tmux('set', '-p', '-t', '%0', '@panelog-watch', 'off');
  const page = await open();
  const panes = await Promise.all([
    namedShell('<b>quiet</b>'),
    namedShell('busy', 'sleep 300'),
    namedShell('done', 'echo fine'),
    namedShell('broken', 'echo "Error: no such kettle"'),
    namedShell('asking', 'read -p "Go on? [y/N] "'),
  ]);
  const names = () => page.locator('.card h3').allTextContents();
  await expect.poll(names).toEqual(['asking', 'broken', 'done', 'busy', '<b>quiet</b>']);
  expect(await page.title()).toBe('(1) panelog');

  const groupOf = (name) =>
    page.locator('section', { has: page.getByRole('heading', { name }) }).getAttribute('data-tone');
  await expect.poll(() => groupOf('broken')).toBe('failed');
  const broken = page.locator('.card', { hasText: 'broken' });
  await broken.locator('summary').click();
  await broken.locator('.milestones a', { hasText: /^\s*Error: no such kettle/ }).click();
  await page.locator('.row.error').getByRole('button', { expanded: true }).waitFor();
  await expect.poll(() => box.state(panes[3].pane)).toMatchObject({ unread: 0 });
  await page.goBack();
  await expect.poll(() => groupOf('broken')).toBe('idle');

  const done = page.locator('.card', { hasText: 'done' });
  await done.locator('summary').click();
  await done.getByRole('button', { name: 'Mark as read' }).click();
  await expect.poll(() => groupOf('done')).toBe('idle');
  await Promise.all(panes.map(({ pane }) => box.tmux('kill-pane', '-t', pane)));
  await expect.poll(() => groupOf('asking')).toBe('closed');
});

test('an open summary stays open when its card moves to another group', async () => {
  const { pane } = await namedShell('mover', 'echo first');
  const page = await open();
  const cardIn = (group) => page.locator(`section[data-tone=${group}] .card`, { hasText: 'mover' });
  await cardIn('finished').locator('summary').click();
  await box.type(pane, 'sleep 300');
  await cardIn('working').locator('.milestones a', { hasText: 'echo first' }).waitFor();
});

test('a wide window has list and pane side by side, and "/" searches down into the scrollback', async () => {
  const { pane, route } = await namedShell('logs', 'seq -f "line %g of many" 300');
  await box.shows(pane, 'line 300');
  const page = await open(route, DESK);
  const [list, view] = await Promise.all(
    ['panelog-overview', 'panelog-pane'].map((tag) => page.locator(tag).boundingBox()),
  );
  expect(list.x + list.width).toBe(view.x);

  await page.keyboard.press('/');
  await page.locator('input:focus').waitFor();
  await page.keyboard.type('line 150 of');
  const hit = page.locator('panelog-search a.item');
  await expect.poll(() => hit.innerText()).toMatch(/logs[\s\S]*line 149 of many\s+line 150 of many\s+line 151/);
  expect(await hit.locator('mark').textContent()).toBe('line 150 of');
  await hit.click();
  await page.locator('.row.command').getByText('line 150 of many').waitFor();
  await page.goBack();
  await page.reload();
  await hit.waitFor();
});

test('a hit follows its pane as that is renamed and closed', async () => {
  const { pane } = await namedShell('before', 'echo $((6 * 7))nd kettle');
  await box.shows(pane, '42nd kettle');
  const page = await open('search?q=42nd+kettle');
  await page.getByText('1 match', { exact: true }).waitFor();
  const heading = () => page.locator('panelog-search a.item .line').innerText();
  await box.tmux('rename-window', '-t', pane, 'after');
  await expect.poll(heading).toContain('after');
  await box.tmux('kill-pane', '-t', pane);
  await expect.poll(heading).toContain('closed');
});

test('the Screen tab is live and in colour, and slides back through snapshots into the scrollback', async () => {
  const { pane, route } = await namedShell('menu', 'seq 1000 1300; printf "\\033[31mpick %s\\033[0m\\n" one');
  const page = await open(`${route}/screen`);
  const screen = page.getByRole('region', { name: 'Screen' });
  const colour = await screen.getByText('pick one').evaluate((span) => getComputedStyle(span).color);
  expect(colour).toBe('rgb(240, 114, 109)');
  const snapshots = () => box.get(`api/panes/${pane.slice(1)}/snapshots`);
  const newest = async () =>
    (await box.get(`api/panes/${pane.slice(1)}/snapshots/${(await snapshots()).at(-1).id}`)).lines;
  await expect.poll(newest).toContain('pick one');
  const position = (await snapshots()).length - 1;

  await box.type(pane, `printf '\\033[H\\033[J'; printf 'w%.0s' $(seq 79); echo`);
  await screen.getByText('w'.repeat(79)).waitFor();
  const isPanned = () => screen.evaluate(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth);
  expect(await isPanned()).toBe(false);
  await page.getByRole('button', { name: 'Wrap' }).click();
  await expect.poll(isPanned).toBe(true);

  await page.getByRole('slider').fill(String(position));
  await screen.getByText('pick one').waitFor();
  await page.getByRole('slider').press('Home');
  await screen.getByText('1200').waitFor();
  await screen.evaluate((element) => element.scrollTo({ top: -element.scrollHeight }));
  await expect.poll(() => screen.innerText()).toMatch(/^1000$/m);
  await page.getByRole('slider').press('End');
  await expect.poll(() => screen.innerText()).not.toContain('1200');
});

test('a summary is made only on request, and is marked as generated', async () => {
  const { pane, route } = await namedShell('build', Array.from({ length: 20 }, (_, n) => `echo ${n}`).join('\r'));
  await expect.poll(() => box.texts(pane, 'command')).toHaveLength(20);
  const page = await open(route);
  await page
    .getByRole('button', { name: 'Latest' })
    .or(page.getByRole('button', { name: /\d+ new$/ }))
    .click();
  await expect.poll(async () => (await box.state(pane)).unread).toBe(0);
  await page.getByRole('button', { name: 'Summarize what is new' }).click();
  const summary = page.getByRole('region', { name: 'Summary' });
  await expect.poll(() => summary.innerText()).toMatch(/Generated summary\s+All went <i>well<\/i>/);
});

test('a closed pane stays readable, and a hidden one says that it is gone', async () => {
  const [closed, hidden] = [await namedShell('closed', 'echo last words'), await namedShell('hidden', 'echo private')];
  const page = await open(hidden.route);
  await showsRows(page, ['echo private']);
  await box.tmux('set', '-p', '-t', hidden.pane, '@panelog-watch', 'off');
  await page.getByText('This pane is gone').waitFor();
  await box.tmux('kill-pane', '-t', closed.pane);
  await page.goto(`${box.url}#/${closed.route}`);
  await page.locator('panelog-pane header').getByText('Closed ·').waitFor();
  await showsRows(page, ['echo last words']);
  expect(await page.locator('panelog-composer').count()).toBe(0);
});

/** axe-core's serious findings in both colour schemes, targets under 44 px, and anything wider than the window. */
async function faultsOf(page) {
  const faults = await page.locator('button, a, input, textarea, summary').evaluateAll((targets) =>
    targets
      .filter((target) => target.checkVisibility({ visibilityProperty: true }) && !target.closest('.markdown'))
      .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
      .map((target) => `small target: ${target.outerHTML}`),
  );
  const overflows = (scrollers) => scrollers.filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth);
  faults.push(...(await page.locator('.scroller').evaluateAll(overflows)).map(() => 'scrolls sideways'));
  for (const [colorScheme, only] of [['light'], ['dark', 'color-contrast']]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      (runOnly) => window.axe.run({ runOnly, resultTypes: ['violations'] }),
      only,
    );
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    faults.push(...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} (${colorScheme}): ${html}`)));
  }
  return faults;
}

test('every view is accessible, in light and dark', async () => {
  const agent = await claudePane(box, STORY);
  const asking = await namedShell('asking', 'echo "Error: cold"\rread -p "Go on? [y/N] "');
  const page = await (await profile()).newPage();
  await page.addInitScript(axe.source);
  await page.goto(box.url);
  await page.getByLabel('Link or token').fill(box.token);
  expect(await faultsOf(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await showsLiveness(page, 'Live');

  const views = [
    ['', '.card panelog-question button'],
    [asking.route, 'panelog-composer textarea'],
    [`${asking.route}/screen`, '.terminal pre span'],
    [`${agent.route}?event=${(await box.events(agent.pane, 'tool')).at(-1).id}`, '.diff'],
    [`${agent.route}/prompts`, '.item'],
    [`${agent.route}/conversations`, '.item'],
    ['search?q=kettle', 'mark'],
  ];
  for (const [route, sign] of views) {
    await page.goto(`${box.url}#/${route}`);
    await page.locator(sign).filter({ visible: true }).first().waitFor();
    expect.soft(await faultsOf(page), route).toEqual([]);
  }
});
