import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { waitForPane } from '../../src/client/wait.ts';
import { BASH, CLI, Sandbox } from '../support/sandbox.ts';
import { accessTo, shellPane } from '../support/scripted-shells.ts';

const box = new Sandbox();
let daemon = null;
let gates = 0;

beforeAll(async () => {
  await box.pane();
  await box.start();
  daemon = accessTo(box);
});
afterAll(() => box.close());

const wait = (paneId, request = {}) => waitForPane(daemon, { paneId, ...request });
const having = (text) => ({ isSought: (output) => output.includes(text) });

/** A command that runs until `open` is called. */
function gate() {
  const name = `gate${gates++}`;
  return { command: `until [ -e ${name} ]; do sleep 0.05; done`, open: () => writeFileSync(join(box.home, name), '') };
}

/** Resolves, with the wait's own promise as `result`, once that follows the stream. */
async function waiting(paneId, request = {}) {
  let views = 0;
  const result = wait(paneId, { ...request, onView: () => views++ });
  await expect.poll(() => views).toBeGreaterThan(1);
  return { result };
}

describe('straight after the keys', () => {
  test('it gives the command just sent, however quick', async () => {
    const pane = await box.pane();
    for (const text of ['true', 'true', 'echo b', 'cd /']) {
      const before = (await wait(pane)).event?.id;
      await box.type(pane, text);
      const { reason, event } = await wait(pane);
      expect([reason, event.text, event.id === before]).toEqual(['done', text, false]);
    }
  });

  test('a shell that is slow to read them is waited for', async () => {
    const pane = await box.pane();
    await box.type(pane, `bind -x '"\\C-t": for ((i = 0; i < 20000; i++)); do :; done'`);
    await wait(pane);
    await box.type(pane, '\x14echo late');
    expect((await wait(pane)).event.text).toBe('echo late');
  });

  test('a command typed ahead is the one that counts, unless a seq says otherwise', async () => {
    const pane = await box.pane();
    const { command, open } = gate();
    await box.type(pane, command);
    await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'running' });
    await box.type(pane, 'echo ahead');
    const last = await waiting(pane);
    const first = await waiting(pane, { after: 0, isExact: true });
    open();
    expect([(await first.result).event.text, (await last.result).event.text]).toEqual([command, 'echo ahead']);
  });

  test('a question ends the wait, and its answer does not bring it back', async () => {
    const pane = await box.pane();
    await box.type(pane, "read -p 'Go on? [y/N] ' answer; sleep 0.2");
    expect(await wait(pane)).toMatchObject({ reason: 'question', event: { text: expect.stringContaining('Go on?') } });
    await box.type(pane, 'y');
    expect(await wait(pane)).toMatchObject({ reason: 'done', event: { kind: 'command' } });
  });
});

describe('text', () => {
  test('is found in earlier and later output, but not in the echo or the command before', async () => {
    const pane = await box.pane();
    await box.type(pane, 'echo ready');
    await wait(pane);
    const { command, open } = gate();
    await box.type(pane, `echo early; ${command}; printf ready; sleep 600`);
    expect(await wait(pane, having('early'))).toMatchObject({ reason: 'text', event: { meta: { running: true } } });
    expect(await wait(pane, { ...having('ready'), timeoutMs: 0 })).toMatchObject({ reason: 'timeout' });
    const { result } = await waiting(pane, having('ready'));
    open();
    expect((await result).reason).toBe('text');
  });

  test('is found in the middle of a long burst, and on a screen that is drawn in place', async () => {
    const pane = await box.pane();
    const { command, open } = gate();
    await box.type(pane, `sleep 1.1; echo long; ${command}; seq 1000 1500; sleep 600`);
    await wait(pane, having('long'));
    const { result } = await waiting(pane, having('1250'));
    open();
    expect((await result).reason).toBe('text');

    const painter = await box.pane(String.raw`printf '\033[?1049hall green'; sleep 600`);
    expect((await wait(painter, having('all green'))).reason).toBe('text');
  });
});

test('a pane that closes or is hidden ends the wait, and so does a signal', async () => {
  const [closing, hidden] = [await box.pane('sleep 600'), await box.pane('sleep 600')];
  const cancel = new AbortController();
  const waits = [await waiting(closing), await waiting(hidden), await waiting(hidden, { signal: cancel.signal })];
  cancel.abort(new Error('Enough.'));
  await expect(waits[2].result).rejects.toThrow('Enough.');
  await box.tmux('kill-pane', '-t', closing, ';', 'set', '-p', '-t', hidden, '@panelog-watch', 'off');
  expect([(await waits[0].result).reason, (await waits[1].result).reason]).toEqual(['closed', 'closed']);
});

