import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../../src/agents/registry.ts';
import { screenOf } from '../../screen/agent/draw.ts';
import { LOOKS } from '../../screen/agent/looks.ts';
import { AgentFixture, linesFor, turns } from './fixture.ts';

const [PROMPT, REPLY] = turns(1);
const ASKING = { state: 'asking' };
const RUNNING = { state: 'running' };

async function remote(agent = 'claude', options = {}) {
  const fixture = new AgentFixture();
  const pane = fixture.pane(agent, { isRemote: true, ...options });
  await pane.show([]);
  return {
    fixture,
    pane,
    texts: (kind) => pane.log.events.filter((event) => event.kind === kind).map(({ text }) => text),
  };
}

describe.each(AGENT_NAMES)('%s over ssh', (agent) => {
  const { options } = LOOKS[agent];

  test('has a status and a feed from its screen alone', async () => {
    const { pane } = await remote(agent);
    expect(await pane.show([PROMPT], RUNNING)).toMatchObject({
      tool: agent,
      activity: 'running',
      headline: PROMPT.prompt,
    });
    expect(await pane.show([PROMPT], ASKING)).toMatchObject({ activity: 'waiting', question: { options } });
    await pane.show([PROMPT, { shell: 'brew oolong' }], RUNNING);
    expect(await pane.show([PROMPT, REPLY])).toMatchObject({ activity: 'idle', headline: REPLY.reply, question: null });
    expect(pane.feed).toEqual([
      `prompt: ${PROMPT.prompt}`,
      expect.stringMatching(/^question: .*brew oolong/s),
      `answer: ${options[0]}`,
      `reply: ${REPLY.reply}`,
    ]);
  });

  test('a refusal by Esc is not taken for the highlighted option', async () => {
    const { pane, texts } = await remote(agent);
    await pane.show([PROMPT], ASKING);
    await pane.show([PROMPT], RUNNING);
    expect(await pane.show([PROMPT, { refused: 'brew oolong' }])).toMatchObject({ activity: 'idle' });
    await pane.show([PROMPT, { refused: 'brew oolong' }, { prompt: 'Never mind' }], RUNNING);
    expect(texts('answer')).toEqual([options.at(-1)]);
  });

  test('a request after which the turn stops without a word is not taken for allowed', async () => {
    const { pane, texts } = await remote(agent);
    await pane.show([PROMPT], ASKING);
    await pane.show([PROMPT, { shell: 'brew oolong' }]);
    await pane.show([PROMPT, { shell: 'brew oolong' }, { prompt: 'Never mind' }], RUNNING);
    expect(texts('answer')).toEqual([expect.stringMatching(/not seen/)]);
  });
});

const struck = (text) => `\x1b[9m${text}\x1b[29m`;

test.each([
  ['claude', ['● Update(pot.txt)', '  ⎿  Rejected update to pot.txt', '      1 +hot']],
  ['claude', ['      59 +hot', '      60 +hot', '     Rejected update to pot.txt']],
  ['codex', ['• Edited pot.txt (+1 -1)', '    1 +hot', '', '■ Conversation interrupted - use /feedback']],
  ['opencode', ['     → Read pot.txt', `     ${struck('← Edit pot.txt')}`]],
])('an edit that is refused in %s is logged so (%#)', async (agent, rows) => {
  const { pane, texts } = await remote(agent);
  const { box, options } = LOOKS[agent];
  await pane.show([PROMPT], ASKING);
  await pane.show([], { screen: screenOf([...rows, ...box('', 80, 'idle')], { alternate: true }) });
  expect(texts('answer')).toEqual([options.at(-1)]);
});

