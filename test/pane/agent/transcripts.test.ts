import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { AGENT_NAMES } from '../../../src/agents/registry.ts';
import { AgentFixture, linesFor, turns } from './fixture.ts';

const SHELL = { shell: 'boil', output: 'hot', exit: 0 };

async function bound(beats, options) {
  const fixture = new AgentFixture();
  const conversation = fixture.converse('claude', beats);
  const pane = fixture.pane('claude', options);
  await pane.bind(conversation);
  return { fixture, conversation, pane };
}

test.each(AGENT_NAMES)('%s: binds by what its pane shows, and is woken by its store alone', async (agent) => {
  const fixture = new AgentFixture();
  fixture.converse(agent, turns(2, 'mug'));
  const conversation = fixture.converse(agent, turns(2));
  const pane = fixture.pane(agent);
  expect(await pane.show(turns(2), { screen: { title: '' } })).toMatchObject({
    tool: agent,
    conversation: conversation.id,
  });
  expect(pane.log.events).toMatchObject(turns(2).map(() => ({ source: 'transcript', historical: true })));

  conversation.tellNow({ prompt: 'More' }, SHELL);
  await expect.poll(() => pane.feed).toEqual([...linesFor(turns(2)), 'prompt: More', 'tool: $ boil']);
  expect(pane.log.unread).toHaveLength(2);
  await expect.poll(async () => (await pane.agentReader.open(pane.log.events.at(-1).id)).body).toBe('hot');
});

test('two panes that look alike never share a conversation', async () => {
  const fixture = new AgentFixture();
  fixture.converse('gemini', turns(1));
  const panes = [fixture.pane('gemini'), fixture.pane('gemini')];
  const statuses = await Promise.all(panes.map((pane) => pane.show(turns(1))));
  expect(statuses.filter(({ conversation }) => conversation)).toHaveLength(1);
});

test('starts from the end, and pages back to the first prompt', async () => {
  const { pane } = await bound(turns(20), { capacity: 7 });
  expect(pane.feed).toEqual(linesFor(turns(20)).slice(-7));
  expect(await pane.history()).toEqual(linesFor(turns(20)));
  const [first] = await pane.agentReader.earlier(pane.log.events[0].order, 100);
  expect(await pane.agentReader.open(first.id)).toMatchObject({ order: first.order, body: 'Pour cup 0' });
});

test('binding late is one reset that keeps the question, its answer and the read position', async () => {
  const fixture = new AgentFixture();
  const pane = fixture.pane('claude');
  const elsewhere = fixture.converse('claude', [], { cwd: '/srv/elsewhere' });
  const [prompt, reply, next] = turns(2);
  await pane.show([]);
  elsewhere.tellNow(prompt, SHELL);
  await vi.waitUntil(() => Date.now() > elsewhere.time);
  await pane.show([prompt], { state: 'asking' });
  await pane.show([prompt, SHELL, reply]);
  await vi.waitUntil(() => Date.now() > pane.log.events.at(-1).ts);
  elsewhere.tellNow(reply, next);
  pane.log.markSeen(pane.log.seq);
  await pane.show([prompt, SHELL, reply, next], { state: 'running' });
  const [, question, answer] = pane.log.events;

  await pane.bind(elsewhere);
  expect(pane.resets).toBe(1);
  expect(pane.log.events.map(({ kind, source }) => `${source} ${kind}`)).toEqual([
    ...['transcript prompt', 'transcript tool', 'screen question', 'screen answer'],
    ...['transcript reply', 'transcript prompt'],
  ]);
  expect([question, answer].map(({ id }) => pane.log.get(id)?.text)).toEqual([question.text, answer.text]);
  expect(pane.log.unread.map(({ text }) => text)).toEqual([next.prompt]);
  expect(await pane.history()).toEqual(pane.feed);
});

