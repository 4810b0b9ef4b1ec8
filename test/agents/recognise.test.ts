import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { programOf } from '../../src/agents/program.ts';
import { findAgent } from '../../src/agents/recognise.ts';
import { AGENTS } from '../../src/agents/registry.ts';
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
  ['claude -p hello', undefined],
  ['claude mcp list', undefined],
  ['codex exec hello', undefined],
  ['codex app-server', undefined],
  ['opencode serve', undefined],
  ['gemini --prompt=hello', undefined],
  ['qwen --version', undefined],
  ['vim claude', undefined],
  ['node server.js codex', undefined],
  ['sh -c claude', undefined],
])('"%s" is %s', (command, name) => {
  expect(AGENTS.find((agent) => agent.recognises(programOf(command.split(' '))))?.name).toBe(name);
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
