import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { converse } from '../agents/stores/index.ts';
import { appendLines } from '../agents/stores/story.ts';
import { linesOf } from '../agents/support.ts';
import { linesFor, turns } from '../pane/agent/fixture.ts';
import { LOOKS } from '../screen/agent/looks.ts';
import { filesIn } from '../support/files.ts';
import { wholeHistory } from '../support/history.ts';
import { painter } from '../support/painter.ts';
import { panePath, Sandbox } from '../support/sandbox.ts';

const [PROMPT] = turns(1);
const box = new Sandbox();

beforeAll(async () => {
  await box.pane('sleep 600', { options: { '@panelog-max-events': 50 } });
  // Like Claude Code, it names its conversation in a status file. The tests draw for it.
  const status = 'printf \'{"sessionId":"%s"}\' "$1" > ~/.claude/sessions/$$.json';
  writeFileSync(join(box.home, 'claude'), `#!/bin/sh\n${status}\necho started\nread -r _\n`, { mode: 0o700 });
  mkdirSync(join(box.home, '.claude/sessions'), { recursive: true });
  await box.start();
});

afterAll(() => box.close());

async function startClaude(beats, { before = [], wrap = (command) => command } = {}) {
  const conversation = converse('claude', box.home, { cwd: box.home, beats, time: Date.now() - 3_600_000 });
  const pane = await box.pane();
  for (const command of [...before, wrap(`./claude ${conversation.id}`)]) await box.type(pane, command);
  await box.shows(pane, 'started');
  const paint = await painter(box, pane, 'claude');
  paint([]);
  await reaches(pane, { tool: 'claude', conversation: conversation.id });
  return { conversation, pane, paint };
}

function reaches(pane, state) {
  return expect.poll(() => box.state(pane)).toMatchObject(state);
}

test.each(AGENT_NAMES)(
  '%s, with no process or transcript in sight, is read from its screen until it exits',
  async (agent) => {
    const pane = await box.pane('sleep 600');
    const paint = await painter(box, pane, agent);
    const isInline = !LOOKS[agent].alternate;
    paint([]);
    await reaches(pane, { tool: agent, activity: 'idle' });
    paint([PROMPT], { state: 'running' });
    await reaches(pane, { activity: 'running' });
    paint([PROMPT], { state: 'asking', tick: 1 });
    await reaches(pane, { activity: 'waiting', question: { options: LOOKS[agent].options } });

    // An inline agent's turns may scroll past between two looks.
    const beats = turns(isInline ? 20 : 1);
    paint(beats);
    const messages = async () => (await box.events(pane)).filter(({ kind }) => kind === 'prompt' || kind === 'reply');
    await expect.poll(async () => linesOf(await messages())).toEqual(linesFor(beats));
    expect(await box.texts(pane, 'question')).toHaveLength(1);

    const tty = await box.tmux('display', '-p', '-t', pane, '#{pane_tty}');
    appendFileSync(tty, `${isInline ? '\x1b[99B' : '\x1b[?1049l'}\n${LOOKS[agent].exitText.join('\n')}\nme@far:~$ `);
    await expect.poll(async () => (await box.state(pane)).tool).not.toBe(agent);
  },
);

test('load earlier goes back to the first prompt, and on into the scrollback above the agent', async () => {
  const { pane } = await startClaude(turns(40), { before: ['echo kettle on'] });
  const history = (await wholeHistory(box, pane, { limit: 25 })).events.filter(({ kind }) => kind !== 'output');
  expect(linesOf(history)).toEqual([
    'command: echo kettle on',
    expect.stringMatching(/^command: .\/claude/),
    ...linesFor(turns(40)),
  ]);
});

test('an agent under a wrapper with a terminal of its own is bound', async () => {
  const isApple = execaSync('uname').stdout === 'Darwin';
  const wrap = (command) => (isApple ? `script -q /dev/null ${command}` : `script -qc '${command}' /dev/null`);
  const { pane } = await startClaude([PROMPT], { wrap });
  await expect.poll(() => box.events(pane, 'prompt')).toMatchObject([{ text: PROMPT.prompt, source: 'transcript' }]);
});