test('it marks nothing read and holds back no notification', async () => {
  const told = join(box.home, 'told');
  await box.tmux('set', '-g', '@panelog-notify-command', `cat >> ${told}`);
  onTestFinished(() => box.tmux('set', '-gu', '@panelog-notify-command'));
  await daemon.api.refresh();
  const pane = await box.pane();
  const cancel = new AbortController();
  await box.type(pane, "read -p 'Deploy? [y/N] '");
  await wait(pane);
  // This one stays on the stream while the question is open.
  const staying = await waiting(pane, {
    after: (await box.state(pane)).events_seq,
    isExact: true,
    signal: cancel.signal,
  });
  await expect.poll(() => existsSync(told) && readFileSync(told, 'utf8')).toContain('Deploy?');
  expect((await box.state(pane)).seen_seq).toBe(0);
  cancel.abort();
  await expect(staying.result).rejects.toThrow();
});

describe('the command line', () => {
  test('wait gives exit codes, and says when there is none', async () => {
    const [reporting, plain] = [await shellPane(box), await box.pane()];
    await box.type(reporting, '(exit 7)');
    await box.type(plain, 'false');
    const json = await box.panelog(['wait', reporting, '--exit-status', '--json']);
    expect([json.exitCode, JSON.parse(json.stdout)]).toMatchObject([
      7,
      { reason: 'done', event: { text: '(exit 7)' } },
    ]);
    expect(await box.panelog(['wait', plain, '--exit-status'])).toMatchObject({
      exitCode: 125,
      stdout: '',
      stderr: expect.stringMatching(/exit status is unknown.*shell-init/),
    });
    await box.type(plain, 'sleep 600');
    const late = await box.panelog(['wait', plain, '--timeout', '0.1', '--json']);
    expect([late.exitCode, JSON.parse(late.stdout).reason]).toEqual([1, 'timeout']);
  });

  test('send --wait gives the command that it sent, in one document', async () => {
    const pane = await shellPane(box);
    const sent = await box.panelog([
      'send',
      pane,
      '--force',
      '--text',
      '(exit 4)',
      '--wait',
      '--exit-status',
      '--json',
    ]);
    expect([sent.exitCode, JSON.parse(sent.stdout)]).toMatchObject([
      4,
      { taken: true, reason: 'done', event: { text: '(exit 4)' } },
    ]);
  });

  test('show --pane gives the command that was waited for, even one that is not archived', async () => {
    const pane = await box.pane();
    await box.type(pane, 'echo archived');
    await wait(pane);
    await box.tmux('set', '-p', '-t', pane, '@panelog-archive', 'off');
    await daemon.api.refresh();
    await box.type(pane, 'echo live');
    await wait(pane);
    expect((await box.panelog(['show', '--pane', pane])).stdout).toBe('live');
  });

  test('log finds a window by name in any session, and selects events with their output', async () => {
    const pane = await box.pane();
    await box.tmux('rename-window', '-t', pane, 'dev');
    await box.pane();
    for (const line of ['echo one', 'echo two; echo Error: three']) {
      await box.type(pane, line);
      await wait(pane);
    }
    const { stdout } = await box.panelog(['log', 'dev', '-n', '1', '--output']);
    expect(stdout).toMatch(/^\S+ +command +echo two; echo Error: three.*\n {4}two\n {4}Error: three$/);
    const since = new Date((await box.events(pane, 'command'))[1].ts).toISOString();
    const { events } = JSON.parse((await box.panelog(['log', 'dev', '--since', since, '-o', '--json'])).stdout);
    expect(events.filter(({ kind }) => kind === 'command').map(({ body }) => body)).toEqual(['two\nError: three']);

    await box.tmux('rename-window', '-t', await box.pane(BASH), 'dev');
    expect((await box.panelog(['log', 'dev'])).stderr).toContain('Several windows are named "dev"');
  });

  test('a closed pipe ends a command quietly', async () => {
    const pane = await box.pane('while echo tick; do sleep 0.2; done');
    const script = `set -o pipefail; "$0" "$1" -S "$2" log ${pane} --follow | head -1`;
    expect(await box.run('bash', ['-c', script, process.execPath, CLI, box.socket])).toMatchObject({ stderr: '' });
    await box.tmux('kill-pane', '-t', pane);
  });

  test('a socket that is refused is not called a missing server', async () => {
    const bin = join(box.folder, 'refusing');
    mkdirSync(bin);
    const refusal = 'echo "error connecting to $3 (Operation not permitted)" >&2; exit 1';
    writeFileSync(join(bin, 'tmux'), `#!/bin/sh\n${refusal}\n`, { mode: 0o755 });
    const env = { PATH: `${bin}:${box.env.PATH}`, PANELOG_STATE_DIR: join(bin, 'state') };
    expect((await box.panelog(['log', '%0'], { env })).stderr).toMatch(/not allowed to connect.*sandbox.*panelog mcp/s);
  });
});
