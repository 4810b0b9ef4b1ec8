import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { spansOf } from '../../src/text/sgr.ts';
import { act, picture, questionOf } from '../control/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { rigFor } from './rig.ts';

const options = { '@panelog-allow-probe': 'on', mouse: 'on' };
const itemsOf = (turn) => Array.from({ length: 16 }, (_, n) => (n > 3 && n < 12 ? 'same again' : `item ${turn}.${n}`));
const turns = [1, 2, 3, 4].map((turn) => ({
  prompt: `List the items of part ${turn}`,
  steps: [{ text: `Part ${turn}:\n\n${itemsOf(turn).join('\n\n')}\n\nEnd of part ${turn}.` }],
}));
const scenario = {
  turns: [
    ...turns,
    { prompt: 'Think for a long time', steps: [{ delayMs: 200_000, text: 'Thought.' }] },
    { prompt: 'Make a file', steps: [{ shell: 'touch made.txt' }] },
  ],
};

async function play(rig, pane, count) {
  for (const [index, { prompt }] of turns.slice(0, count).entries()) {
    await rig.submit(pane, prompt);
    await rig.box.shows(pane, `End of part ${index + 1}.`);
  }
}

async function watchIdle({ box, agent }, pane) {
  await box.start();
  await expect.poll(() => box.state(pane)).toMatchObject({ tool: agent, activity: 'idle' });
}

/** A pane attached to the rig's tmux stands in for ssh: it has the agent's screen and none of its processes. */
async function fromAfar({ box, agent }) {
  const outer = sandbox();
  const pane = await outer.pane(`TMUX= tmux -S ${box.socket} attach`, { width: 100, height: 30, options });
  await watchIdle({ box: outer, agent }, pane);
  return { outer, pane };
}

/** Counts from now on, since only a probe sends keys while it is asked. */
async function expectRefusal(box, pane, reason) {
  await box.tmux('set', '-g', '@sent', 'nothing', ';', 'set-hook', '-g', 'after-send-keys', 'set -g @sent keys');
  expect(await act(box, pane, 'probe')).toMatchObject({ status: 409, message: expect.stringContaining(reason) });
  expect(await box.tmux('show', '-gv', '@sent')).toBe('nothing');
}

/** The rows of the conversation. Hints and scrollbars come and go by themselves. */
async function conversation(box, pane) {
  return (await box.screen(pane)).split('\n').map((row) => /(item \d\.\d+|same again|End of part \d)/.exec(row)?.[0]);
}

/** Claude Code's whole picture, but for the rows above and below its input box, where it shows timed hints. */
async function withoutHints(box, pane) {
  const rows = spansOf((await picture(box, pane)).split('\n'))
    .toSpliced(-2, 1)
    .toSpliced(-5, 1);
  // tmux reports blank cells that were drawn, and not those that were erased.
  const cellsOf = ({ text, style }) => [...text].map((character) => ({ character, ...style }));
  return rows
    .map((spans) => spans.flatMap(cellsOf))
    .map((cells) => cells.slice(0, cells.findLastIndex(({ character }) => character !== ' ') + 1));
}

test.each(AGENT_NAMES)('the wheel reads all of a full-screen %s whose transcript is out of reach', async (agent) => {
  const rig = await rigFor(agent, scenario, { fullScreen: true });
  await play(rig, await rig.launch({ options: { ...options, status: 'off' } }), turns.length);
  const { outer, pane } = await fromAfar(rig);
  const before = await conversation(outer, pane);

  const result = await act(outer, pane, 'probe');

  expect(result).toMatchObject({ status: 200, restored: true });
  expect(await conversation(outer, pane)).toEqual(before);
  expect(await outer.texts(pane, 'prompt')).toEqual(turns.map(({ prompt }) => prompt));
  const replies = await outer.texts(pane, 'reply');
  expect(replies.map((reply) => reply.match(/item \d\.\d+|same again/g))).toEqual([1, 2, 3, 4].map(itemsOf));
  expect(await act(outer, pane, 'probe')).toMatchObject({ restored: true, events: [] });
});

test("Claude Code's Rewind list is read and closed, and every unsafe state is refused", async () => {
  const rig = await rigFor('claude', scenario);
  const { box } = rig;
  const pane = await rig.launch({ options });
  await play(rig, pane, 3);
  await watchIdle(rig, pane);
  await expect.poll(async () => (await box.state(pane)).conversation).toBeTruthy();
  const before = await withoutHints(box, pane);

  expect(await act(box, pane, 'probe')).toMatchObject({
    restored: true,
    events: [],
    message: expect.stringContaining('Rewind'),
  });
  expect(await withoutHints(box, pane)).toEqual(before);
  expect(await box.texts(pane, 'prompt')).toEqual(turns.slice(0, 3).map(({ prompt }) => prompt));
  expect(await box.texts(pane, 'question')).toEqual([]);

  await box.tmux('send-keys', '-t', pane, '-l', 'a draft');
  await box.shows(pane, 'a draft');
  await expectRefusal(box, pane, 'not empty');
  await rig.press(pane, 'C-u');

  await rig.submit(pane, 'Make a file');
  await questionOf(box, pane, 'made.txt');
  await expectRefusal(box, pane, 'waiting for an answer');
  await rig.deny(pane);

  await rig.submit(pane, 'Think for a long time');
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'running' });
  await expectRefusal(box, pane, 'working');
});

test('Rewind alone lists more prompts than fit, repeats included', async () => {
  const rig = await rigFor('claude', scenario);
  rig.box.env.CLAUDE_CODE_DISABLE_MOUSE = '1';
  const inner = await rig.launch({ options: { status: 'off' } });
  const prompts = ['alpha', 'go on', 'go on', 'beta', 'gamma', 'go on', 'delta', 'epsilon', '日本語', 'zeta'];
  for (const prompt of prompts) await rig.submit(inner, prompt);
  await play(rig, inner, 1);
  const { outer, pane } = await fromAfar(rig);

  const { restored, message } = await act(outer, pane, 'probe');

  expect([restored, message]).toEqual([true, expect.stringMatching(/^Read Claude Code's Rewind list\. Found/)]);
  expect(await outer.texts(pane, 'prompt')).toEqual([...prompts, turns[0].prompt]);
});

test('Claude Code is not probed inline', async () => {
  const rig = await rigFor('claude', scenario, { fullScreen: false });
  const pane = await rig.launch({ options });
  await play(rig, pane, 1);
  await watchIdle(rig, pane);
  await expectRefusal(rig.box, pane, 'inline');
});

test('Claude Code is not probed in either vim mode', async () => {
  const rig = await rigFor('claude', scenario);
  writeFileSync(join(rig.box.home, '.claude/settings.json'), JSON.stringify({ editorMode: 'vim' }));
  const pane = await rig.launch({ options });
  await play(rig, pane, 1);
  await watchIdle(rig, pane);
  await expect.poll(async () => (await rig.box.state(pane)).conversation).toBeTruthy();

  await rig.box.shows(pane, 'INSERT');
  await expectRefusal(rig.box, pane, 'vim mode');
  await rig.press(pane, 'Escape');
  await expect.poll(() => rig.box.screen(pane)).not.toContain('INSERT');
  await expectRefusal(rig.box, pane, 'vim mode');
});
