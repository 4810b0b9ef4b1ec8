import { expect, test } from 'vitest';
import { agentSession } from './script/agent.ts';
import { PROMPTS } from './script/shell.ts';
import { playScript } from './simulation.ts';

/** Has every write stop after the last place where it has some words, long enough for a capture. */
function cutAfter(words, { shell, clock }) {
  shell.write = async (text) => {
    const cut = text.includes(words) ? text.lastIndexOf(words) + words.length : 0;
    shell.pane.write(text.slice(0, cut));
    if (cut > 0) await clock.sleep(300);
    shell.pane.write(text.slice(cut));
  };
}

test.each([
  ['codex', '• R', 1],
  ['codex', '  Work', 0],
  ['codex', '› Why is', 1],
  ['claude', '❯ ', 1],
  ['opencode', 'so sl', 0],
])('%s: a frame that is cut after "%s", over the last one, adds nothing', async (agent, words, asks) => {
  const { faults } = await playScript(async (simulation) => {
    cutAfter(words, simulation);
    await agentSession(simulation.shell, simulation.machine.transcripts, agent, { asks, turns: 2 });
  });
  expect(faults).toEqual([]);
});

test("an agent's messages follow its launch from a transient prompt that has not been seen before", async () => {
  const script = async ({ shell, machine }) => {
    await shell.type('kimi');
    machine.stall(600);
    shell.type = async () => {};
    await agentSession(shell, machine.transcripts, 'kimi', { asks: 0 });
  };
  const { history, faults } = await playScript(script, { prompt: PROMPTS.transient });
  expect(faults).toEqual([]);
  expect(history[0]).toMatchObject({ kind: 'command', text: 'kimi' });
});

test('an agent that is left and started again between two captures has two runs', async () => {
  const { history, faults } = await playScript(async ({ shell, machine, clock, truth }) => {
    const first = agentSession(shell, machine.transcripts, 'claude', { asks: 0, turns: 1 });
    while (!truth.events.some(({ kind }) => kind === 'reply')) await clock.sleep(10);
    await clock.sleep(300);
    const { pause } = shell;
    Object.assign(shell, { isHasty: true, pause: async () => {}, write: async (text) => shell.pane.write(text) });
    shell.rest = () => pause.call(shell, 900, 1300);
    await first;
    await agentSession(shell, machine.transcripts, 'claude', { asks: 0, turns: 1 });
  });
  expect(faults).toEqual([]);
  expect(history.filter(({ kind }) => kind === 'command')).toHaveLength(2);
});

test("an earlier run's input box does not stand in for one that is being drawn again", async () => {
  const { faults } = await playScript(
    async (simulation) => {
      const { shell, machine } = simulation;
      await agentSession(shell, machine.transcripts, 'kimi', { asks: 0, turns: 1 });
      cutAfter('Run this', simulation);
      await agentSession(shell, machine.transcripts, 'kimi', { asks: 1, turns: 1 });
    },
    { size: { width: 80, height: 40 } },
  );
  expect(faults).toEqual([]);
});

test.each([
  ['gemini', 'brew'],
  ['codex', 'interrupt)'],
])('%s: a forgotten prompt stays so when the first frame after is half drawn', async (agent, words) => {
  const { faults } = await playScript(async (simulation) => {
    const { shell, machine, truth, clock } = simulation;
    const session = agentSession(shell, machine.transcripts, agent, { asks: 1, turns: 1 });
    while (!truth.events.some(({ kind }) => kind === 'question')) await clock.sleep(10);
    await clock.sleep(400);
    cutAfter(words, simulation);
    await new Promise((resolve) => {
      const { write } = shell;
      shell.write = (text) => {
        resolve();
        return write(text);
      };
    });
    shell.pause = () => clock.sleep(1000);
    await simulation.disturb('forget');
    await session;
  });
  expect(faults).toEqual([]);
});
