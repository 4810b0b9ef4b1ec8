import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isProgramOf, mayBeCommand, programOf } from '../../src/agents/program.ts';
import { findAgent } from '../../src/agents/recognise.ts';
import { AGENTS, agentNamed } from '../../src/agents/registry.ts';
import { psTable } from '../../src/process/ps.ts';
import { processes } from '../../src/process/system.ts';
import { sandbox } from '../support/sandbox.ts';
import { writeFile } from './stores/story.ts';

test.each([
  ['claude --continue', 'claude'],
  ['/lib/claude-code/bin/claude.exe', 'claude'],
  ['/home/dev/.local/share/claude/versions/2.1.0', 'claude'],
  ['node /lib/@anthropic-ai/claude-code/cli.js', 'claude'],
  ['node /usr/bin/codex resume 1', 'codex'],
  ['codex -p work', 'codex'],
  ['/lib/opencode-ai/bin/.opencode', 'opencode'],
  ['node --max-old-space-size=4096 /usr/bin/gemini -y', 'gemini'],
  ['node --expose-gc /lib/qwen-code/cli.js', 'qwen'],
  ['kimi-code', 'kimi'],
  ['/nix/store/a1-codex/bin/.codex-wrapped', 'codex'],
  ['./codex-x86_64-unknown-linux-musl', 'codex'],
  ['vim claude', undefined],
  ['node server.js codex', undefined],
  ['sh -c claude', undefined],
])('"%s" is %s', (command, name) => {
  expect(AGENTS.find((agent) => isProgramOf(agent, programOf(command.split(' '))))?.name).toBe(name);
});

test.each([
  ['codex update', true],
  ['codex -c model=a doctor', true],
  ['opencode some-new-subcommand', true],
  ['claude --model opus -p hello', true],
  ['gemini --prompt=hello', true],
  ['claude', false],
  ['claude --model opus', false],
  ['codex resume 01a2', false],
])('"%s" may be an ordinary command: %s', (command, expected) => {
  const [name, ...args] = command.split(' ');
  expect(mayBeCommand(agentNamed(name), args)).toBe(expected);
});

/** A process table from `[parent, group, foreground, command line, variables]` by pid. The pane's shell is 1. */
function tableOf(rows) {
  return {
    info: async (pid) => rows[pid] && { pid, group: rows[pid][1], foreground: rows[pid][2], startedAt: 0 },
    children: async (parent) =>
      Object.keys(rows)
        .map(Number)
        .filter((pid) => rows[pid][0] === parent),
    argv: async (pid) => rows[pid][3].split(' '),
    environment: async (pid) => rows[pid][4] ?? [],
  };
}

test.each([
  ['under a wrapper with a terminal of its own', { 3: [2, 3, 3, 'claude'] }, 3],
  ['from a shell under that wrapper', { 3: [2, 3, 4, 'bash'], 4: [3, 4, 4, 'claude'] }, 4],
  ['in a sandbox that gave it a new session', { 3: [2, 3, -1, 'bwrap'], 4: [3, 3, -1, 'claude'] }, 4],
  ['beside a helper that has no terminal', { 3: [2, 3, -1, 'claude mcp serve'], 4: [2, 4, 4, 'claude'] }, 4],
  ['beside another agent’s server', { 3: [2, 2, 2, 'codex app-server'], 4: [2, 2, 2, 'claude'] }, 4],
  ['at the end of a pipeline', { 3: [1, 2, 2, 'claude'] }, 3],
  ['suspended under a wrapper', { 3: [2, 3, 3, 'bash'], 4: [3, 4, 3, 'claude'] }, undefined],
  ['as a background job', { 3: [2, 3, 2, 'claude'] }, undefined],
  ['in each of two terminals of an editor', { 3: [2, 3, 3, 'claude'], 4: [2, 4, 4, 'claude'] }, undefined],
])('Claude Code %s is found or passed over', async (_, rows, pid) => {
  const table = tableOf({ 1: [0, 1, 2, 'bash'], 2: [1, 2, 2, 'wrapper'], ...rows });
  expect((await findAgent(1, table, 'claude'))?.pid).toBe(pid);
});

test('an agent whose variables `ps` hides is taken to have those of its shell', async () => {
  const shell = [0, 1, 2, 'zsh', ['HOME=/Users/dev', 'KIMI_CODE_HOME=/Users/dev/kimi']];
  const envOf = async (own) => (await findAgent(1, tableOf({ 1: shell, 2: [1, 2, 2, 'kimi-code', own] }))).env;
  expect(await envOf(['kimi-code'])).toEqual({ HOME: '/Users/dev', KIMI_CODE_HOME: '/Users/dev/kimi' });
  expect(await envOf(['HOME=/Users/dev'])).toEqual({ HOME: '/Users/dev' });
});

test.each([
  ["this system's table", processes],
  ['ps', psTable],
])('%s finds the agent in the foreground, with its own variables only', async (_, table) => {
  const box = sandbox();
  writeFile(join(box.home, 'claude'), '#!/bin/sh\necho started\nsleep 600\n');
  chmodSync(join(box.home, 'claude'), 0o755);
  const pane = await box.pane();
  const find = findAgent.bind(null, Number(await box.tmux('display', '-p', '-t', pane, '#{pane_pid}')), table);
  expect(await find()).toBeNull();

  const before = Date.now();
  await box.type(pane, "CLAUDE_CONFIG_DIR='/my config' API_KEY=secret sh -c './claude --continue; true'");
  await expect.poll(async () => (await find())?.pids.length).toBe(2);
  const found = await find();
  expect(found).toMatchObject({ agent: { name: 'claude' }, args: ['--continue'] });
  expect(found.env).toEqual({ HOME: box.home, CLAUDE_CONFIG_DIR: '/my config' });
  expect(found.startedAt).toBeGreaterThan(before - 5000);
  expect(found.startedAt).toBeLessThan(Date.now() + 5000);

  await box.tmux('send-keys', '-t', pane, 'C-z');
  await expect.poll(find).toBeNull();
  await box.type(pane, 'fg');
  await expect.poll(async () => (await find())?.pid).toBe(found.pid);
});
