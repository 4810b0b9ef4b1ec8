// Takes the README's pictures from `panelog demo`. Build first; set CHROMIUM if it is not "chromium" on the PATH.
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import xterm from '@xterm/headless';
import { execa } from 'execa';
import { chromium } from 'playwright-core';

const ROOT = join(import.meta.dirname, '..');
const CLI = join(ROOT, 'dist/cli.js');
const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 1.5, isMobile: true, hasTouch: true };
const TERMINAL = { cols: 110, rows: 28 };
const SOUGHT = 'gift_cards';
const THEME = {
  foreground: '#d8dee9',
  background: '#15181e',
  colours: ['#3b4252', '#f07178', '#a3d98c', '#f0c674', '#7fb4f5', '#c792ea', '#7fd4e0', '#d8dee9'],
};

const demo = execa(process.execPath, [CLI, 'demo', '--json'], { stderr: 'inherit' });
try {
  const address = JSON.parse(await Promise.race([once(demo.stdout, 'data'), demo]));
  await until(() => hasPlayed(address));
  await markWelcomeRead(address);
  const { stdout: executablePath } = await execa('which', [process.env.CHROMIUM ?? 'chromium']);
  const browser = await chromium.launch({ executablePath });
  try {
    await shootPopup(browser, address);
    await shootPhone(browser, address);
  } finally {
    await browser.close();
  }
} finally {
  demo.kill();
  await demo;
}

async function hasPlayed({ url, token }) {
  const response = await fetch(`${url}api/digest`, { headers: { authorization: `Bearer ${token}` } });
  const needs = (await response.json()).panes.map(({ need }) => need);
  return needs.join() === 'waiting,failed,finished,finished,working';
}

function markWelcomeRead({ socket, state_dir }) {
  const env = { PANELOG_STATE_DIR: state_dir };
  return execa(process.execPath, [CLI, '-S', socket, 'digest', ':shell', '--mark-read'], { env });
}

async function shootPhone(browser, { url, token }) {
  const page = await browser.newPage({ ...PHONE, colorScheme: 'dark' });
  await page.goto(`${url}#token=${token}`);
  await page.getByText('E0308').first().waitFor();
  await page.getByRole('button', { name: 'No', exact: true, disabled: false }).waitFor();
  await save(page, 'phone-overview');

  await page.getByRole('heading', { name: 'cart-fix' }).click();
  await page.locator('panelog-feed').getByText('covers three units').last().waitFor();
  await save(page, 'phone-pane');

  await page.goto(`${url}#/history?q=${SOUGHT}`);
  await page.getByText('already exists').waitFor();
  await save(page, 'phone-history');
}

/** A second tmux server plays the terminal, since only a client's screen shows a popup. */
async function shootPopup(browser, { socket }) {
  const tmux = async (...args) => (await execa('tmux', ['-uf', '/dev/null', '-S', `${socket}-outer`, ...args])).stdout;
  const shows = (text) => until(async () => (await tmux('capture-pane', '-p')).includes(text));
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, deviceScaleFactor: 2 });
  const shoot = async (name) => {
    await page.setContent(await screenToHtml(await tmux('capture-pane', '-p', '-e', '-N')));
    await save(page.locator('main'), name);
  };
  const size = ['-x', String(TERMINAL.cols), '-y', String(TERMINAL.rows)];
  await tmux('new-session', '-d', ...size, 'env', '-u', 'TMUX', 'tmux', '-u', '-S', socket, 'attach');
  try {
    await shows('waiting');
    // The pane's text would show as stray letters around the popup's frame.
    await tmux('send-keys', 'C-l');
    await until(async () => !(await tmux('capture-pane', '-p')).includes('In a browser'));
    await tmux('send-keys', 'C-b', 'O');
    await shows('orders_index.sql');
    await shoot('popup');

    await tmux('send-keys', 'H');
    await shows('Search commands');
    await tmux('send-keys', '-l', SOUGHT);
    await shows('already exists');
    await shoot('popup-history');
  } finally {
    await tmux('kill-server');
  }
}

async function screenToHtml(screen) {
  const terminal = new xterm.Terminal({ ...TERMINAL, convertEol: true, allowProposedApi: true });
  await new Promise((resolve) => terminal.write(screen, resolve));
  const cells = Array.from({ length: TERMINAL.cols * TERMINAL.rows }, (_, index) =>
    terminal.buffer.active.getLine(Math.floor(index / TERMINAL.cols)).getCell(index % TERMINAL.cols),
  );
  return `<main style="display: inline-grid; grid: auto-flow 18px / repeat(${TERMINAL.cols}, 9px); padding: 10px;
    font: 15px/18px 'DejaVu Sans Mono', Menlo, monospace; background: ${THEME.background}">
    ${cells.map(cellToHtml).join('')}</main>`;
}

function cellToHtml(cell) {
  const ink = cell.isFgDefault() ? THEME.foreground : paletteColour(cell.getFgColor());
  const paper = cell.isBgDefault() ? THEME.background : paletteColour(cell.getBgColor());
  const [colour, background] = cell.isInverse() ? [paper, ink] : [ink, paper];
  const style = `color: ${colour}${cell.isDim() ? '99' : ''}; background: ${background}`;
  const text = [...cell.getChars()].map((character) => `&#${character.codePointAt(0)};`).join('');
  return `<span style="${style}; font-weight: ${cell.isBold() ? 700 : 400}">${text}</span>`;
}

/** The demo and the popup use the first sixteen colours and the greys. */
function paletteColour(index) {
  return index < 232
    ? THEME.colours[index % 8]
    : `#${(8 + 10 * (index - 232)).toString(16).padStart(2, '0').repeat(3)}`;
}

function save(subject, name) {
  return subject.screenshot({ path: join(ROOT, 'docs/images', `${name}.png`), animations: 'disabled' });
}

async function until(isMet) {
  for (const deadline = Date.now() + 60_000; !(await isMet()); await delay(200)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${isMet}.`);
  }
}
