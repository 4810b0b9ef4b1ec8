import { expect, test } from 'vitest';
import { markersOf } from '../../../src/agents/markers.ts';
import { AGENT_NAMES } from '../../../src/agents/registry.ts';
import { readAgentScreen } from '../../../src/screen/agent/read.ts';
import { ScreenConversation } from '../../../src/screen/agent/screen-conversation.ts';
import { seededRandom } from '../../support/random.ts';
import { draw } from './draw.ts';

/** Shows a thread an agent's screens, and keeps what it makes of them. */
function watch(agent) {
  const thread = new ScreenConversation();
  const found = new Set();
  const look = (beats, scene = {}, above = undefined) => {
    const { screen, ...drawn } = draw(agent, beats, scene);
    const { blocks, isRunning, dialog } = readAgentScreen(screen, markersOf(agent), above ?? drawn.above.slice(-40));
    const view = { blocks, isBusy: isRunning || dialog !== null, isFullScreen: screen.alternate, historical: false };
    do {
      for (const said of thread.follow({ ...view, ...scene })) found.add(said);
    } while (thread.isInDoubt && !scene.isGlimpse);
  };
  const turn = (before, prompt, reply, scene = {}) => {
    look([...before, { prompt }], { ...scene, state: 'running' });
    look([...before, { prompt }, { reply }], scene);
    return [...before, { prompt }, { reply }];
  };
  return { thread, found, look, turn, beats: () => [...found].map(({ kind, text }) => ({ [kind]: text })) };
}

const ASSAM = [{ prompt: 'How long for Assam?' }, { reply: 'Four minutes.' }];
const SENCHA = [{ prompt: 'And for Sencha?' }, { reply: 'One minute.' }];

test.each(AGENT_NAMES)('%s: each message once through repeats, streaming, scrolling and resizing', (agent) => {
  const prompts = [
    'go on',
    'go on',
    'go on, but faster',
    '再试一次',
    'Pour the second cup, and then tell me how strong it is',
  ];
  const replies = [
    'Done.',
    'Done.',
    'Done, and the pot is warm.',
    'The leaves have opened and the liquor is a clear gold.',
  ];
  for (let seed = 1; seed <= 12; seed++) {
    const random = seededRandom(seed);
    const pane = watch(agent);
    const beats = [];
    let size = { width: 80, height: 24 };
    const look = (state, more = []) => {
      if (random.chance(0.15)) size = { width: random.int(40, 120), height: random.int(24, 40) };
      pane.look([...beats, ...more], { ...size, state });
    };
    look('idle');
    for (let turn = 0; turn < 12; turn++) {
      beats.push({ prompt: random.pick(prompts) });
      look('running');
      if (random.chance(0.3)) {
        look('asking');
        beats.push({ shell: 'pour' });
      }
      const reply = random.pick(replies);
      if (random.chance(0.5)) look('running', [{ reply: reply.slice(0, random.int(2, reply.length)).trim() }]);
      beats.push({ reply });
      look('idle');
      if (random.chance(0.3)) look('idle');
    }
    expect(pane.beats(), `seed ${seed}`).toEqual(beats.filter(({ shell }) => !shell));
  }
});

test('a screen full of the same turn still counts each one', () => {
  const pane = watch('claude');
  let beats = [];
  for (let count = 0; count < 15; count++) beats = pane.turn(beats, 'again', 'OK');
  expect(pane.beats()).toEqual(beats);
});

test('scrolling back adds nothing, whether or not the older turns were seen', () => {
  const beats = Array.from({ length: 10 }, (_, cup) => [
    { prompt: `Pour cup ${cup}` },
    { reply: `Cup ${cup} is full.` },
  ]).flat();
  const pane = watch('qwen');
  pane.look(beats, { historical: true });
  const atFirst = pane.beats();
  for (const back of [3, 11, 25, 12, 0]) pane.look(beats, { back });
  pane.turn(beats, 'Pour cup 3', 'Cup 3 is full.');
  expect(pane.beats()).toEqual([...atFirst, { prompt: 'Pour cup 3' }, { reply: 'Cup 3 is full.' }]);
});

