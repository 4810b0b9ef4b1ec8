import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Popup } from '../../src/popup/popup.ts';
import { seededRandom } from '../support/random.ts';
import { sandbox } from '../support/sandbox.ts';

const KEYS = [...'jkgGhlfznyoaespcwHL0/?q1KCSmP日', 'Enter', 'Enter', 'Esc', 'Tab', 'Space', 'C-d', 'C-u', 'BSpace'];
const SIZES = [
  [1, 1],
  [9, 3],
  [30, 8],
  [73, 20],
  [130, 6],
  [186, 44],
];

test('any input at any size gives a full frame of plain text', async () => {
  const box = sandbox();
  const [pane, asking] = [await box.pane(), await box.pane()];
  await box.tmux('rename-window', '-t', pane, '日本語\u202e 😀');
  await box.start();
  await box.type(pane, String.raw`seq 60; printf '\e[31m日本\342\200\256%s\n' {1..30}`);
  await box.type(asking, 'select tea in Assam Sencha; do :; done');
  await expect.poll(() => box.state(asking)).toMatchObject({ activity: 'waiting' });

  const random = seededRandom(6);
  const user = { size: { width: 73, height: 20 }, frame: [] };
  const terminal = {
    size: () => user.size,
    draw: (frame) => Object.assign(user, { frame }),
    listen: (input) => Object.assign(user, { input }),
    close() {},
  };
  const refuse = () => Promise.reject(new Error(`Refused. \x1b[2J${'At length. '.repeat(random.int(0, 40))}`));
  const actions = new Proxy(
    { findDaemon: () => ({ url: box.url, token: box.token }) },
    { get: (own, name) => own[name] ?? refuse },
  );
  const popup = new Popup(terminal, actions, pane);
  onTestFinished(() => popup.client.stop());
  popup.run();
  await expect.poll(() => popup.client.liveness).toBe('live');

  const shown = new Set();
  for (let turn = 0; turn < 800; turn++) {
    const [width, height] = random.pick(SIZES);
    if (random.chance(0.05)) user.size = { width, height };
    const pointer = { column: random.int(0, user.size.width), row: random.int(0, user.size.height) };
    const mouse = { ...pointer, type: random.pick(['click', 'wheel']), direction: random.pick([1, -1]) };
    user.input(random.chance(0.2) ? mouse : { type: 'key', name: random.pick(KEYS) });
    const text = user.frame.flat().reduce((all, part) => all + part.text, '');
    expect(user.frame).toHaveLength(user.size.height);
    expect(text).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    shown.add(text);
    await setImmediate();
  }
  expect(shown.size).toBeGreaterThan(100);
});
