import { describe, expect, onTestFinished, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { panePath } from '../support/sandbox.ts';
import { rigFor } from './rig.ts';

const FIX = 'The kettle is slow. Find out why, and fix it.';
const ASK = 'Now brew something.\n- 緑茶もあります\n- no sugar';
const AGAIN = 'Is it still warm?';
const LEFT = 'Polish the spoons in the left drawer';
const RIGHT = 'Count the forks in the right drawer';

const scenario = {
  title: 'Tea time',
  files: { 'kettle.txt': 'watts = 200\n' },
  turns: [
    {
      prompt: FIX,
      steps: [
        { text: 'I will look at its settings.', read: 'kettle.txt' },
        { edit: { file: 'kettle.txt', before: 'watts = 200', after: 'watts = 2000\nlid = shut' } },
        { shell: 'cp kettle.txt spare.txt && seq 1 120 && false' },
        { text: 'The kettle now draws **2000** watts.' },
      ],
    },
    {
      prompt: 'Now brew something.',
      steps: [{ question: { text: 'Which tea?', options: ['Assam', 'Sencha', 'Mint'] } }, { text: 'It is brewing.' }],
    },
    { prompt: AGAIN, steps: [{ text: 'Warm enough to drink.' }] },
    { prompt: LEFT, steps: [{ text: 'The spoons shine.' }] },
    { prompt: RIGHT, steps: [{ text: 'There are nine forks.' }] },
  ],
};

const told = (kind, text, rest = {}) => ({ kind, text, source: 'transcript', ...rest });
const exchange = (prompt) => [
  told('prompt', prompt),
  told('reply', scenario.turns.find((turn) => turn.prompt === prompt).steps[0].text),
];

/** Drives the agent through the rig, and watches it through the daemon. */
async function watched(agent) {
  const rig = await rigFor(agent, scenario);
  const { box } = rig;
  await box.pane();
  await box.start();
  onTestFinished(({ task }) => task.result.state === 'fail' && printPanes(box));
  const feed = async (pane, ...kinds) => (await box.events(pane)).filter(({ kind }) => kinds.includes(kind));
  return {
    rig,
    box,
    feed,
    messages: (pane) => feed(pane, 'prompt', 'reply'),
    reaches: (pane, state) => expect.poll(() => box.state(pane)).toMatchObject(state),
    async say(pane, prompt) {
      await rig.submit(pane, prompt);
      await box.shows(pane, exchange(prompt)[1].text);
      await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle' });
    },
  };
}

async function printPanes(box) {
  for (const { pane_id, title, activity, conversation } of (await box.get('api/state')).panes.slice(1)) {
    const feed = (await box.events(pane_id)).map(
      ({ kind, source, text }) => `${kind} (${source}) ${JSON.stringify(text)}`,
    );
    console.log([`${pane_id} "${title}" ${activity} ${conversation}`, await box.screen(pane_id), ...feed].join('\n'));
  }
}

describe.each(AGENT_NAMES)('%s', (agent) => {
  test('every prompt, tool call, question and reply is in the feed once, in order', async ({ annotate }) => {
    const { rig, box, feed, reaches } = await watched(agent);
    await annotate(`version ${await rig.version()}`);
    const pane = await rig.launch();
    const asks = (pattern) =>
      reaches(pane, { activity: 'waiting', question: { text: expect.stringMatching(pattern) } });
    await reaches(pane, { tool: agent, activity: 'idle' });

    await rig.submit(pane, FIX);
    await reaches(pane, { activity: 'waiting' });
    await rig.allow(pane);
    await asks(/spare\.txt/);
    await rig.allow(pane);
    await box.shows(pane, 'now draws');
    await reaches(pane, { activity: 'idle' });
    await rig.submit(pane, ASK);
    await asks(/Which tea\?/);
    await rig.choose(pane, 1);
    await box.shows(pane, 'It is brewing.');
    await reaches(pane, { activity: 'idle', question: null });

    await expect
      .poll(() => feed(pane, 'prompt', 'reply', 'tool', 'error'))
      .toMatchObject([
        told('prompt', FIX),
        told('reply', 'I will look at its settings.'),
        told('tool', expect.stringMatching(/(read|cat|view).*kettle\.txt/i)),
        told('tool', expect.stringMatching(/^Edit .*kettle\.txt$/), { file: { added: 2, removed: 1 } }),
        told('tool', '$ cp kettle.txt spare.txt && seq 1 120 && false', { meta: { exit_code: 1 } }),
        told('reply', 'The kettle now draws **2000** watts.'),
        told('prompt', ASK),
        told('reply', 'It is brewing.'),
      ]);
    const dialogs = await feed(pane, 'question', 'answer', 'prompt');
    expect(dialogs.map(({ kind }) => kind).join(' ')).toBe(
      'prompt question answer question answer prompt question answer',
    );
    expect([dialogs[2].text, dialogs[4].text]).toEqual(Array(2).fill(expect.stringMatching(/^(Yes|Allow|Approve)/)));
    expect(dialogs.slice(-2)).toMatchObject([
      { text: expect.stringContaining('Which tea?'), meta: { options: expect.arrayContaining(['Sencha']) } },
      { text: 'Sencha' },
    ]);
    expect((await box.events(pane)).at(-1).text).toBe('It is brewing.');

    const command = (await feed(pane, 'tool')).at(-1);
    expect((await box.get(`${panePath(pane)}/events/${command.id}`)).body).toMatch(/^1\s+2\s[\d\s]+\s120/);
  });

  test('a conversation is listed, and resumed in a new window with its history', async () => {
    const { rig, box, messages, say } = await watched(agent);
    const first = await rig.launch();
    await say(first, LEFT);
    await rig.quit(first);

    const listed = await box.get(`${panePath(first)}/conversations`);
    expect(listed).toMatchObject([{ agent }]);
    expect(await box.panelog(['resume', agent, listed[0].id])).toMatchObject({ exitCode: 0 });
    const resumed = (await box.tmux('list-panes', '-a', '-F', '#{pane_id}')).split('\n').sort().at(-1);
    await box.shows(resumed, 'The spoons shine.');
    await rig.ready(resumed);
    await expect.poll(() => messages(resumed)).toMatchObject(exchange(LEFT));

    await say(resumed, AGAIN);
    await expect.poll(() => messages(resumed)).toMatchObject([...exchange(LEFT), ...exchange(AGAIN)]);
    expect(await box.state(resumed)).toMatchObject({ conversation: listed[0].id, cwd: rig.project });
  });

  test('two panes in one directory keep their own histories, also after /clear', async () => {
    const { rig, box, messages, say } = await watched(agent);
    const left = await rig.launch();
    const right = await rig.launch();
    const conversationOf = async (pane) => (await box.state(pane)).conversation;

    // Both conversations begin with the same words, and get the same name.
    await say(left, AGAIN);
    await say(right, AGAIN);
    await say(right, RIGHT);
    await say(left, LEFT);
    await expect.poll(() => messages(left)).toMatchObject([AGAIN, LEFT].flatMap(exchange));
    await expect.poll(() => messages(right)).toMatchObject([AGAIN, RIGHT].flatMap(exchange));
    const before = [await conversationOf(left), await conversationOf(right)];

    await rig.submit(left, rig.program.commands?.clear ?? '/clear');
    await rig.ready(left);
    await say(left, RIGHT);
    await expect.poll(() => messages(left)).toMatchObject([AGAIN, LEFT, RIGHT].flatMap(exchange));
    expect(await messages(right)).toMatchObject([AGAIN, RIGHT].flatMap(exchange));
    expect(new Set([...before, await conversationOf(left)]).size).toBe(3);
  });
});
