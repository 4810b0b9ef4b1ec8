import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn } from '../support/files.ts';
import { callHook, payload, promptPayload, statePath } from '../support/hook.ts';
import { sandbox } from '../support/sandbox.ts';

const SILENT = { exitCode: 0, stdout: '', stderr: '' };
const inTmux = (box) => ({ TMUX: `${box.socket},4242,0`, TMUX_PANE: '%3' });
const posted = (box) => filesIn(statePath(box, 'inbox')).map((json) => JSON.parse(json));
const logged = (box) => readFileSync(statePath(box, 'hook.log'), 'utf8');

test('the bundle and the command each leave a private, redacted call, with no daemon or tmux', async () => {
  const box = sandbox();
  const input = `\ufeff${promptPayload('use API_TOKEN=hunter2')}\r\n`;
  expect(await callHook(box, inTmux(box), input)).toMatchObject(SILENT);
  expect(await box.panelog(['hook'], { env: inTmux(box), input })).toMatchObject(SILENT);

  const call = { v: 1, server_pid: 4242, pane_id: '%3', prompt: { text: 'use API_TOKEN=[redacted]' } };
  expect(posted(box)).toMatchObject([call, call]);
  expect(filesIn(box.home).join()).not.toContain('hunter2');
  const inbox = statePath(box, 'inbox');
  expect([inbox, join(inbox, readdirSync(inbox)[0])].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
});

test('outside tmux it does nothing', async () => {
  const box = sandbox();
  expect(await callHook(box, {}, promptPayload('go'))).toMatchObject(SILENT);
  expect(await callHook(box, { TMUX: inTmux(box).TMUX }, 'garbage')).toMatchObject(SILENT);
  expect(readdirSync(box.home)).toEqual([]);
});

test.each([
  ['nothing', () => '', 'is not JSON'],
  ['garbage', () => Buffer.from('private words \xff\x00', 'latin1'), 'is not JSON'],
  ['20 MB of garbage', () => 'private words '.repeat(1_500_000), 'is not JSON'],
  ['more than the limit', () => ' '.repeat(33 * 2 ** 20), 'larger than 32 MiB'],
  ['null', () => 'null', 'no hook_event_name'],
  ['an unknown event', () => payload('Teleport'), 'Ignored the event Teleport'],
])('given %s, it succeeds silently and logs why', async (_, input, reason) => {
  const box = sandbox();
  expect(await callHook(box, inTmux(box), input())).toMatchObject(SILENT);
  expect(logged(box)).toContain(reason);
  expect(logged(box)).not.toContain('private');
  expect(posted(box)).toEqual([]);
});

test('a 20 MB prompt is cut rather than lost', async () => {
  const box = sandbox();
  expect(await callHook(box, inTmux(box), promptPayload('word '.repeat(4_000_000)))).toMatchObject(SILENT);
  expect(posted(box)[0].prompt.text).toMatch(/^(word ){13000}.*…\[truncated\]$/);
});

test('a malformed pane id is refused, and not logged', async () => {
  const box = sandbox();
  await callHook(box, { ...inTmux(box), TMUX_PANE: '../elsewhere' }, payload('Stop'));
  expect(posted(box)).toEqual([]);
  expect(logged(box)).toMatch(/^\S+ \$TMUX or \$TMUX_PANE is malformed.\n$/);
});

test('it stays silent when it cannot write', async () => {
  const box = sandbox();
  mkdirSync(join(box.home, '.local'));
  writeFileSync(join(box.home, '.local/state'), 'not a folder');
  expect(await callHook(box, inTmux(box), payload('Stop'))).toMatchObject(SILENT);
});

test.each([{ CLAUDE_CODE_SESSION_ATTENDED: '0' }, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }])(
  'a Claude Code run with %j is not the pane’s',
  async (env) => {
    const box = sandbox();
    await callHook(box, { ...inTmux(box), ...env }, promptPayload('nested'));
    expect(readdirSync(box.home)).toEqual([]);
  },
);
