import { readFileSync, writeFileSync } from 'node:fs';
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
  for (const key of ['Up', 'Left']) await button(page, key).click();
  // On a slow machine Esc would overtake them.
  await box.shows(pane, /^\^\[\[A\^\[\[D/m);
  for (const key of ['Esc', 'Enter']) await button(page, key).click();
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
  await box.whenRead(pane);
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

test('a draft stays with the question at which it was begun, through Back, a reload and a stalled stream', async () => {
  const { pane, route } = await shell(ALLOWED);
  const page = await open(route);
  const text = page.getByLabel('Text for the pane');
  await box.type(pane, 'for n in 1 2 3; do read -p "Remove $n? [y/N] " a; echo "got $n:$a."; done');
  await page.locator('panelog-pane panelog-question').getByText('Remove 1?').waitFor();
  await text.fill('y');
  await box.type(pane, 'n');
  await page.getByLabel('All panes').click();
  await page.goBack();
  await page.reload();
  await page.locator('panelog-pane panelog-question').getByText('Remove 2?').waitFor();
  await button(page, 'Send').click();
  await page.getByText('The question changed after you began').waitFor();
  expect(await text.inputValue()).toBe('y');

  await box.tmux('send-keys', '-t', pane, 'n');
  await box.shows(pane, /Remove 2.* n$/m);
  await button(page, 'Answer this question with it').click();
  await expect.poll(() => page.locator('.typed').textContent()).toBe('n');
  await button(page, 'Replace it').click();
  await page.locator('panelog-pane panelog-question').getByText('Remove 3?').waitFor();
  await expect.poll(() => text.inputValue()).toBe('');

  await page.route(/\/(stream|poll|state)\b/, () => {});
  await page.evaluate(() => window.dispatchEvent(new Event('online')));
  await box.type(pane, 'n');
  await box.type(pane, 'read -p "Remove 4? [y/N] " a; echo "got 4:$a."');
  await box.shows(pane, /^Remove 4/m);
  await button(page, 'Enter').click();
  await page.getByText('That question is no longer on screen').waitFor();
  await box.type(pane, 'n');
  await box.shows(pane, /got 1:n\..*got 2:y\..*got 3:n\..*got 4:n\./s);
});

test('on a small phone a long request can be read whole, with every option in sight', async () => {
  const command = Array.from({ length: 30 }, (_, index) => ` rm -r cache/of-the-build-number-${index + 1}`);
  const options = [' ❯ 1. Yes', `   2. Yes, and don't ask again for rm commands in /srv/tea/shop`, '   3. No'];
  const rows = [
    '─'.repeat(80),
    ...command,
    '',
    ' Do you want to proceed?',
    ...options,
    '',
    ' tab to amend · esc to cancel',
  ];
  writeFileSync(join(box.home, 'request'), rows.join('\n'));
  const pane = await box.pane('cat request; exec sleep 600', { height: 50 });
  await box.tmux('set', '-p', '-t', pane, '@panelog-allow-input', 'on');
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'waiting' });

  const page = await open(routeOf(pane), { viewport: { width: 320, height: 568 } });
  await page.getByPlaceholder('Say no, and tell it why').waitFor();
  const [no, composer] = [await button(page, 'No').boundingBox(), await page.locator('panelog-composer').boundingBox()];
  expect(no.y + no.height).toBeLessThanOrEqual(composer.y);
  expect(no.x + no.width).toBeLessThanOrEqual(320);
  expect(composer.y + composer.height).toBeLessThanOrEqual(568);
  await button(page, 'Show all (30 lines)').click();
  const text = page.locator('panelog-pane panelog-question .text.whole');
  expect(await text.textContent()).toContain('number-30');
  expect(await text.evaluate(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight)).toBe(0);
  await box.tmux('kill-pane', '-t', pane);
});

test('the text box is not corrected, grows, stays above a keyboard, and leaves an IME its Enter', async () => {
  const { route } = await shell(ALLOWED);
  const page = await open(route, DESK);
  const text = page.getByLabel('Text for the pane');
  expect(await text.evaluate(({ spellcheck }) => spellcheck)).toBe(false);
  const { height } = await text.boundingBox();
  await text.fill('one\ntwo\nthree');
  await expect.poll(async () => (await text.boundingBox()).height).toBeGreaterThan(height * 1.5);

  const isTaken = await text.evaluate((field) => {
    const enter = new KeyboardEvent('keydown', { key: 'Enter', keyCode: 229, cancelable: true });
    return !field.dispatchEvent(enter);
  });
  expect(isTaken).toBe(false);

  await page.evaluate(() => {
    Object.defineProperty(visualViewport, 'height', { value: 500 });
    visualViewport.dispatchEvent(new Event('resize'));
  });
  const keys = await button(page, 'Esc').boundingBox();
  expect(keys.y + keys.height).toBeLessThanOrEqual(500);
});
