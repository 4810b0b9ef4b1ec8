import { spawn } from 'node:child_process';
import { cpSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { AGENT_NAMES, agentNamed } from '../../src/agents/registry.ts';
import { processes } from '../../src/process/system.ts';
import { sandbox } from '../support/sandbox.ts';
import { converse, STORES } from './stores/index.ts';
import { START, writeFile } from './stores/story.ts';

const onLinux = process.platform === 'linux';

/** An agent's pane in /srv/tea. This test's own process stands for the agent's. */
function paneOf(name) {
  const { home } = sandbox();
  const agent = agentNamed(name);
  const running = { agent, pid: process.pid, pids: [process.pid], args: [], startedAt: START, env: { HOME: home } };
  const blank = { cwd: '/srv/tea', title: '', rows: [], prompts: [], taken: new Set() };
  const bind = (evidence = {}) =>
    agent.store.bind({ ...blank, ...evidence, process: { ...running, ...evidence.process } });
  return {
    home,
    bind,
    id: async (evidence) => (await bind(evidence))?.id ?? null,
    say: (prompts, options) => converse(name, home, { beats: prompts.map((prompt) => ({ prompt })), ...options }),
  };
}

async function writeStatus(folder, fields, pid = process.pid) {
  const { startTicks } = await processes.info(pid);
  writeFile(join(folder, 'sessions', `${pid}.json`), { pid, procStart: startTicks, startedAt: Date.now(), ...fields });
}

describe.each(AGENT_NAMES)('%s, with only the screen to go by', (agent) => {
  test('tells two conversations in one directory apart, or binds neither', async () => {
    const pane = paneOf(agent);
    const left = pane.say(['hello', 'Polish the **left** spoon, then dry it']);
    const right = pane.say(['hello', 'Polish the right spoon']);

    expect(await pane.id({ prompts: ['hello', '/model', 'Polish the left spoon, then…'] })).toBe(left.id);
    expect(await pane.id({ prompts: ['Polish the\n  right spoon'] })).toBe(right.id);
    expect(await pane.id()).toBeNull();
    expect(await pane.id({ prompts: ['hello'] })).toBeNull();
    expect(await pane.id({ prompts: ['hello'], current: left.id })).toBe(left.id);
    expect(await pane.id({ prompts: ['Polish the right spoon'], taken: new Set([right.id]) })).toBeNull();
    expect(await pane.id({ prompts: ['goodbye', 'Polish the right spoon'] })).toBeNull();
  });

  test('binds in a directory whose accents the agent spelled the other way', async () => {
    const pane = paneOf(agent);
    const { id } = pane.say(['hello'], { cwd: '/srv/café'.normalize('NFC') });
    expect(await pane.id({ cwd: '/srv/café'.normalize('NFD'), prompts: ['hello'] })).toBe(id);
  });

  test('lets go of a conversation that turns out to be another pane’s', async () => {
    const pane = paneOf(agent);
    const other = pane.say(['hello', 'Count the forks']);
    expect(await pane.id({ current: other.id, prompts: ['hello', 'Polish the spoons'] })).toBeNull();

    const [own, swapped] = ['The spoons have all been polished', 'The forks have all been counted'].map((reply) =>
      converse(agent, pane.home, { beats: [{ prompt: 'Go' }, { reply }] }),
    );
    const shown = { prompts: ['Go'], rows: ['The spoons have all', 'been polished'], current: swapped.id };
    expect(await pane.id({ ...shown, taken: new Set([own.id]) })).toBeNull();
    expect(await pane.id(shown)).toBe(own.id);
  });

  test('holds on while its conversation is a prompt ahead of the screen', async () => {
    const pane = paneOf(agent);
    const twin = pane.say(['hello']);
    const { id: current } = pane.say(['hello', 'Not drawn yet']);
    expect(await pane.id({ current, prompts: ['hello'] })).toBe(current);
    expect(await pane.id({ current, prompts: ['hello'], taken: new Set([twin.id]) })).toBe(current);
  });

  test('waits a moment, in case the same prompt went to two panes', async () => {
    const pane = paneOf(agent);
    const { id, time } = pane.say(['hello']);
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(time + 100);
    expect(await pane.id({ prompts: ['hello'] })).toBeNull();
    vi.setSystemTime(time + 1000);
    expect(await pane.id({ prompts: ['hello'] })).toBe(id);
  });

  test('does not take a conversation that ended before the agent started', async () => {
    const pane = paneOf(agent);
    pane.say(['hello']);
    expect(await pane.id({ prompts: ['hello'], process: { startedAt: Date.now() + 60_000 } })).toBeNull();
  });

  test('holds on while a prompt is unwritten, and follows to a new conversation', async () => {
    const pane = paneOf(agent);
    const { id: current } = pane.say(['one', 'two']);
    expect(await pane.id({ current, prompts: ['one', 'two', 'three'] })).toBe(current);
    expect(await pane.id({ current, prompts: ['three'] })).toBe(current);
    const cleared = pane.say(['three']);
    expect(await pane.id({ current, prompts: ['one', 'two', 'three'] })).toBe(cleared.id);
  });
});

describe.each(['claude', 'qwen'])('%s', (agent) => {
  test('binds by its status file, before and after there is a transcript', async () => {
    const pane = paneOf(agent);
    await writeStatus(join(pane.home, STORES[agent].folder), { sessionId: 'fresh', cwd: '/srv/tea' });
    const binding = await pane.bind({ hook: { id: 'older' } });
    const { path } = pane.say(['hello'], { id: 'fresh' });
    expect(binding).toEqual({ agent, id: 'fresh', path });
  });

  test('ignores a status file that an earlier process left, or whose id is a path', async () => {
    const pane = paneOf(agent);
    const root = join(pane.home, STORES[agent].folder);
    await writeStatus(root, { sessionId: 'stale', procStart: '1', startedAt: 1 });
    expect(await pane.id()).toBeNull();
    await writeStatus(root, { sessionId: '../elsewhere' });
    expect(await pane.id()).toBeNull();
  });
});

test('Claude Code is followed into a worktree and into a background job', async () => {
  const pane = paneOf('claude');
  const { id, root, path } = pane.say(['hello']);
  await writeStatus(root, { sessionId: id, status: 'waiting' });
  expect(await pane.bind()).toEqual({ agent: 'claude', id, path, activity: 'waiting' });

  const moved = join(root, 'projects/-srv-tea-tree', `${id}.jsonl`);
  cpSync(path, moved);
  rmSync(path);
  expect((await pane.bind({ hook: { id, path } })).path).toBe(moved);

  await writeStatus(root, { sessionId: id, parkedJobId: 'job' });
  await writeStatus(root, { sessionId: 'parked', jobId: 'job', status: 'busy' }, process.ppid);
  expect(await pane.bind()).toMatchObject({ id: 'parked', activity: 'running' });
});

test.each(['claude', 'gemini', 'qwen', 'kimi'])('a hook binds %s exactly', async (agent) => {
  const pane = paneOf(agent);
  const [, { id, path }] = [pane.say(['hello']), pane.say(['hello'])];
  expect(await pane.bind({ hook: { id } })).toEqual({ agent, id, path });
});

test.each([
  ['codex', '[ ! ] Action Required | Spoons | tea'],
  ['codex', '⠙ Spoons | tea'],
  ['opencode', 'OC | Spoons'],
  ['kimi', 'Spoons'],
])('%s binds by the title "%s" only while the name is unique', async (agent, title) => {
  const pane = paneOf(agent);
  const shown = { title, rows: [' ● Done.'], process: { startedAt: Date.now() + 60_000 } };
  const first = pane.say(['one'], { title: 'Spoons' });
  pane.say(['one'], { title: 'Forks' });
  pane.say(['one'], { title: 'Spoons', cwd: '/srv/other' });
  expect(await pane.id(shown)).toBe(first.id);

  const second = pane.say(['two'], { title: 'Spoons' });
  expect(await pane.id(shown)).toBeNull();
  expect(await pane.id({ ...shown, taken: new Set([first.id]) })).toBeNull();
  expect(await pane.id({ ...shown, prompts: ['two'] })).toBe(second.id);
});

test('Codex binds by an id in its title, and not by a hook, which may be from another pane', async () => {
  const pane = paneOf('codex');
  const { id } = pane.say(['hello']);
  expect(await pane.id({ title: `${id.slice(0, 29)}...` })).toBe(id);
  expect(await pane.id({ title: 'tea', hook: { id } })).toBeNull();
});

test('Codex is looked for in the directory that -C names', async () => {
  const pane = paneOf('codex');
  const { id } = pane.say(['hello'], { cwd: '/srv/other' });
  expect(await pane.id({ prompts: ['hello'], process: { args: ['-C', '../other'] } })).toBe(id);
});

test.runIf(onLinux)('Codex binds by the rollout that it holds open, unless the shared server holds it', async () => {
  const pane = paneOf('codex');
  const { id, path } = pane.say(['hello']);
  const holder = async (name) => {
    const child = spawn('sh', ['-c', 'echo; read _', name], { stdio: ['pipe', 'pipe', 'ignore', openSync(path)] });
    onTestFinished(() => child.kill());
    await new Promise((resolve) => child.stdout.once('data', resolve));
    return { pids: [child.pid] };
  };
  expect(await pane.id({ process: await holder('codex') })).toBe(id);
  expect(await pane.id({ process: await holder('app-server') })).toBeNull();
});

test('Gemini CLI is bound to a file that another Gemini deleted before its first prompt, which is not listed', async () => {
  const pane = paneOf('gemini');
  const conversation = pane.say([]);
  rmSync(conversation.path);
  conversation.tell({ prompt: 'hello' });
  expect(await pane.bind({ prompts: ['hello'] })).toMatchObject({ path: conversation.path });
  expect(await agentNamed('gemini').store.list(null, { HOME: pane.home })).toEqual([]);
});

test('Kimi Code binds by its last banner, and not by a title that an earlier run left', async () => {
  const pane = paneOf('kimi');
  const { id } = pane.say(['hello']);
  const banner = (session) => [' │  Welcome to Kimi Code!  │', ` │  Session:   ${session}   │`];
  expect(await pane.id({ rows: banner(id) })).toBe(id);
  expect(await pane.id({ title: 'hello', rows: [...banner(id), ...banner('')] })).toBeNull();
  const exited = [...banner(id), ' ● Done.', ` To resume this session: kimi -r ${id}`];
  expect(await pane.id({ title: 'hello', rows: exited })).toBeNull();
});

test.each([
  ['gemini', '--resume'],
  ['opencode', '-s'],
])('%s binds by the id after %s', async (agent, flag) => {
  const pane = paneOf(agent);
  const [{ id }] = [pane.say(['hello']), pane.say(['hello'])];
  expect(await pane.id({ process: { args: [flag, id] } })).toBe(id);
});