test('a request of opencode’s whose options are below the screen is waiting, and cut', async () => {
  const { pane } = await remote('opencode');
  const rows = ['  ┃', '  ┃  △ Permission required', '  ┃    # Shell command', '  ┃', '  ┃  $ brew oolong▮'];
  await pane.show([], { screen: screenOf(rows, { alternate: true }) });
  await expect
    .poll(() => pane.status)
    .toMatchObject({
      activity: 'waiting',
      question: { text: 'Permission required\n# Shell command\n$ brew oolong', options: [], incomplete: true },
    });
});

test('a diff that comes late and fills the screen answers nothing', async () => {
  const { pane, texts } = await remote();
  const diffOf = (word) => Array.from({ length: 30 }, (_, row) => ` ${row} +${word}`).join('\n');
  const showTall = (word) => {
    const rows = LOOKS.claude.dialog(diffOf(word), ['Yes', 'No'], 0, 80).join('\n').split('\n');
    return pane.show([], { screen: screenOf(rows.slice(-24), { alternate: true }) });
  };
  const early = await pane.show([PROMPT], { ...ASKING, command: '…', options: ['Yes', 'No'] });
  const late = await showTall('hot');
  expect(late.question.id).not.toBe(early.question.id);
  expect([texts('question').length, texts('answer')]).toEqual([1, []]);
});

test('a question keeps its id through moves and resizes, and the next asking gets another', async () => {
  const { pane, texts } = await remote();
  const idAt = async (scene) => (await pane.show([PROMPT], { ...ASKING, ...scene })).question.id;
  const first = await idAt({});
  expect([await idAt({ selected: 1 }), await idAt({ width: 50, height: 9 }), await idAt({})]).toEqual([
    first,
    first,
    first,
  ]);
  await pane.show([PROMPT], RUNNING);
  expect(new Set([first, await idAt({}), await idAt({ command: 'rm oolong' })]).size).toBe(3);
  expect(texts('question')).toHaveLength(3);
});

test('a menu that a slash command opens can be answered, but is no event', async () => {
  const { pane } = await remote();
  await pane.show([], { draft: '/model' });
  expect(await pane.show([], ASKING)).toMatchObject({ activity: 'waiting' });
  await pane.show([]);
  expect(pane.feed).toEqual([]);
});

test('an answer that panelog sent is logged as sent', async () => {
  const { fixture, pane, texts } = await remote();
  await pane.show([PROMPT], ASKING);
  fixture.agents.answering(pane.id, 1);
  await pane.show([PROMPT], RUNNING);
  expect(texts('answer')).toEqual([LOOKS.claude.options[1]]);
});

describe('a question that screen and transcript both tell of is one event', () => {
  const beat = { question: 'Which tea?', options: ['Assam', 'Sencha'], answer: 'Sencha' };
  const asking = { ...ASKING, command: beat.question, options: beat.options };
  const steps = {
    asked: ({ pane }) => pane.show([PROMPT], asking),
    closed: ({ pane }) => pane.show([PROMPT], RUNNING),
    written: ({ conversation }) => conversation.tellNow(beat),
    bound: ({ pane, conversation }) => pane.bind(conversation),
  };

  test.each([
    'bound asked written closed',
    'bound asked closed written',
    'asked closed written bound',
    'asked written bound closed',
  ])('%s', async (order) => {
    const fixture = new AgentFixture();
    const pane = fixture.pane('claude');
    const conversation = fixture.converse('claude', [], { cwd: '/srv/elsewhere' });
    await pane.show([]);
    conversation.tellNow(PROMPT);
    for (const step of order.split(' ')) {
      await steps[step]({ pane, conversation });
      await pane.look();
    }
    expect(await pane.history()).toEqual([
      `prompt: ${PROMPT.prompt}`,
      expect.stringContaining('Which tea?'),
      'answer: Sencha',
    ]);
  });
});

