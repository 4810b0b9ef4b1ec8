import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { PATIENCE_MS } from './patience.ts';
import { Sandbox } from './sandbox.ts';

const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
export const DESK = { viewport: { width: 1440, height: 900 }, isMobile: false, hasTouch: false };
/** Pages that Chromium loads ahead for each profile, which cost three times what the test's own page does. */
const PRELOADED = [
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
];
/** The flag replaces Playwright's own, so it also names what reaches for the network or upsets automation. */
const UNWANTED_FEATURES = [
  ...PRELOADED,
  ...['AimEnabled', 'LensOverlay', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints'],
  ...['PreconnectToSearch', 'HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable'],
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'PaintHolding'],
];

export function findProgram(...names) {
  const folders = [...process.env.PATH.split(delimiter), '/usr/sbin'];
  const path = names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  if (!path) throw new Error(`${names[0]} is not installed. "npm test" installs it, or says how to.`);
  return path;
}

/** One tmux server, daemon and Chromium for all the tests of a file. `prepare` runs before the daemon starts. */
export function useBrowser({ options = {}, prepare = async () => {} } = {}) {
  const box = new Sandbox();
  let browser = null;

  beforeAll(async () => {
    const executablePath = findProgram(process.env.CHROMIUM ?? 'chromium', 'chromium-browser', 'google-chrome');
    const args = [`--disable-features=${UNWANTED_FEATURES.join()}`];
    const startDaemon = async () => {
      await prepare(box);
      await box.pane('cat', { options });
      await box.start();
    };
    [browser] = await Promise.all([chromium.launch({ executablePath, args }), startDaemon()]);
  });
  afterAll(() => Promise.all([browser?.close(), box.close()]));

  /** A new browser profile. The test fails if a page of it throws or breaks the content security policy. */
  async function profile(settings = {}) {
    const context = await browser.newContext({ ...PHONE, serviceWorkers: 'block', ...settings });
    const faults = [];
    context.setDefaultTimeout(PATIENCE_MS);
    context.on('weberror', (error) => faults.push(error.error().stack));
    context.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return context;
  }

  /** Follows the pairing link in a new profile, and then goes to a route. */
  async function open(route = '', { url = box.url, ...settings } = {}) {
    const page = await (await profile(settings)).newPage();
    await page.goto(`${url}#token=${box.token}`);
    await showsLiveness(page, 'Live');
    if (route) await page.goto(`${url}#/${route}`);
    return page;
  }

  /** A new shell that the daemon has seen, and the route to it. */
  async function shell(paneOptions = {}) {
    const pane = await box.pane();
    for (const [name, value] of Object.entries(paneOptions)) await box.tmux('set', '-p', '-t', pane, name, value);
    await box.whenRead(pane);
    return { pane, route: routeOf(pane) };
  }

  return { box, profile, open, shell };
}

export function routeOf(pane) {
  return `pane/${pane.slice(1)}`;
}

export async function showsLiveness(page, label) {
  await page.locator('panelog-liveness:visible').getByText(label, { exact: true }).waitFor();
}

/** The texts of the feed's rows of one kind, as far as they are drawn. */
export function rowTexts(page, kind = 'command') {
  return page.locator(`panelog-feed .row.${kind} .text`).allTextContents();
}

export async function showsRows(page, texts, kind = 'command') {
  await expect.poll(() => rowTexts(page, kind)).toEqual(texts);
}

/** A headless browser has no hidden tabs, so this tells the page what a real one would. */
export function setHidden(page, isHidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, isHidden);
}
