import { describe, expect, test } from 'vitest';
import { ALL_MARKERS, markersOf } from '../../../src/agents/markers.ts';
import { AGENT_NAMES } from '../../../src/agents/registry.ts';
import { readAgentScreen } from '../../../src/screen/agent/read.ts';
import { hasLeft, recogniseAgent } from '../../../src/screen/agent/recognise.ts';
import { seededRandom } from '../../support/random.ts';
import { draw, screenOf } from './draw.ts';
import { LOOKS } from './looks.ts';

const LONG = 'Work out how long each of the teas in the cupboard should steep, and put the longest first in the list';
const BEATS = [
  { prompt: LONG },
  { reply: 'I will weigh them.' },
  { shell: 'weigh' },
  { reply: '烏龍茶が一番長いです。' },
];

const read = (agent, screen) => readAgentScreen(screen, markersOf(agent));
const said = (agent, screen) => read(agent, screen).messages.map(({ kind, text }) => ({ [kind]: text }));

describe.each(AGENT_NAMES)('%s', (agent) => {
  const shown = (scene, beats = BEATS) => draw(agent, beats, { height: 50, ...scene }).screen;

  test.each([40, 61, 80, 200])('gives prompts and replies, unwrapped and without tools, at %i columns', (width) => {
    expect(said(agent, shown({ width }))).toEqual(BEATS.filter(({ shell }) => !shell));
  });

  test.each(['idle', 'running', 'asking'])('is recognised while %s, with any title and no banner in sight', (state) => {
    const screen = shown({ state, height: 16 });
    for (const title of [screen.title, 'host', '✳ Left by another agent']) {
      expect(recogniseAgent({ ...screen, title }, ALL_MARKERS)).toBe(agent);
    }
    expect(hasLeft(screen, markersOf(agent))).toBe('no');
  });

  test('is running while it works, and idle after', () => {
    expect(read(agent, { ...shown({ state: 'running' }), title: '' }).isRunning).toBe(true);
    expect(read(agent, shown({})).isRunning).toBe(false);
  });

  test('a draft is not a prompt, and only a draft fills the input box', () => {
    expect(read(agent, shown({})).input).toMatchObject({ isEmpty: true });
    expect(read(agent, shown({ draft: 'and green?' })).input).toMatchObject({ isEmpty: false });
    expect(said(agent, shown({ draft: 'and green?' }))).toEqual(said(agent, shown({})));
  });

  test('a dialog under a turning spinner says what it is about, and how to choose from where the highlight is', () => {
    const { options } = LOOKS[agent];
    const { dialog, input } = read(agent, shown({ state: 'asking', selected: 1 }));
    expect(dialog).toMatchObject({ text: expect.stringContaining('brew oolong'), options, selected: 1 });
    expect(dialog.keys.slice(0, 2)).toEqual([[agent === 'opencode' ? 'Left' : 'Up', 'Enter'], ['Enter']]);
    expect(input).toBeNull();
  });

  test('a reply that quotes a dialog, a spinner or a prompt is only a reply', () => {
    const quoted = shown({ state: 'asking', width: 60 }).rows.filter(Boolean).slice(-7);
    const reply = ['It showed:', ...quoted, 'esc to interrupt', '❯ ls', '› ls', '> ls'].join('\n');
    const reading = read(agent, shown({}, [{ prompt: 'What did it show?' }, { reply }]));
    expect(reading).toMatchObject({ dialog: null, isRunning: false });
    expect(reading.messages.filter(({ kind }) => kind === 'prompt')).toHaveLength(1);
  });

  test('a slash command is not a prompt, but a path is', () => {
    const beats = [{ prompt: '/rename tea' }, { reply: 'Renamed.' }, { prompt: '/etc/tea.conf is wrong' }];
    expect(said(agent, shown({}, beats))).toEqual(beats.slice(1));
  });

  test.each(['idle', 'asking'])('its last frame (%s) and title above a shell prompt are not an agent', (state) => {
    const { rows, title } = shown({ state });
    const left = rows.slice(0, rows.findLastIndex(Boolean) + 1);
    const exited = screenOf([...left, ...LOOKS[agent].exitText, 'me@far:~$ ▮'], { title });
    const killed = screenOf([...left, 'Killed', 'me@far:~$ sleep 9', '▮'], { title });
    expect([exited, killed].map((screen) => recogniseAgent(screen, ALL_MARKERS))).toEqual([null, null]);
    expect([exited, killed].map((screen) => hasLeft(screen, markersOf(agent)))).toEqual(['surely', 'likely']);
    const atHalfPrompt = screenOf([...left, ...LOOKS[agent].exitText, '╭─ ~/tea', '╰─▮'], { title });
    expect(recogniseAgent(atHalfPrompt, ALL_MARKERS)).toBeNull();
  });
});

