import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'vitest';
import { findProgram } from '../support/browser.ts';
import { daemonsOf } from '../support/processes.ts';
import { BASH, ROOT, sandbox, until } from '../support/sandbox.ts';
import { AttachedClient } from '../support/terminal.ts';

const PLUGIN = join(ROOT, 'plugin.tmux');
const SCRIPT_PROGRAMS = ['sh', 'bash', 'env', 'sed', 'tr', 'find', 'dirname', 'sleep', 'tail'];

async function attached({ onTestFinished }, { options = {}, prepare = (_box) => {} } = {}) {
  const box = sandbox({ onFinished: onTestFinished });
  await prepare(box);
  const pane = await box.pane(BASH, { options, width: 160 });
  const client = await AttachedClient.attach(box, pane, { width: 160 });
  onTestFinished(() => client.close());
  const load = (plugin = PLUGIN) => box.tmux('run-shell', `'${plugin.replaceAll("'", "'\\''").replaceAll('#', '##')}'`);
  const running = () =>
    until(
      async () =>
        (await box.panelog(['status'])).stdout.startsWith('Running') || Promise.reject(new Error('not running')),
    );
  return { box, pane, client, load, running };
}

async function bindingOf(box, key) {
  return (await box.tmux('list-keys', '-T', 'prefix')).split('\n').find((line) => line.includes(` prefix ${key} `));
}

/** A folder for PATH that has only these programs. */
function pathWith(box, programs) {
  const bin = join(box.folder, 'bin');
  mkdirSync(bin);
  for (const name of programs) symlinkSync(findProgram(name), join(bin, name));
  return bin;
}

function placeNode(path, script = `exec '${process.execPath}' "$@"`) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n[ "$1" = --version ] || : >"$0.ran"\n${script}\n`, { mode: 0o755 });
}

describe.concurrent('the plugin', () => {
  test('loaded many times at once starts one daemon, and binds both keys', async (context) => {
    const { box, load, running } = await attached(context);
    await Promise.all(Array.from({ length: 6 }, () => load()));
    await running();
    const { stdout } = await box.panelog(['start']);
    await context.expect.poll(() => daemonsOf(box.socket).length).toBe(1);
    await load();
    context.expect((await box.panelog(['start'])).stdout).toBe(stdout);

    const { findings } = JSON.parse((await box.panelog(['doctor', '--json'])).stdout);
    // The shell's lack of shell-init is only told once it has rested at its prompt.
    const notOk = findings.filter(({ check, status }) => status !== 'ok' && check !== 'shell-init');
    context.expect(notOk).toMatchObject([{ check: 'history-limit', fix: context.expect.stringContaining('set -g') }]);
    context
      .expect(findings.filter(({ check }) => check.endsWith('key')).map(({ detail }) => detail))
      .toEqual(['prefix + H', 'prefix + O']);
  });

  test('does not hold tmux up while the daemon starts', async (context) => {
    const { box, load, running } = await attached(context);
    const [node, gate] = ['node', 'gate'].map((name) => join(box.folder, name));
    const wait = `while [ "$1" != --version ] && [ -e '${gate}' ]; do sleep 0.1; done`;
    writeFileSync(gate, '');
    placeNode(node, `${wait}\nexec '${process.execPath}' "$@"`);
    await box.tmux('set', '-g', '@panelog-node', node);
    await load();
    context.expect(daemonsOf(box.socket)).toEqual([]);
    rmSync(gate);
    await running();
  });

  test('loads from tmux.conf, before there is a session', async ({ expect, onTestFinished }) => {
    const box = sandbox({ onFinished: onTestFinished });
    writeFileSync(join(box.home, 'tmux.conf'), `set -g @panelog-port 0\nrun-shell '${PLUGIN}'\n`);
    await box.run('tmux', ['-f', join(box.home, 'tmux.conf'), '-S', box.socket, 'new-session', '-d', BASH]);
    await expect.poll(async () => (await box.panelog(['status'])).stdout).toContain('Running');
    expect(await bindingOf(box, 'H')).toContain('scripts/popup');
  });

  test("leaves another plugin's key alone, and says which option to set", async (context) => {
    const { box, client, load } = await attached(context);
    await box.tmux('bind-key', '-r', 'H', 'resize-pane', '-L');
    await load();
    await client.shows('prefix+H is taken: set @panelog-key');
    context.expect(await bindingOf(box, 'H')).toContain('resize-pane');
    context
      .expect((await box.panelog(['doctor'])).stdout)
      .toMatch(/! history key +prefix \+ H belongs to something else/);

    await box.tmux('set', '-g', '@panelog-key', 'H');
    await load();
    context.expect(await bindingOf(box, 'H')).toContain('scripts/popup');
  });

  test('works from a folder with an awkward name, and its key restarts a dead daemon', async (context) => {
    const { box, pane, client, load, running } = await attached(context);
    const copy = join(box.home, `it's my "#{plugin}" $HOME`);
    for (const name of ['plugin.tmux', 'package.json', 'scripts', 'dist'])
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    await box.type(pane, 'echo from before');
    await load(join(copy, 'plugin.tmux'));
    await running();
    process.kill(daemonsOf(box.socket)[0].pid, 'SIGKILL');

    await client.press('C-b', 'H');
    await client.shows(/│.*echo from before/);
    context.expect(daemonsOf(box.socket)).toHaveLength(1);
  });

  test.for([
    ['nvm', '.nvm/versions/node/v22.1.0/bin/node'],
    ['mise', '.local/share/mise/installs/node/22/bin/node'],
    ['asdf', '.asdf/installs/nodejs/22.1.0/bin/node'],
    ['fnm', '.fnm/node-versions/v22.1.0/installation/bin/node'],
    ['fnm on macOS', 'Library/Application Support/fnm/node-versions/v22.1.0/installation/bin/node'],
    ['Homebrew', 'brew/bin/node'],
  ])('finds a Node from %s that is not on PATH', async ([, path], context) => {
    const prepare = (box) => {
      box.env.PATH = pathWith(box, ['tmux', ...SCRIPT_PROGRAMS]);
      box.env.HOMEBREW_PREFIX = join(box.home, 'brew');
      placeNode(join(box.home, '.nvm/versions/node/v18.0.0/bin/node'), 'echo v18.0.0');
      placeNode(join(box.home, path));
    };
    const { box, load, running } = await attached(context, { prepare });
    await load();
    await running();
    context.expect(existsSync(join(box.home, `${path}.ran`))).toBe(true);
  });

  test("loads, and its key works, when the server's PATH has no tmux", async (context) => {
    const { box, pane, client, load, running } = await attached(context);
    const bin = pathWith(box, SCRIPT_PROGRAMS);
    placeNode(join(bin, 'node'));
    await box.tmux('set-environment', '-g', 'PATH', bin, ';', 'set-environment', '-t', pane, 'PATH', bin);
    await box.type(pane, 'echo from before');
    await load();
    await running();
    process.kill(daemonsOf(box.socket)[0].pid, 'SIGKILL');

    await client.press('C-b', 'H');
    await client.shows(/│.*echo from before/);
  });

  test('takes @panelog-node over PATH, and says so when it is wrong', async (context) => {
    const { box, client, load, running } = await attached(context, { options: { '@panelog-node': '~/my node/node' } });
    await load();
    await client.shows('@panelog-node must be Node 20.19 or later');
    placeNode(join(box.home, 'my node/node'));
    await load();
    await running();
    context.expect(existsSync(join(box.home, 'my node/node.ran'))).toBe(true);
  });
});
