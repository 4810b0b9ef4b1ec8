import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { AGENT_NAMES } from '../../../src/agents/registry.ts';
import { appendLines, iso } from '../../agents/stores/story.ts';
import { screenOf } from '../../screen/agent/draw.ts';
import { LOOKS } from '../../screen/agent/looks.ts';
import { AgentFixture, turns } from './fixture.ts';

const [PROMPT, REPLY] = turns(1);
const ASKING = { state: 'asking' };
const RUNNING = { state: 'running' };
const CALL = { shell: 'brew oolong', output: 'hot', exit: 0 };
const REFUSAL = { refused: 'brew oolong' };
const UNSEEN = expect.stringMatching(/not seen/);

beforeEach(() => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] }));
afterEach(() => vi.useRealTimers());

/** `said` has every text that an answer has had. */
async function watched(agent, { isBound = false } = {}) {
  const fixture = new AgentFixture();
  const pane = fixture.pane(agent, { isRemote: !isBound });
  const conversation = fixture.converse(agent, [], { cwd: '/srv/elsewhere' });
  await pane.show([]);
  if (isBound) await pane.bind(conversation);
  const said = [];
  pane.log.listener = { noteEvent: ({ kind, text }) => void (kind === 'answer' && said.push(text)), noteRemoval() {} };
  const show = (beats, scene, afterMs = 100) => {
    vi.advanceTimersByTime(afterMs);
    return pane.show(beats, scene);
  };
  return { pane, conversation, said, show };
}

describe.each(AGENT_NAMES)('%s', (agent) => {
  const { options } = LOOKS[agent];

  test('a refusal is at no time logged as an approval, however late it is drawn', async () => {
    const { said, show } = await watched(agent);
    await show([PROMPT], ASKING);
    await show([PROMPT], RUNNING);
    await show([PROMPT], RUNNING, 10_000);
    await show([PROMPT, REFUSAL], RUNNING, 10_000);
    await show([PROMPT, REFUSAL, REPLY]);
    // The others draw the same for a call that was allowed and then interrupted.
    const isPlain = ['codex', 'kimi', 'opencode', 'pi'].includes(agent);
    expect(said).toEqual(isPlain ? [UNSEEN, options.at(-1)] : [UNSEEN]);
  });

  test('an approval is logged however long its call takes, and outlasts an interruption', async () => {
    const { said, show } = await watched(agent);
    await show([PROMPT], ASKING);
    await show([PROMPT, CALL], RUNNING);
    await show([PROMPT, CALL, REPLY], RUNNING, 600_000);
    await show([PROMPT, CALL, REPLY, REFUSAL]);
    expect(said).toEqual([UNSEEN, options[0]]);
  });

  test('the next request of the turn shows that the last was allowed', async () => {
    const { said, show } = await watched(agent);
    await show([PROMPT], { ...ASKING, height: 50 });
    await show([PROMPT, CALL], { ...RUNNING, height: 50 });
    await show([PROMPT, CALL], { ...ASKING, height: 50, command: 'rm oolong' });
    expect(said).toEqual([UNSEEN, options[0]]);
  });

  test('a reply to the same prompt, sent again, shows nothing', async () => {
    const { said, show } = await watched(agent);
    await show([PROMPT], ASKING);
    await show([PROMPT, CALL, PROMPT, REPLY], { height: 50 });
    expect(said).toEqual([UNSEEN]);
  });

  test('nor does a reply under which the place of a refusal is out of sight', async () => {
    const { said, show } = await watched(agent);
    await show([PROMPT], ASKING);
    await show([PROMPT, REFUSAL, { reply: 'Very well.\n'.repeat(30) }, { shell: 'ls' }, REPLY]);
    expect(said).toEqual([UNSEEN]);
  });
});

test('the refusal of the turn before does not hide that of a dialog which fills the screen', async () => {
  const { said, show } = await watched('claude');
  const tall = LOOKS.claude.dialog('brew\n'.repeat(30), ['Yes', 'No'], 0, 80).join('\n').split('\n');
  await show([PROMPT, REFUSAL]);
  await show([], { screen: screenOf(tall.slice(-24), { alternate: true }) });
  await show([], { screen: screenOf(tall.slice(-24), { alternate: true }) }, 1000);
  await show([PROMPT, REFUSAL, { prompt: 'Try again' }, REFUSAL]);
  expect(said).toEqual(['No']);
});