describe('each event once', () => {
  test('through /clear, and /resume of the first conversation', async () => {
    const { fixture, conversation, pane } = await bound(turns(3), { capacity: 4 });
    const cleared = fixture.converse('claude', []);
    await pane.bind(cleared);
    cleared.tellNow(...turns(3, 'mug'));
    await pane.look();
    await pane.bind(conversation);
    conversation.tellNow({ prompt: 'Back again' });
    await pane.look();
    expect(await pane.history()).toEqual(linesFor([...turns(3), ...turns(3, 'mug'), { prompt: 'Back again' }]));
  });

  test('through an exit and a new run that forks the conversation', async () => {
    const { fixture, conversation, pane } = await bound(turns(2));
    conversation.tellNow({ prompt: 'Goodbye' });
    await pane.exit();
    const fork = fixture.converse('claude', []);
    copyFileSync(conversation.path, fork.path);
    conversation.tellNow({ prompt: 'Said in another pane' });
    fork.tellNow({ prompt: 'In the fork' });
    pane.launch();
    await pane.bind(fork);
    expect(await pane.history()).toEqual(linesFor([...turns(2), { prompt: 'Goodbye' }, { prompt: 'In the fork' }]));
  });

  test('when the binding is lost for a while', async () => {
    const fixture = new AgentFixture();
    const conversation = fixture.converse('claude', [], { cwd: '/srv/elsewhere' });
    const pane = fixture.pane('claude');
    const beats = [...turns(1), { prompt: 'Unheard' }];
    await pane.bind(conversation);
    conversation.tellNow(beats[0]);
    await pane.show(beats.slice(0, 1), { state: 'running' });
    await vi.waitUntil(() => Date.now() > conversation.time);
    fixture.agents.setSession(pane.id, { ended: true });
    expect(await pane.show(beats, { state: 'running' })).toMatchObject({ conversation: null });
    expect(pane.feed).toEqual(linesFor(beats));

    conversation.tellNow(...beats.slice(1));
    await pane.bind(conversation);
    expect(await pane.history()).toEqual(linesFor(beats));
    expect(pane.log.events).toMatchObject(beats.map(() => ({ source: 'transcript' })));
  });

  test('when the file moves with its worktree', async () => {
    const { fixture, conversation, pane } = await bound(turns(2));
    const { resets } = pane;
    const path = join(fixture.home, '.claude/projects/-srv-tea-tree', `${conversation.id}.jsonl`);
    mkdirSync(dirname(path));
    renameSync(conversation.path, path);
    conversation.path = path;
    await pane.bind(conversation);
    conversation.tellNow({ prompt: 'Moved' });
    await expect.poll(() => pane.feed).toEqual(linesFor([...turns(2), { prompt: 'Moved' }]));
    expect(pane.resets).toBe(resets);
  });

  test('when the file is cleaned, with the same ids and nothing unread again', async () => {
    const { conversation, pane } = await bound(turns(4), { capacity: 5 });
    conversation.tellNow({ prompt: 'Read already' });
    await pane.look();
    pane.log.markSeen(pane.log.seq);
    const before = pane.log.events.map(({ id }) => id);
    const kept = readFileSync(conversation.path, 'utf8').replace(/^.*"thinking".*\n/gm, '');
    writeFileSync(`${conversation.path}.new`, kept);
    renameSync(`${conversation.path}.new`, conversation.path);
    await pane.look();
    expect(pane.log.events.map(({ id }) => id)).toEqual(before);
    expect(pane.log.unread).toEqual([]);
    expect(await pane.history()).toEqual(linesFor([...turns(4), { prompt: 'Read already' }]));
  });

  test('after a restart, with what was written meanwhile', async () => {
    const { fixture, conversation, pane } = await bound(turns(40));
    const restarted = fixture.pane('claude', { from: pane });
    conversation.tellNow({ prompt: 'Meanwhile' });
    await restarted.bind(conversation);
    expect(restarted.log.events.slice(0, 50)).toEqual(pane.log.events.slice(-50));
    expect(await restarted.history(20)).toEqual(linesFor([...turns(40), { prompt: 'Meanwhile' }]));
    expect(JSON.stringify(restarted.agentReader.save())).not.toMatch(/Pour|brim/);
  });
});

test('what was forgotten comes back in no log, page, search or prompt list', async () => {
  const fixture = new AgentFixture();
  const prompts = [];
  fixture.agents.onPrompts((_, sightings) => prompts.push(...sightings.map(({ text }) => text)));
  const conversation = fixture.converse('claude', turns(2));
  const pane = fixture.pane('claude', { forgottenAt: Date.now() - 1 });
  await pane.show(turns(2));
  conversation.tellNow({ prompt: 'Pour anew' });
  await pane.bind(conversation);
  expect(await pane.history()).toEqual(['prompt: Pour anew']);
  expect(await fixture.agents.search(pane.id, 10, (text) => text.includes('Pour'))).toMatchObject([
    { id: pane.log.events[0].id },
  ]);
  await expect.poll(() => [...new Set(prompts)]).toEqual(['Pour anew']);
});

test('listeners get prompts in full', async () => {
  const { fixture, conversation, pane } = await bound(turns(1));
  const heard = new Map();
  fixture.agents.onPrompts((_, sightings) => sightings.map(({ id, text }) => heard.set(id, text)));
  conversation.tellNow({ prompt: 'tea '.repeat(500).trim() });
  await pane.look();
  await expect.poll(() => [...heard.values()].at(-1)).toHaveLength(1999);
});

test('an idle pane soon asks for no more looks', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  try {
    const { pane } = await bound(turns(1));
    for (let second = 0; second < 5; second++) {
      vi.advanceTimersByTime(1000);
      await pane.look();
    }
    expect(vi.getTimerCount()).toBe(0);
  } finally {
    vi.useRealTimers();
  }
});

test('a prompt is reported in full though the next is written while it is being logged', async () => {
  const fixture = new AgentFixture();
  const reported = new Set();
  fixture.agents.onPrompts((_, prompts) => {
    for (const { text } of prompts) reported.add(text);
  });
  const conversation = fixture.converse('claude', [{ prompt: 'First' }]);
  const pane = fixture.pane('claude');
  await pane.bind(conversation);
  await expect.poll(() => [...reported]).toEqual(['First']);

  vi.spyOn(pane.log, 'put').mockImplementationOnce((draft) => {
    pane.log.put(draft);
    conversation.tellNow({ prompt: 'Third' });
  });
  conversation.tellNow({ prompt: 'Second' });
  await expect.poll(() => [...reported].sort()).toEqual(['First', 'Second', 'Third']);
});
