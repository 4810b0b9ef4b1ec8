import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { panePath } from '../support/sandbox.ts';
import { sharedDaemon } from './support.ts';

const { box, recorder, act } = sharedDaemon();
const ENTER = { keys: ['Enter'] };
const consentOf = (pane) => box.get(`${panePath(pane)}/consent`);

test('without consent no route sends a byte, opens a window or grants consent', async () => {
  const { pane, received } = await recorder();
  const panes = await box.tmux('list-panes', '-a', '-F', '#{pane_id}');
  const claims = { force: true, pass: randomUUID(), input: true, probe: true };

  const attempts = [
    ['send', { text: 'hello' }],
    ['send', ENTER],
    ['send', { question: 'q', option: 0 }],
    ['probe', {}],
    ['resume', { agent: 'claude', id: randomUUID() }],
  ];
  for (const [route, body] of attempts) {
    expect(await act(pane, route, body)).toMatchObject({ status: 403, code: 'no_consent' });
    expect(await act(pane, route, { ...body, ...claims })).toMatchObject({ status: 403 });
  }
  const others =
    'consent events earlier scrollback snapshots snapshots/live seen summary prompts conversations transcript';
  for (const route of others.split(' ')) {
    await box.request(`${panePath(pane)}/${route}`);
    await box.post(`${panePath(pane)}/${route}`, { ...claims, ...ENTER });
  }

  expect(await received()).toBe('');
  expect(await consentOf(pane)).toMatchObject({ input: false, probe: false });
  expect(await box.tmux('list-panes', '-a', '-F', '#{pane_id}')).toBe(panes);
});

test('the line that a refusal names gives that consent, and only that one', async () => {
  const { pane } = await recorder();
  const { commands } = await consentOf(pane);
  expect((await act(pane, 'probe')).message).toContain(commands.probe);

  await box.run('sh', ['-c', commands.probe], { env: { TMUX: `${box.socket},0,0` } });

  expect(await consentOf(pane)).toMatchObject({ input: false, probe: true });
  expect(await act(pane, 'send', ENTER)).toMatchObject({ status: 403 });
});

test('the narrowest setting counts, from the moment it is made', async () => {
  const { pane } = await recorder();
  const settings = [
    [['-g'], 'ON', true],
    [['-t', pane], 'off', false],
    [['-w', '-t', pane], 'on', true],
    [['-p', '-t', pane], 'maybe', false],
  ];
  for (const [scope, value, isAllowed] of settings) {
    await box.tmux('set', ...scope, '@panelog-allow-input', value);
    expect((await consentOf(pane)).input).toBe(isAllowed);
  }
  await box.tmux('set', '-gu', '@panelog-allow-input');
});

test('in a window linked to two sessions, off wins', async () => {
  const [{ pane, received }, other] = [await recorder(), await recorder()];
  const session = await box.tmux('display', '-p', '-t', other.pane, '#{session_id}');
  await box.tmux('set', '-t', pane, '@panelog-allow-input', 'on');
  await box.tmux('set', '-t', session, '@panelog-allow-input', 'off');
  await box.tmux('link-window', '-d', '-s', pane, '-t', `${session}:`);

  expect(await act(pane, 'send', ENTER)).toMatchObject({ status: 403 });
  expect(await received()).toBe('');
});

test.each([
  ['copy mode', ['copy-mode'], ['copy-mode', '-q']],
  ['synchronize-panes', ['set', '-w', 'synchronize-panes', 'on'], ['set', '-w', 'synchronize-panes', 'off']],
  ['input turned off', ['select-pane', '-d'], ['select-pane', '-e']],
])('a pane with %s is refused', async (reason, enter, leave) => {
  const { pane, received } = await recorder({ allow: ['input', 'probe'] });
  const apply = ([command, ...args]) => box.tmux(command, '-t', pane, ...args);
  await apply(enter);

  const refusal = { status: 409, message: expect.stringContaining(reason) };
  expect(await act(pane, 'send', { text: 'hello' })).toMatchObject(refusal);
  expect(await act(pane, 'probe')).toMatchObject(refusal);
  await apply(leave);
  expect(await received()).toBe('');
});

test('withdrawing consent stops an action between its keys', async () => {
  const { pane, received } = await recorder({ allow: ['input'] });
  await box.tmux('set-hook', '-g', 'after-send-keys', `set -p -t ${pane} @panelog-allow-input off`);
  const refused = await act(pane, 'send', { keys: ['Tab', 'Enter'] });
  await box.tmux('set-hook', '-gu', 'after-send-keys');

  expect(refused).toMatchObject({ status: 403 });
  expect(await received()).toBe('\t');
  expect(await box.texts(pane, 'notice')).toEqual([expect.stringContaining('Stopped part of the way')]);
});

test('--force stands in for consent, leaves a notice, and leaves no pass behind', async () => {
  const { pane, received } = await recorder();
  const refused = await box.panelog(['send', pane, '--text', 'no', '--json']);
  await box.panelog(['send', pane, '--force', '--text', '-', '--no-enter'], { input: 'one\ntwo' });

  expect([refused.exitCode, JSON.parse(refused.stdout).error.code]).toEqual([1, 'no_consent']);
  expect(await received()).toBe('\x1b[200~one\ntwo\x1b[201~');
  expect(await box.texts(pane, 'notice')).toEqual(['Pasted text without pressing Enter']);
  expect(await box.tmux('show', '-p', '-t', pane)).toBe('');
});

test('a pass is good once, and for its own pane', async () => {
  const [{ pane, received }, other] = [await recorder(), await recorder()];
  const pass = randomUUID();
  await box.tmux('set', '-p', '-t', pane, `@panelog-pass-${pass}`, 'on');

  expect(await act(other.pane, 'send', { ...ENTER, pass })).toMatchObject({ status: 403 });
  expect(await act(pane, 'send', { ...ENTER, pass })).toMatchObject({ status: 200 });
  expect(await act(pane, 'send', { ...ENTER, pass })).toMatchObject({ status: 403 });
  expect(await received()).toBe('\r');
});
