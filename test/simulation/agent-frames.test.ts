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