describe('dialogs', () => {
  const rule = '─'.repeat(50);

  test("Claude Code's multiple choice toggles its boxes, and ends with Next", () => {
    const rows = [rule, '  Ask  Teas   Submit', '', '  Which teas?', '    1. [✔] Assam', '           Malty'];
    const screen = screenOf([...rows, '    2. [ ] Sencha', '  ❯    Next▮', '', '  space to toggle · esc to cancel'], {
      width: 50,
    });
    expect(read('claude', screen).dialog).toMatchObject({
      text: 'Which teas?',
      options: ['✔ Assam', 'Sencha', 'Next'],
      keys: [['Up', 'Up', 'Space'], ['Up', 'Space'], ['Enter']],
    });
  });

  test('options need no numbers, and a numbered list above them is not theirs', () => {
    const rows = [
      rule,
      ' Fetch',
      '   1. one',
      '   2. two',
      '',
      ' Allow this?',
      ' ❯ No▮',
      '   Yes',
      '',
      ' esc to cancel',
    ];
    expect(read('claude', screenOf(rows)).dialog).toMatchObject({ options: ['No', 'Yes'], selected: 0 });
  });

  test('a wrapped option is joined, and a description is left out', () => {
    const rows = [rule, ' Do you want to proceed?', ' ❯ 1. Yes▮', '      Just this once'];
    const wrapped = ['   2. Yes, and do not ask again for any command in', '      this folder (shift+tab)'];
    const { dialog } = read('claude', screenOf([...rows, ...wrapped, '', ' esc to cancel'], { width: 50 }));
    expect(dialog.options).toEqual(['Yes', 'Yes, and do not ask again for any command in this folder']);
  });

  test("Codex's question stands above a live input box while work goes on", () => {
    const question = ['? Which tea?', '', '  • Assam', '  • Sencha', '', '• Working (3s • esc to interrupt)', ''];
    const queue = ['• Queued follow-up inputs', '  ? 1 question', '    shift+← to answer', ''];
    const screen = screenOf([...question, ...queue, ...LOOKS.codex.box('', 50)], { width: 50 });
    expect(read('codex', screen).dialog).toMatchObject({
      text: 'Which tea?',
      options: ['Assam', 'Sencha'],
      keys: [
        ['S-Left', 'Enter'],
        ['S-Left', 'Down', 'Enter'],
      ],
    });
  });

  test("Claude Code's Rewind picker asks nothing and lists no prompts", () => {
    const rows = [rule, '  Rewind', '', '  ❯ 1. Restore code▮', '    2. Never mind', '  esc to go back'];
    expect(read('claude', screenOf(rows))).toMatchObject({ dialog: null, blocks: null });
  });
});

