import { expect, test } from 'vitest';
import { agentSession } from './script/agent.ts';
import { LINE_EDITING } from './script/line-editing.ts';
import { PROGRAMS } from './script/programs.ts';
import { PROMPTS } from './script/shell.ts';
import { playScript } from './simulation.ts';

/** Plays a step, and forgets the pane as soon as the cursor's row has some text. */
function forgettingAt(shown, step) {
  return async (simulation) => {
    const { shell, clock } = simulation;
    const cursorRow = () => {
      const { rows, cursor } = shell.pane.terminal.capture({ rows: 0, skip: 0 }).screen;
      return rows[cursor.y];
    };
    shell.isUndisturbed = true;
    const played = step(shell);
    while (!shown.test(cursorRow())) await clock.sleep(1);
    await Promise.all([simulation.disturb('forget'), played]);
  };
}

test.for([
  ['a line that Ctrl-L then draws again', /cat \w+zq$/, LINE_EDITING.movedToTop],
  ['a heredoc', /leaves$/, LINE_EDITING.continued],
  ['a paste', /^cat/, LINE_EDITING.paste],
])('a forget while %s is being typed invents nothing, and loses nothing without a gap', async ([, shown, step]) => {
  for (const isReporting of [false, true]) {
    expect((await playScript(forgettingAt(shown, step), { isReporting })).faults).toEqual([]);
  }
});

test('a reported command whose line was forgotten brings back nothing from above it', async () => {
  const script = async (simulation) => {
    const { shell } = simulation;
    await PROGRAMS.builtIn(shell);
    await shell.type('sleep 1\nsleep 2');
    await simulation.disturb('forget');
    shell.pane.write('\n');
    for (const text of ['sleep 1', 'sleep 2']) await shell.execute(text, () => shell.rest());
    await shell.showPrompt();
  };
  expect((await playScript(script, { isReporting: true })).faults).toEqual([]);
});

test('a command that clears the screen is logged when it is entered straight after a forget', async () => {
  const script = async (simulation) => {
    const { shell } = simulation;
    await shell.type('clear && make');
    await shell.rest();
    await simulation.disturb('forget');
    await shell.enter('clear && make', () => shell.pane.write('\x1b[H\x1b[2J\x1b[3J'));
  };
  expect((await playScript(script, { hasWakeUps: false })).history[0]).toMatchObject({ text: 'clear && make' });
});

test('a forget at an empty prompt takes nothing off the prompt', async () => {
  const script = async (simulation) => {
    await PROGRAMS.builtIn(simulation.shell);
    await simulation.shell.rest();
    await simulation.disturb('forget');
    expect(simulation.machine.marks.get().forgotten.open_lines).toEqual([]);
  };
  await playScript(script, { prompt: PROMPTS.transient });
});

test('turns that a clock set back dates before a forget leave a gap', async () => {
  const script = async (simulation) => {
    await simulation.disturb('forget');
    simulation.clock.jump(-3_600_000);
    await agentSession(simulation.shell, simulation.machine.transcripts, 'claude', { isBound: true });
  };
  const { history, faults } = await playScript(script);
  expect(faults).toEqual([]);
  expect(history.map(({ meta }) => meta?.reason)).toContain('forgotten');
});

test('forgotten output that has no newline does not come back with the prompt that follows it', async () => {
  const script = async (simulation) => {
    const { shell } = simulation;
    await shell.run('printf', () => shell.write(shell.truth.word()));
    await shell.type('ls');
    await simulation.disturb('forget');
    await shell.type('\b\b\x1b[K');
    await PROGRAMS.builtIn(shell);
  };
  expect((await playScript(script)).faults).toEqual([]);
});

test('an agent whose name was typed before a forget still has its launch', async () => {
  const script = async (simulation) => {
    const { shell, machine } = simulation;
    const typedAt = await shell.type('kimi');
    await simulation.disturb('forget');
    machine.stall(600);
    shell.type = async () => typedAt;
    await agentSession(shell, machine.transcripts, 'kimi', { asks: 0, turns: 1 });
  };
  expect((await playScript(script)).history[0]).toMatchObject({ kind: 'command', text: '…' });
});

/** Plays a session with an agent, and does something as soon as it asks. */
async function onceAsked({ shell, machine, truth, clock }, options, act) {
  const session = agentSession(shell, machine.transcripts, 'qwen', { asks: 1, turns: 1, ...options });
  while (!truth.events.some(({ kind }) => kind === 'question')) await clock.sleep(1);
  await clock.sleep(300);
  await Promise.all([act(), session]);
}

test("a program's forgotten question is not logged again after a restart", async () => {
  const script = async (simulation) => {
    const asked = PROGRAMS.asking(simulation.shell);
    while (!simulation.daemon.pane.record.status.question) await simulation.clock.sleep(1);
    await simulation.disturb('forget');
    await simulation.daemon.stop();
    await Promise.all([simulation.daemon.start(), asked]);
  };
  const { history } = await playScript(script);
  expect(history.filter(({ kind }) => kind === 'question')).toHaveLength(1);
});

test("nor is an agent's", async () => {
  const script = (simulation) =>
    onceAsked(simulation, {}, async () => {
      await simulation.disturb('forget');
      await simulation.daemon.stop();
      await simulation.daemon.start();
    });
  const { history } = await playScript(script);
  expect(history.filter(({ kind }) => kind === 'question')).toHaveLength(1);
});

test('a reply that came while no daemon ran follows the forgotten question', async () => {
  const script = (simulation) =>
    onceAsked(simulation, { isBound: true }, async () => {
      await simulation.disturb('forget');
      await simulation.daemon.stop();
      while (!simulation.truth.events.some(({ kind }) => kind === 'reply')) await simulation.clock.sleep(1);
      await simulation.daemon.start();
    });
  const { history } = await playScript(script);
  expect(history.slice(0, 2).map(({ kind }) => kind)).toEqual(['question', 'reply']);
});

test('turns from before the clock was set back are forgotten too', async () => {
  const script = (simulation) =>
    onceAsked(simulation, { isBound: true }, async () => {
      simulation.clock.jump(-3_600_000);
      await simulation.disturb('forget');
    });
  expect((await playScript(script)).history.map(({ kind }) => kind)).not.toContain('prompt');
});
