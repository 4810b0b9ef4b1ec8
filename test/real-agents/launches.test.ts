import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { act } from '../control/support.ts';
import { wholeHistory } from '../support/history.ts';
import { panePath } from '../support/sandbox.ts';
import { rigFor } from './rig.ts';

const WORDS = ['one', 'two', 'three', 'four', 'five'];
const promptOf = (word) => `Pour cup ${word}`;
const scenario = {
  turns: WORDS.map((word) => ({ prompt: promptOf(word), steps: [{ text: `Cup ${word} is full.` }] })),
};

async function watched(agent) {
  const rig = await rigFor(agent, scenario);
  const { box } = rig;
  const shell = await box.pane();
  await box.start();
  const say = async (pane, word) => {
    await rig.submit(pane, promptOf(word));
    await box.shows(pane, `Cup ${word} is full.`);
    await expect.poll(() => box.state(pane)).toMatchObject({ tool: agent, activity: 'idle' });
  };
  const told = async (pane) => {
    const { events } = await wholeHistory(box, pane);
    return events.filter(({ kind }) => kind === 'prompt').map(({ source, text }) => `${source}: ${text}`);
  };
  return { rig, box, shell, say, told };
}

test.each([
  ['its name', []],
  ['its id', ['-c', 'tui.terminal_title=["activity","thread-id"]']],
])('Codex, with %s in the title, keeps every turn through two rewinds', async (_, args) => {
  const { rig, box, say, told } = await watched('codex');
  const pane = await rig.launch({ args });
  const rollouts = () =>
    readdirSync(join(box.home, '.codex/sessions'), { recursive: true }).filter((name) => name.endsWith('.jsonl'));
  async function rewind(word) {
    await rig.press(pane, 'Escape', 'Escape');
    await box.shows(pane, 'rewind');
    await rig.press(pane, 'Enter');
    await box.shows(pane, new RegExp(`─\\n› ${promptOf(word)}`));
    await rig.press(pane, 'C-u');
  }

  await say(pane, 'one');
  await say(pane, 'two');
  await rewind('two');
  await say(pane, 'three');
  await say(pane, 'four');
  await rewind('four');
  await say(pane, 'five');

  expect(rollouts()).toHaveLength(3);
  await expect.poll(() => told(pane)).toEqual(WORDS.map((word) => `transcript: ${promptOf(word)}`));
  const { conversation } = await box.state(pane);
  expect(await box.get(`${panePath(pane)}/conversations`)).toMatchObject([{ id: conversation }]);
});

test.each([
  ['claude', (command) => shellQuote('script', '-qc', command, '/dev/null')],
  ['claude', (command) => `unshare --user --map-current-user --pid --fork --mount-proc ${command}`],
  ['pi', (command) => shellQuote('script', '-qc', command, '/dev/null')],
])('%s is bound behind a wrapper (%#)', async (agent, wrap) => {
  const { rig, say, told } = await watched(agent);
  const pane = await rig.launch({ wrap });
  await say(pane, 'one');
  await expect.poll(() => told(pane)).toEqual([`transcript: ${promptOf('one')}`]);
});

test('pi is bound, listed and resumed with its sessions in a folder of its own', async () => {
  const { rig, box, say, told } = await watched('pi');
  const pane = await rig.launch({ args: ['--session-dir', '../kept'], options: { '@panelog-allow-input': 'on' } });
  const first = [`transcript: ${promptOf('one')}`];
  await say(pane, 'one');
  await expect.poll(() => told(pane)).toEqual(first);
  const { conversation: id } = await box.state(pane);
  await rig.submit(pane, '/new');
  await say(pane, 'two');
  await expect.poll(() => told(pane)).toHaveLength(2);

  expect(await box.get(`${panePath(pane)}/conversations`)).toMatchObject([{ title: promptOf('two') }, { id }]);
  const { pane_id: resumed } = await act(box, pane, 'resume', { agent: 'pi', id });
  await box.shows(resumed, 'Cup one is full.');
  await say(resumed, 'three');
  await expect.poll(() => told(resumed)).toEqual([...first, `transcript: ${promptOf('three')}`]);
});

test('a subcommand that fails keeps its error', async () => {
  const { box, shell } = await watched('codex');
  await box.type(shell, 'codex delete no-such-thread');
  await expect.poll(() => box.texts(shell, 'error')).toEqual([expect.stringMatching(/error/i)]);
  expect(await box.state(shell)).toMatchObject({ tool: 'shell' });
});