test('a restart doubles neither messages nor the open question', async () => {
  const { fixture, pane } = await remote();
  const beats = [...turns(2), { prompt: 'One more' }];
  await pane.show(beats.slice(0, -1));
  const { question } = await pane.show(beats, ASKING);
  const restarted = fixture.pane('claude', { isRemote: true, from: pane });
  expect(await restarted.show(beats, ASKING)).toMatchObject({ question });
  await restarted.show([...beats, { reply: 'Poured.' }]);
  expect(restarted.feed).toEqual([...pane.feed, 'answer: Yes', 'reply: Poured.']);
});

test('messages that have left the log can be paged and opened in full', async () => {
  const { pane } = await remote('claude', { capacity: 3 });
  const beats = [{ prompt: 'steep '.repeat(120).trim() }, ...turns(3).slice(1)];
  for (let count = 1; count <= beats.length; count++) await pane.show(beats.slice(0, count), count % 2 ? RUNNING : {});
  expect((await pane.history()).slice(1)).toEqual(linesFor(beats.slice(1)));
  const [first] = await pane.agentReader.earlier(pane.log.events[0].order, 10);
  expect((await pane.agentReader.open(first.id)).body).toBe(beats[0].prompt);
});

test('probes add only what the log lacks, in order', async () => {
  const fixture = new AgentFixture();
  const pane = fixture.pane('claude', { isRemote: true });
  const beats = [...turns(1, 'mug'), ...turns(1), ...turns(1), ...turns(1, 'bowl')];
  const probed = (part) =>
    part.map(({ prompt, reply }) => ({ kind: prompt ? 'prompt' : 'reply', text: prompt ?? reply }));
  await pane.show(beats.slice(-4));
  expect(await fixture.agents.addProbed(pane.id, probed(beats.slice(2)))).toHaveLength(2);
  await fixture.agents.addProbed(pane.id, probed(beats.filter(({ prompt }) => prompt)));
  expect(await fixture.agents.addProbed(pane.id, probed(beats))).toMatchObject([{ source: 'probe', historical: true }]);
  await pane.show(beats, { height: 50 });
  expect(pane.feed).toEqual(linesFor(beats));
});

describe('detector', () => {
  test('a frame half drawn is not an exit, but a shell prompt that stays is', async () => {
    const { pane } = await remote('gemini');
    pane.screen = screenOf(['me@far:~$ ▮']);
    expect(await pane.look()).toMatchObject({ tool: 'gemini' });
    await expect.poll(() => pane.status).toBeNull();
  });

  test('the frame that a killed agent leaves is not taken for a remote one', async () => {
    const pane = new AgentFixture().pane('claude');
    await pane.show([PROMPT], ASKING);
    Object.assign(pane, { process: null, command: 'bash' });
    expect([await pane.look(), await pane.look()]).toEqual([null, null]);
  });
});

describe('hook reports', () => {
  const report = (type) => ({ id: type, ts: Date.now(), type, text: type });

  test('are logged once, unless the screen tells the same', async () => {
    const { fixture, pane } = await remote();
    for (const type of ['session_start', 'prompt', 'permission', 'session_start', 'stop']) {
      fixture.agents.report(pane.id, report(type), false);
    }
    await pane.look();
    expect(pane.feed).toEqual(['notice: session_start']);
  });

  test('keep their place before a transcript that is still empty', async () => {
    const fixture = new AgentFixture();
    const conversation = fixture.converse('claude', []);
    const pane = fixture.pane('claude');
    fixture.agents.report(pane.id, report('session_start'), false);
    await pane.bind(conversation);
    conversation.tellNow(PROMPT);
    await pane.look();
    expect(await pane.history()).toEqual(['notice: session_start', `prompt: ${PROMPT.prompt}`]);
  });

  test('are all there is in a pane whose agent is not recognised', async () => {
    const fixture = new AgentFixture();
    for (const type of ['prompt', 'tool_start', 'stop']) fixture.agents.report('%1', report(type), false);
    const pane = fixture.pane('claude');
    await pane.exit();
    expect(pane.feed).toEqual(['prompt: prompt', 'notice: stop']);
  });
});
