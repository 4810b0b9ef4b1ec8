import { afterAll, beforeAll, expect, test } from 'vitest';
import { routeOf } from '../support/browser.ts';
import { BASH, Sandbox } from '../support/sandbox.ts';
import { startWebKit } from './driver.ts';

const box = new Sandbox();
let page = null;

beforeAll(async () => {
  await box.pane('cat', { options: { '@panelog-allow-input': 'on' } });
  [page] = await Promise.all([startWebKit(box.home), box.start()]);
  await page.resize(480, 844);
  await page.goto(box.url);
  await page.type('input', `${box.url}#token=${box.token}`);
  await page.click('button', 'Pair');
  await page.find('*', 'Live');
});
afterAll(async () => {
  await page?.close();
  await box.close();
});

async function openShell(tab = '') {
  const pane = await box.pane(BASH);
  await box.whenRead(pane);
  await page.goto(`${box.url}#/${routeOf(pane)}${tab}`);
  return pane;
}

test('the feed is live, lasts through a reload, and opens an event to its output', async () => {
  const pane = await openShell();
  await box.type(pane, 'seq 4200 4230');
  await page.find('.row.command', 'seq 4200 4230');
  await page.reload();
  await page.click('.row.command .text', 'seq 4200 4230');
  await page.find('*', '4214\n4215');
});

test('a question is answered from the overview', async () => {
  const pane = await box.pane();
  await box.type(pane, 'read -p "Deploy? [y/N] " a; echo "got-$a"');
  await page.goto(`${box.url}#/`);
  await page.find('.card', 'Deploy?');
  await page.click('button.button', 'y');
  await box.shows(pane, /^got-y/m);
});

test('the text box grows, has Smart Punctuation off, and sends what was typed', async () => {
  const pane = await openShell();
  expect(await page.property('textarea', 'spellcheck')).toBe(false);
  const height = await page.property('textarea', 'offsetHeight');
  const words = `--force "it's" ${'and so on '.repeat(12)}end`;
  await page.type('textarea', `echo ${words}`);
  await expect.poll(() => page.property('textarea', 'offsetHeight')).toBeGreaterThan(height);
  await page.click('button[aria-label=Send]');
  await expect.poll(() => box.texts(pane, 'command')).toEqual([`echo ${words}`]);
});

test('the Screen tab is live', async () => {
  const pane = await openShell('/screen');
  await box.type(pane, String.raw`printf '\e[31m%s\e[m\n' $((6 * 7))-red`);
  await page.find('span', '42-red');
});

test('search finds output', async () => {
  const pane = await openShell();
  await box.type(pane, 'echo needle-$((6 * 7))');
  await box.shows(pane, 'needle-42');
  await page.goto(`${box.url}#/search?q=needle-42`);
  await page.find('a', 'needle-42');
});