describe('what is drawn beside a conversation', () => {
  const beats = [{ prompt: 'Boil the water' }, { reply: 'It is boiling.' }];

  test("opencode's sidebar", () => {
    const { screen } = draw('opencode', beats, { width: 100 });
    const rows = screen.rows.map((row, index) => row.padEnd(102) + (index === 23 ? '• OpenCode 1.0' : 'Context'));
    expect(said('opencode', { ...screen, rows, width: 142 })).toEqual(beats);
  });

  test('a scrollbar', () => {
    const { screen } = draw('qwen', beats);
    const rows = screen.rows.map((row, index) => (index < 6 ? `${row.replace('\ufe0e', '').padEnd(79)}█` : row));
    expect(said('qwen', { ...screen, rows })).toEqual(beats);
  });

  test('a list of completions hides the conversation', () => {
    expect(read('claude', draw('claude', beats, { draft: '/ex' }).screen).blocks).toBeNull();
  });

  test("Gemini's reprinted tool results and Kimi's thoughts are not messages", () => {
    expect(said('gemini', draw('gemini', [...beats, { prompt: '[Function Response: replace]' }]).screen)).toEqual(
      beats,
    );
    expect(said('kimi', draw('kimi', [...beats, { reply: '\x1b[3mIs it hot?\x1b[23m' }]).screen)).toEqual(beats);
  });

  test('opencode --mini', () => {
    const turn = ['› Boil the water', '', '$ kettle', '', 'click', '', 'It is boiling.', '', '▣ Build · 1s'];
    const screen = screenOf([...turn, '', '▮', '', ' BUILD      ctrl+p cmd']);
    expect(recogniseAgent(screen, ALL_MARKERS)).toBe('opencode');
    expect(said('opencode', screen)).toEqual(beats);
  });
});

test('a shell with a prompt like an agent’s, under a stale title, is no agent', () => {
  for (const title of ['✳ Claude Code', '⠙ Tea | tea', 'OC | Tea', '◇  Ready (tea)', 'Qwen - tea']) {
    expect(
      recogniseAgent(screenOf(['~/tea on main', '❯ ls', 'pot', '~/tea on main', '❯ ▮'], { title }), ALL_MARKERS),
    ).toBeNull();
  }
});

test('no jumble of agents’ rows makes the reader throw, or offer an option without keys', () => {
  const random = seededRandom(3);
  const pool = AGENT_NAMES.flatMap((agent) =>
    ['running', 'asking'].flatMap((state) => draw(agent, BEATS, { state }).screen.styled),
  );
  for (let round = 0; round < 300; round++) {
    const start = random.int(0, pool.length - 1);
    const rows = pool.slice(start, start + 30).map((row) => (random.chance(0.15) ? random.pick(pool) : row));
    const screen = screenOf(rows, { width: random.int(1, 130), alternate: random.chance(0.5) });
    recogniseAgent(screen, ALL_MARKERS);
    const { dialog } = read(random.pick(AGENT_NAMES), screen);
    expect(dialog?.keys.length).toBe(dialog?.options.length);
  }
});

test.each(['gemini', 'kimi'])('%s: what an earlier run said is not part of this one', (agent) => {
  const frame = (beats) => draw(agent, beats, { height: 18 }).screen.rows;
  const earlier = [...frame([{ prompt: 'Warm it' }, { reply: 'It is warm.' }]), ...LOOKS[agent].exitText];
  const rows = [...earlier, `$ ${agent}`, ...frame([{ prompt: 'Boil it' }])];
  expect(said(agent, screenOf(rows))).toEqual([{ prompt: 'Boil it' }]);
  expect(said(agent, screenOf(rows.slice(rows.findIndex((row) => row.includes('It is')))))).toEqual([
    { prompt: 'Boil it' },
  ]);
});

test('the input box that an earlier run left on the screen is not a prompt', () => {
  const frame = (beats) => draw('gemini', beats, { height: 16 }).screen.rows;
  const rows = [...frame([]), ...LOOKS.gemini.exitText, '$ gemini', ...frame([{ prompt: 'Boil it' }])];
  expect(said('gemini', screenOf(rows))).toEqual([{ prompt: 'Boil it' }]);
});