test.each(['codex frobnicate', 'codex'])('"%s", which draws no interface, keeps its output and error', async (line) => {
  const hold = 'until rm answered 2>/dev/null; do sleep 0.05; done';
  const script = `#!/bin/sh\necho Looking for updates\n${hold}\necho "Error: no network"\nexit 1\n`;
  writeFileSync(join(box.home, 'codex'), script, { mode: 0o700 });
  const pane = await box.pane();
  await reaches(pane, { tool: 'shell' });
  await box.type(pane, `./${line}`);
  await reaches(pane, { activity: 'running', headline: expect.stringContaining('codex') });
  writeFileSync(join(box.home, 'answered'), '');
  await expect.poll(() => box.texts(pane, 'error')).toEqual(['Error: no network']);
  const [{ id }] = await box.events(pane, 'command');
  expect((await box.get(`${panePath(pane)}/events/${id}`)).body).toContain('Looking for updates');
});

test('a prompt that reads like a subcommand and flags, as `ps` shows it, does not hide a session', async () => {
  await startClaude([PROMPT], { wrap: (command) => `${command} update the docs for -p and --help` });
});

test('a turn that Esc ends, with no word from any hook, does not stay running', async () => {
  const { conversation, pane, paint } = await startClaude([PROMPT]);
  appendLines(conversation.path, [
    {
      type: 'assistant',
      uuid: 'call',
      message: { content: [{ type: 'tool_use', id: 'call', name: 'Bash', input: { command: 'sleep 99' } }] },
    },
  ]);
  paint([PROMPT], { state: 'running' });
  await reaches(pane, { activity: 'running', headline: '$ sleep 99' });
  paint([PROMPT, { refused: 'sleep 99' }]);
  await reaches(pane, { activity: 'idle' });
});

test('a 12 MB line in a transcript holds up neither its own pane nor another', async () => {
  const { conversation, pane } = await startClaude([PROMPT]);
  const other = await box.pane();
  conversation.tell({ shell: 'cat huge', output: 'leaf '.repeat(2_400_000), exit: 0 }, { reply: 'That was long.' });
  await box.type(other, 'echo meanwhile');
  await expect.poll(() => box.texts(other, 'command')).toEqual(['echo meanwhile']);
  await expect.poll(() => box.texts(pane, 'reply')).toEqual(['That was long.']);
  expect(JSON.stringify(await box.events(pane)).length).toBeLessThan(10_000);
});

test('keys that an agent prints reach no file, and a restart doubles nothing', async () => {
  const key = `sk-ant-api03-${'Zq7'.repeat(20)}`;
  const beats = [
    { prompt: `Is ${key} set?` },
    { shell: 'env', output: `ANTHROPIC_API_KEY=${key}`, exit: 0 },
    { reply: `It is ${key}` },
  ];
  const bound = await startClaude(beats);
  const remote = await box.pane('sleep 600');
  (await painter(box, remote, 'codex'))(beats, { state: 'asking', command: `export KEY=${key}`, width: 80 });
  await reaches(remote, { activity: 'waiting' });
  const idsOf = (panes) => Promise.all(panes.map(async (pane) => (await box.events(pane)).map(({ id }) => id)));
  const before = await idsOf([bound.pane, remote]);

  await box.panelog(['stop']);
  const stored = filesIn(join(box.home, '.local/state')).join('\n');
  expect(stored).toContain('It is ');
  expect(stored.match(/.{0,80}Zq7Zq7/g)).toBeNull();

  await box.start();
  await reaches(remote, { activity: 'waiting' });
  await reaches(bound.pane, { conversation: bound.conversation.id });
  expect(await idsOf([bound.pane, remote])).toEqual(before);
});
