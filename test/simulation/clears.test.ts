import { expect, test } from 'vitest';
import { agentSession } from './script/agent.ts';
import { LINE_EDITING } from './script/line-editing.ts';
import { PROGRAMS } from './script/programs.ts';
import { PROMPTS } from './script/shell.ts';
import { playScript } from './simulation.ts';

test('a first command that clears a new pane is logged', async () => {
  const { history, faults } = await playScript(({ shell }) => PROGRAMS.clearAndBuild(shell), { hasWakeUps: false });
  expect(history.filter(({ kind }) => kind === 'command')).toHaveLength(3);
  expect(faults).toEqual([]);
});

test('a clear that rests between its cursor-home and its erase has no output', async () => {
  const script = async ({ shell, truth }) => {
    await PROGRAMS.builtIn(shell);
    await shell.type('clear');
    shell.pane.write('\n\x1b[H');
    await shell.execute('clear', async () => {
      truth.disturb('clear');
      await shell.rest();
      shell.pane.write('\x1b[2J');
      await shell.rest();
      shell.pane.write('\x1b[3J');
    });
    await shell.showPrompt();
  };
  expect((await playScript(script, { prompt: PROMPTS.twoLines, isReporting: true })).faults).toEqual([]);
});

test.each([true, false])('a paste keeps its output after a restart (wake-ups: %s)', async (hasWakeUps) => {
  const script = async (simulation) => {
    await LINE_EDITING.paste(simulation.shell);
    await simulation.shell.rest();
    await simulation.disturb('restart');
  };
  const { history, faults } = await playScript(script, { hasWakeUps, isReporting: true });
  const commands = history.filter(({ kind }) => kind === 'command');
  expect(commands.map(({ body }) => body)).toEqual(['', 'steeping daazq\nsteeping eaazq']);
  expect(faults).toEqual([]);
});

test('a command that runs while no daemon does is logged once, under a transient prompt', async () => {
  const script = async ({ shell, daemon }) => {
    await daemon.stop();
    await PROGRAMS.builtIn(shell);
    await daemon.start();
  };
  const { history, faults } = await playScript(script, { prompt: PROMPTS.transient, isReporting: true });
  // The pane's first row has been drawn over, as a clear would leave it too.
  expect(history.map(({ kind, source, body }) => [kind, source, body])).toEqual([
    ['gap', 'screen', undefined],
    ['command', 'hook', 'baazq said'],
  ]);
  expect(faults).toEqual([]);
});

test('output that looks like a command is still whole after a restart', async () => {
  const script = async (simulation) => {
    simulation.shell.isUndisturbed = true;
    await PROGRAMS.quoting(simulation.shell);
    await simulation.shell.rest();
    await simulation.disturb('restart');
  };
  const { history } = await playScript(script, { isReporting: true });
  expect(history.map(({ body }) => body.split('\n').length)).toEqual([6]);
});

test('a forget takes with it the reports that no poll has read', async () => {
  const script = async (simulation) => {
    const { shell, machine } = simulation;
    const report = { shell: machine.pane.shell.pid, time: null, cwd: '/', known: 'text', previousExitCode: 0 };
    machine.pane.shellReports.push({ ...report, kind: 'start', text: 'cat secret' });
    await simulation.disturb('forget');
    await shell.rest();
  };
  expect((await playScript(script, { isReporting: true })).history).toEqual([]);
});

test("zsh's wrapped command stays whole when the daemon restarts under a program", async () => {
  const script = async (simulation) => {
    await LINE_EDITING.wrappedByHand(simulation.shell);
    await simulation.shell.run('sleep', () => simulation.disturb('restart'));
  };
  expect((await playScript(script, { isReporting: true })).faults).toEqual([]);
});

test('a first clear leaves a gap, though the next capture finds the same line typed again', async () => {
  const script = async ({ shell, truth }) => {
    const text = 'clear && make';
    await shell.type(text);
    await shell.execute(text, () => truth.disturb('clear'));
    shell.pane.write(`\x1b[H\x1b[2J\x1b[3Jbuilt\n${shell.prompt}${text}`);
  };
  const { history } = await playScript(script, { hasWakeUps: false });
  expect(history.map(({ kind }) => kind)).toContain('gap');
});

test("a clear's cursor-home does not bring back the agent whose last frame is still on the screen", async () => {
  const script = async ({ shell, machine, truth }) => {
    await agentSession(shell, machine.transcripts, 'kimi', { turns: 1, asks: 0 });
    await shell.run('clear', async () => {
      truth.disturb('clear');
      shell.pane.write('\x1b[H');
      await shell.rest();
      shell.pane.write('\x1b[2J\x1b[3J');
    });
  };
  expect((await playScript(script)).faults).toEqual([]);
});

test('the start of a heredoc is no command, though the screen is cleared before its end is seen', async () => {
  const script = async ({ shell }) => {
    await shell.type('cat <<END\n> leaves');
    shell.pane.write(`\x1b[H\x1b[2J\x1b[3Jbuilt\n${shell.prompt}`);
  };
  expect((await playScript(script)).faults).toEqual([]);
});

test('a program that wipes the screen, and only then prints its lines again, has each once', async () => {
  const script = async ({ shell, truth }) => {
    await shell.run('board', async () => {
      const lines = shell.lines(8);
      await shell.print(lines);
      await shell.rest();
      truth.disturb('clear');
      shell.pane.write('\x1b[H\x1b[2J\x1b[3J');
      await shell.rest();
      shell.pane.write(`${lines.join('\n')}\n`);
      await shell.rest();
    });
  };
  expect((await playScript(script, { prompt: PROMPTS.starship })).faults).toEqual([]);
});

test("a clear's cursor-home does not enter the wrapped command that it lands in", async () => {
  const script = async ({ shell, truth }) => {
    await shell.run(shell.longCommand(), () => shell.print(shell.lines(21)));
    await shell.run('clear', async () => {
      truth.disturb('clear');
      shell.pane.write('\x1b[H');
      await shell.rest();
      shell.pane.write('\x1b[2J\x1b[3J');
    });
  };
  expect((await playScript(script, { prompt: PROMPTS.bare })).faults).toEqual([]);
});

test.for([
  ['clear', 0],
  ['clear && make', 2],
])('a line that is cancelled while tmux stalls does not stand in for %j', async ([text, lines]) => {
  const script = async ({ shell, machine, truth }) => {
    await PROGRAMS.builtIn(shell);
    await shell.type('rm -r kettle');
    machine.stall(2500);
    shell.pane.write('^C\n');
    await shell.showPrompt();
    await shell.run(text, () => {
      truth.disturb('clear');
      shell.pane.write('\x1b[H\x1b[2J\x1b[3J');
      return shell.print(shell.lines(lines));
    });
  };
  expect((await playScript(script)).faults).toEqual([]);
});

test('output with a word that starts as the typed line did is not taken for a shortened prompt', async () => {
  const script = async ({ shell, machine }) => {
    await shell.type('c');
    machine.stall(500);
    shell.pane.write('lear && make\n\x1b[H\x1b[2J\x1b[3J');
    await shell.execute('clear && make', () => shell.print(['steeping chai', 'steeping sencha']));
    await shell.showPrompt();
  };
  const { history } = await playScript(script, { prompt: PROMPTS.bare });
  expect(history.map(({ text }) => text)).not.toContain('sencha');
});