test.each([[['No, exit', 'Yes, I trust this folder']], [['Amber', 'Teal']]])(
  'of %j, the highlighted one is not known to be chosen though the turn goes on',
  async (options) => {
    const { said, show } = await watched('claude');
    await show([PROMPT], { ...ASKING, options });
    await show([PROMPT, REPLY]);
    expect(said).toEqual([UNSEEN]);
  },
);

describe('in a bound pane', () => {
  test.each([
    ['ran and failed', { content: 'Exit code 3', is_error: true }, [], [UNSEEN, 'Yes']],
    ['ran', { content: 'hot' }, [], [UNSEEN, 'Yes']],
    ['was not made, though the agent goes on', { content: 'Not now', is_error: true }, [REPLY], [UNSEEN]],
  ])('the transcript tells of a call that %s', async (_, result, beats, answers) => {
    const { conversation, said, show } = await watched('claude', { isBound: true });
    const write = (type, block) =>
      appendLines(conversation.path, [{ type, uuid: type, timestamp: iso(Date.now()), message: { content: [block] } }]);
    conversation.tellNow(PROMPT, CALL);
    vi.advanceTimersByTime(100);
    write('assistant', { type: 'tool_use', id: 'again', name: 'Bash', input: { command: CALL.shell } });
    await show([PROMPT], ASKING);
    await show([PROMPT], RUNNING);
    expect(said).toEqual([UNSEEN]);
    vi.advanceTimersByTime(10_000);
    write('user', { type: 'tool_result', tool_use_id: 'again', ...result });
    await show([PROMPT, ...beats], RUNNING);
    expect(said).toEqual(answers);
  });

  test.each([
    [100, ['prompt', 'question', 'answer', 'notice']],
    [10_000, ['prompt', 'question', 'notice', 'answer']],
  ])('a dialog that closes %i ms after the transcript tells of an interruption', async (afterMs, kinds) => {
    const { pane, conversation, show } = await watched('claude', { isBound: true });
    conversation.tellNow(PROMPT);
    await show([PROMPT], ASKING);
    vi.advanceTimersByTime(100);
    const message = { content: '[Request interrupted by user for tool use]' };
    appendLines(conversation.path, [{ type: 'user', uuid: 'stop', timestamp: iso(Date.now()), message }]);
    await show([PROMPT], ASKING);
    await show([PROMPT, REFUSAL], {}, afterMs);
    expect(pane.log.events.map(({ kind }) => kind)).toEqual(kinds);
  });

  test.each([
    ['asked', 'followed'],
    ['answered', 'followed'],
    ['answered', 'yet to be found'],
  ])('a transcript that is written once a question is %s goes above it, in a file %s', async (when, file) => {
    const { pane, conversation, show } = await watched('claude', { isBound: true });
    if (file === 'followed') conversation.tellNow({ injected: 'Today is Sunday.' });
    await pane.bind(conversation);
    const lead = { reply: 'I will brew it.' };
    const startedAt = Date.now();
    const writeLate = () => {
      conversation.time = startedAt;
      conversation.tell(PROMPT, lead);
      return pane.look();
    };
    const { question } = await show([PROMPT, lead], ASKING, 2500);
    pane.log.markSeen(pane.log.seq);
    if (when === 'asked') expect(await writeLate()).toMatchObject({ question });
    await show([PROMPT, lead], RUNNING);
    if (when === 'answered') await writeLate();
    // The answer was seen only after its effect.
    conversation.time = Date.now() - 1050;
    conversation.tell(REPLY);
    await show([PROMPT, lead, REPLY]);

    expect(pane.log.events.map(({ kind }) => kind)).toEqual(['prompt', 'reply', 'question', 'answer', 'reply']);
    expect(pane.log.unread.map(({ id }) => id)).not.toContain(question.id);
    expect(await pane.history()).toEqual(pane.feed);
  });
});