test('replies that are folded away at the end of a turn stay, once', () => {
  const pane = watch('codex');
  const [prompt, final] = ASSAM;
  pane.look([prompt, { reply: 'Checking the tin.' }], { state: 'running' });
  pane.look([prompt, final]);
  pane.look([prompt, { reply: 'Checking the tin.' }, final]);
  expect(pane.beats()).toEqual([prompt, { reply: 'Checking the tin.' }, final]);
});

test('the same prompt counts again after /clear, and after Esc took it back', () => {
  const pane = watch('claude');
  pane.look([]);
  pane.turn([], 'Hello', 'Hello.');
  pane.look([]);
  expect(pane.thread.current).toEqual([]);
  const beats = pane.turn([], 'Hello', 'Hello.');
  pane.look([...beats, { prompt: 'Think' }], { state: 'running' });
  pane.look(beats, { draft: 'Think' });
  pane.turn(beats, 'Think', 'Thought.');
  expect(pane.beats()).toEqual([...beats, ...beats, { prompt: 'Think' }, { prompt: 'Think' }, { reply: 'Thought.' }]);
});

test('a rewind drops nothing and doubles nothing', () => {
  const pane = watch('claude');
  pane.look([...ASSAM, ...SENCHA]);
  pane.look(ASSAM);
  pane.turn(ASSAM, 'And for Darjeeling?', 'Three.');
  expect(pane.beats()).toEqual([...ASSAM, ...SENCHA, { prompt: 'And for Darjeeling?' }, { reply: 'Three.' }]);
});

test('a repaint that leaves copies in the scrollback adds nothing', () => {
  const pane = watch('gemini');
  const beats = [...ASSAM, ...SENCHA];
  pane.look(beats);
  const { rows } = draw('gemini', beats).screen;
  pane.look(beats, {}, rows.slice(0, 12));
  pane.look(beats, { height: 14 }, rows.slice(4, 12));
  expect(pane.beats()).toEqual(beats);
});

test('a frame caught half way through a scroll adds nothing', () => {
  const pane = watch('qwen');
  const beats = [...ASSAM, { prompt: 'And for Sencha?' }];
  pane.look(beats, { state: 'running' });
  pane.look([...beats, ...beats.slice(1)], { state: 'running', isGlimpse: true });
  pane.look([...ASSAM, ...SENCHA]);
  expect(pane.beats()).toEqual([...ASSAM, ...SENCHA]);
});

test('a reply that is half drawn as the turn ends is completed, not doubled', () => {
  const pane = watch('qwen');
  const beats = pane.turn([], 'Is it ready?', 'Nearly.').with(1, { reply: 'Nearly.\n\nGive it a minute.' });
  pane.look(beats);
  expect(pane.beats()).toEqual(beats);
});

test('a resumed conversation is history, and the next turn is not', () => {
  const pane = watch('kimi');
  pane.look([]);
  pane.look([...ASSAM, ...SENCHA]);
  pane.turn([...ASSAM, ...SENCHA], 'Thanks', 'Enjoy.');
  expect([...pane.found].map(({ historical }) => historical)).toEqual([true, true, true, true, false, false]);
});

test('a reply taller than the screen is stitched together, or given by its end if its start was never seen', () => {
  const lines = Array.from({ length: 60 }, (_, step) => `Step ${step} is to wait a little.`);
  const essay = (count) => [{ prompt: 'Explain' }, { reply: lines.slice(0, count).join('\n') }];
  const [streamed, sudden] = [watch('claude'), watch('claude')];
  for (let count = 5; count < 60; count += 9) streamed.look(essay(count), { state: 'running' });
  sudden.look([{ prompt: 'Explain' }], { state: 'running' });
  for (const pane of [streamed, sudden]) pane.look(essay(60));
  expect(streamed.beats()).toEqual(essay(60));
  expect(sudden.beats()).toEqual([{ prompt: 'Explain' }, { reply: expect.stringMatching(/^…Step \d+.*Step 59 /s) }]);
});

test('a first prompt that is drawn a moment before its turn shows as running is not history', () => {
  const { look, found } = watch('opencode');
  look([ASSAM[0]], { isGlimpse: true });
  look([ASSAM[0]], { state: 'running' });
  expect([...found]).toMatchObject([{ kind: 'prompt', historical: false }]);
});
