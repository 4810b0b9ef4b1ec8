import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { converse } from '../agents/stores/index.ts';
import { DESK, routeOf, showsRows, useBrowser } from '../support/browser.ts';
import { claudePane, installClaude } from './support/agent.ts';

const { box, open, shell } = useBrowser({ prepare: installClaude });

const ALLOWED = { '@panelog-allow-input': 'on' };
const button = (page, name) => page.getByRole('button', { name, exact: true }).filter({ visible: true });

/** Runs the line that the page shows, as its user would. */
async function followHint(page) {
  const line = await page.locator('panelog-consent-hint code').textContent();
  await box.run('sh', ['-c', line], { env: { TMUX: `${box.socket},0,0` } });
}

test('an option answers from the overview: not without consent, and once for a double tap', async () => {
  const { pane } = await shell();
  await box.type(pane, 'for n in 1 2; do read -p "Deploy $n? [y/N] " a; echo "got-$n-$a"; done');
  const page = await open();
  const yes = page.locator('.card', { hasText: 'Deploy 1?' }).getByRole('button', { name: /^y/i });
  await yes.click();
  await page.getByText('@panelog-allow-input').waitFor();
  expect(await box.screen(pane)).not.toContain('got-1');

  await followHint(page);
  await yes.dblclick();
  await box.shows(pane, /got-1-y\nDeploy 2\? \[y\/N\]\s*$/);
  await page.locator('.card', { hasText: 'Deploy 2?' }).waitFor();
});

test('the text box appears with consent, and text and keys arrive as typed and in order', async () => {
  const { pane, route } = await shell();
  const page = await open(route, DESK);
  await page.getByText('Allow typing').click();
  await followHint(page);
  const text = page.getByLabel('Text for the pane');
  await text.fill('echo 日本語 "#{x}" ab');
  await text.press('Enter');
  await box.shows(pane, /^日本語 #\{x\} ab$/m);
  await expect.poll(() => text.inputValue()).toBe('');

  await box.tmux('send-keys', '-t', pane, 'cat -v', 'Enter');
  for (const key of ['Up', 'Left', 'Esc', 'Enter']) await button(page, key).click();
  await box.shows(pane, /^\^\[\[A\^\[\[D\^\[\n\^\[\[A\^\[\[D\^\[$/m);
  await button(page, 'Ctrl-C').click();
  await box.shows(pane, /\^C\n.*\$\s*$/);
});

test('a retry after a lost answer sends nothing more, and the text is kept until then', async () => {
  const { pane, route } = await shell(ALLOWED);
  const page = await open(route);
  const loseAnswer = async (request) => {
    await request.fetch();
    await request.abort();
  };
  await page.route('**/send', loseAnswer, { times: 1 });
  const text = page.getByLabel('Text for the pane');
  await text.fill('echo once >> tally');
  await button(page, 'Send').click();
  await page.getByText('Cannot reach panelog.').waitFor();
  await button(page, 'Send').click();
  await expect.poll(() => text.inputValue()).toBe('');
  await box.type(pane, 'echo end');
  await box.shows(pane, /^end/m);
  expect(readFileSync(join(box.home, 'tally'), 'utf8')).toBe('once\n');
});

test('a password is typed into a hidden field', async () => {
  const { pane, route } = await shell(ALLOWED);
  const page = await open(route);
  await box.type(pane, 'read -s -p "Password: " word; echo; echo "length $(printf %s "$word" | wc -c | xargs)"');
  await page.locator('input[type=password]').fill('hunter2');
  await button(page, 'Send').click();
  await box.shows(pane, 'length 7');
  expect(await page.getByLabel('Text for the pane').inputValue()).toBe('');
});

test('Reconstruct history shows the line to run, and then what the program remembers', async () => {
  const pane = await box.pane(`${process.execPath} -i`);
  await box.shows(pane, />\s*$/);
  await box.type(pane, '6 * 7');
  await box.shows(pane, '42');
  await box.tmux('send-keys', '-t', pane, 'C-l');
  await expect.poll(() => box.state(pane)).toBeDefined();
  const page = await open(routeOf(pane));
  await page.setViewportSize({ width: 390, height: 420 });
  await button(page, 'Reconstruct history').click();
  await followHint(page);
  expect(await page.getByRole('region', { name: 'Events' }).evaluate(({ scrollTop }) => scrollTop)).toBe(0);
  await button(page, 'Reconstruct history').click();
  await page.getByRole('status').getByText('The pane is as it was.').waitFor();
  await showsRows(page, ['6 * 7']);
});

test('an agent’s pane shows its size, prompts and conversations, and resumes one in a new window', async () => {
  const prompts = ['Why is the kettle slow?\n\nIt takes <b>ages</b>.', 'Descale it'];
  const { pane, route, cwd, conversation } = await claudePane(box, [{ prompt: prompts[0] }, { reply: 'Scale.' }]);
  conversation.tell({ prompt: prompts[1] });
  const older = converse('claude', box.home, { cwd, title: 'Buy a teapot' });
  await expect.poll(() => box.get(`api/panes/${pane.slice(1)}/prompts`)).toHaveLength(2);

  const page = await open(`${route}/prompts`, { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByLabel('Filter prompts').fill('ktl');
  await page.locator('panelog-prompts .item').click();
  await button(page, 'Copy').click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(prompts[0]);

  await page.locator('panelog-transcript-size a').click();
  await page.getByText(/This conversation is [\d.]+ K?B, about/).waitFor();
  await button(page, 'Resume Buy a teapot').click();
  await followHint(page);
  await button(page, 'Resume Buy a teapot').click();
  await page.waitForURL(/#\/pane\/\d+$/);
  await expect.poll(() => box.state(`%${page.url().split('/').at(-1)}`)).toMatchObject({ conversation: older.id });
});
