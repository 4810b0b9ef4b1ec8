import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentNamed } from '../../src/agents/registry.ts';
import { hookCommand } from '../../src/hooks/registration.ts';
import { filesIn } from '../support/files.ts';
import { HOOK, payload, statePath } from '../support/hook.ts';
import { sandbox } from '../support/sandbox.ts';

const LAUNCHER = '.local/state/panelog/bin/panelog hook';
const jsonCommand = (settings) => JSON.parse(settings).hooks.SessionStart[0].hooks[0].command;
const tomlCommand = (settings) => JSON.parse(/^\[\[hooks]]\nevent = "SessionStart"\ncommand = (.*)$/.exec(settings)[1]);

test.each([
  ['claude', jsonCommand],
  ['gemini', jsonCommand],
  ['qwen', jsonCommand],
  ['kimi', tomlCommand],
])('the command for %s runs from a path with spaces and quotes', async (agent, commandIn) => {
  const box = sandbox();
  const bundle = join(box.folder, `it's a "hook" $HOME \\ 店.cjs`);
  copyFileSync(HOOK, bundle);
  const command = commandIn(agentNamed(agent).hook.settings(hookCommand(agent, [process.execPath, bundle]), '*'));

  await box.run('sh', ['-c', command], { env: { TMUX: `${box.socket},1,0`, TMUX_PANE: '%0' }, input: payload('Stop') });
  expect(JSON.parse(filesIn(statePath(box, 'inbox'))[0])).toMatchObject({ agent, pid: process.pid });
});

test('Claude Code waits only for the hooks whose order matters', async () => {
  const { hooks } = JSON.parse((await sandbox().panelog(['hook', 'settings'])).stdout);
  expect(Object.keys(hooks).filter((event) => !hooks[event][0].hooks[0].async)).toEqual(['SessionStart', 'SessionEnd']);
  expect(hooks.PreToolUse[0].matcher).toContain('AskUserQuestion');
  expect(hooks.Stop[0].hooks[0].command).toContain(LAUNCHER);
});

test('verbose mode registers for every tool', async () => {
  const { stdout } = await sandbox({ env: { PANELOG_HOOK_MODE: 'verbose' } }).panelog(['hook', 'settings']);
  expect(JSON.parse(stdout).hooks.PreToolUse[0].matcher).toBe('*');
});

test('an agent without a hook is wrong usage', async () => {
  const { exitCode, stderr } = await sandbox().panelog(['hook', 'settings', 'codex']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('claude, gemini, kimi, qwen')]);
});

describe('panelog claude', () => {
  /** A `claude` that prints its arguments, one to a line, and fails. */
  function withStandIn() {
    const box = sandbox();
    const bin = join(box.folder, 'bin');
    mkdirSync(bin);
    writeFileSync(join(bin, 'claude'), '#!/bin/sh\nprintf "%s\\n" "$@"\nexit 7\n', { mode: 0o755 });
    box.env.PATH = [bin, box.env.PATH].join(delimiter);
    return box;
  }

  test('adds the settings, and passes on arguments and exit status', async () => {
    const box = withStandIn();
    const { stdout, exitCode } = await box.panelog(['claude', '-c', '-S', 'two words']);
    const [flag, settings, ...rest] = stdout.split('\n');
    expect([exitCode, flag, rest]).toEqual([7, '--settings', ['-c', '-S', 'two words']]);
    expect(jsonCommand(settings)).toContain(LAUNCHER);
    expect(readdirSync(box.home)).toEqual(['.local']);
  });

  test.each([[['--settings', 'mine.json']], [['--settings={}']]])('leaves %j alone and adds a plugin', async (args) => {
    const [plugin, ...rest] = (await withStandIn().panelog(['claude', ...args])).stdout.split('\n');
    expect(rest).toEqual(args);
    const hooks = readFileSync(join(plugin.replace('--plugin-dir=', ''), 'hooks/hooks.json'), 'utf8');
    expect(jsonCommand(hooks)).toContain(LAUNCHER);
  });

  test('says when Claude Code is missing', async () => {
    const box = sandbox();
    const { exitCode, stderr } = await box.panelog(['claude'], { env: { PATH: box.folder } });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('no "claude" on PATH')]);
  });
});
