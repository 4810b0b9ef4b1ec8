import { expect, test } from 'vitest';
import { agentSession } from './script/agent.ts';
import { LINE_EDITING } from './script/line-editing.ts';
import { PROGRAMS } from './script/programs.ts';
import { PROMPTS } from './script/shell.ts';
import { playScript, Simulation } from './simulation.ts';

async function commandsAfter(script, options) {
  const { history, faults } = await playScript(script, options);
  expect(faults).toEqual([]);
  return history.filter(({ kind }) => kind === 'command').map(({ text }) => text);
}

test('a line that Ctrl-L left in scrollback is still no command after a restart', async () => {
  const script = async (simulation) => {
    simulation.shell.isUndisturbed = true;
    await LINE_EDITING.movedToTop(simulation.shell);
    await PROGRAMS.burst(simulation.shell);
    await simulation.shell.rest();
    await simulation.disturb('restart');
  };
  expect(await commandsAfter(script)).toHaveLength(2);
});

test('nor is one that it left while no daemon ran', async () => {
  const script = async ({ shell, daemon }) => {
    await shell.type('make');
    await daemon.stop();
    shell.pane.write(`\x1b[H\x1b[2J${shell.prompt}make`);
    await daemon.start();
    await shell.rest();
    await shell.enter('make');
  };
  expect(await commandsAfter(script)).toEqual(['make']);
});

test("a heredoc's prompt that the cursor is at on a restart is not taken for the shell's", async () => {
  const script = async ({ shell, daemon }) => {
    await daemon.stop();
    await shell.type('cat <<END\nheredoc> ');
    await daemon.start();
    await shell.type('leaves\nheredoc> END');
    await shell.enter('cat <<END\nleaves\nEND', () => shell.print(shell.lines(1)));
  };
  expect(await commandsAfter(script, { prompt: PROMPTS.starship })).toEqual(['cat <<END\nleaves\nEND']);
});

test.for([
  ['box# ', 'heredoc> '],
  ['[10:02] tea > ', '> '],
])('a prompt %j that is first seen above its continuation prompt %j is learned', async ([prompt, further]) => {
  const { history, faults } = await new Simulation(1).play(async (simulation) => {
    const shell = await simulation.openShell(prompt);
    await shell.type(`cat <<END\n${further}`);
    await simulation.daemon.start();
    await shell.type(`leaves\n${further}END`);
    await shell.enter('cat <<END\nleaves\nEND', () => shell.print(shell.lines(1)));
  });
  expect(faults).toEqual([]);
  expect(history.map(({ kind, text }) => [kind, text])).toEqual([['command', 'cat <<END\nleaves\nEND']]);
});

test.for([
  ['[work] :: ', 'cat <<END\n> leaves\n> ', 'END'],
  ['[me@h ~] ', 'echo "one\n> ', 'two"'],
  ['~/src ', 'for i in 1 2; do\nfor> echo $i\nfor> ', 'done'],
])('under a prompt %j of no usual look, first sight in %j invents nothing', async ([prompt, start, end]) => {
  const { history } = await new Simulation(1).play(async (simulation) => {
    const shell = await simulation.openShell(prompt);
    await shell.type(start);
    await simulation.daemon.start();
    await shell.type(end);
    await shell.enter(start + end, () => shell.print(shell.lines(1)));
    await shell.rest();
    await shell.run('make', () => shell.print(shell.lines(1)));
  });
  expect(history.filter(({ kind }) => kind !== 'output').map(({ text }) => text)).toEqual(['make']);
});

test.for(['restart', 'forget'])('a transient prompt is still known after a %s under a program', async (disturbance) => {
  const script = async (simulation) => {
    const { shell } = simulation;
    await shell.run('make', async () => {
      await shell.rest();
      await simulation.disturb(disturbance);
      await shell.rest();
    });
    await shell.run('touch kettle', undefined, { isHasty: true });
  };
  expect(await commandsAfter(script, { prompt: PROMPTS.transient, hasWakeUps: false })).toContain('touch kettle');
});

test("zsh's wrapped command keeps its own output when the daemon restarts under an agent", async () => {
  const script = async (simulation) => {
    const { shell, machine, clock } = simulation;
    await LINE_EDITING.wrappedByHand(shell);
    const restarted = clock.sleep(2500).then(() => simulation.disturb('restart'));
    await Promise.all([restarted, agentSession(shell, machine.transcripts, 'kimi', { turns: 2 })]);
  };
  expect(await commandsAfter(script, { isReporting: true })).toHaveLength(2);
});

test('a question that is open at a restart is logged once, though the screen was once cleared', async () => {
  const script = async (simulation) => {
    const { shell, daemon, truth, clock } = simulation;
    await PROGRAMS.builtIn(shell);
    await shell.run('clear', () => shell.write('\x1b[H\x1b[2J\x1b[3J'));
    await shell.rest();
    await daemon.stop();
    const asked = PROGRAMS.asking(shell);
    while (truth.events.at(-1).kind !== 'question') await clock.sleep(10);
    await Promise.all([daemon.start(), asked]);
  };
  const { history } = await playScript(script);
  expect(history.filter(({ kind }) => kind === 'question')).toHaveLength(1);
});

test("a prompt's header is not taken for the one that stood at the top of the screen before a restart", async () => {
  const script = async ({ shell, daemon }) => {
    await daemon.stop();
    await PROGRAMS.builtIn(shell);
    await daemon.start();
  };
  expect(await commandsAfter(script, { prompt: PROMPTS.transient })).toEqual(['echo baazq']);
});

test('a command that starts while its pane is being read after a restart gets its own line', async () => {
  const script = async ({ shell, daemon, machine }) => {
    await PROGRAMS.builtIn(shell);
    await shell.type('make');
    await daemon.stop();
    const { load } = machine.checkpoints;
    machine.checkpoints.load = async (id) => {
      await shell.enter('make', () => shell.print(shell.lines(1)));
      await shell.run('date', () => shell.print(shell.lines(1)), { isHasty: true });
      return load(id);
    };
    await daemon.start();
    await shell.rest();
  };
  expect(await commandsAfter(script, { isReporting: true })).toEqual(['echo baazq', 'make', 'date']);
});

test('commands that clear the screen stay in order across a restart with the clock set back', async () => {
  const script = async (simulation) => {
    await PROGRAMS.clearAndBuild(simulation.shell);
    await simulation.shell.rest();
    simulation.clock.jump(-3_600_000);
    await simulation.disturb('restart');
    await PROGRAMS.clearAndBuild(simulation.shell);
  };
  expect(await commandsAfter(script, { isReporting: true, hasWakeUps: false })).toHaveLength(6);
});

test('what is drawn over lines that the last daemon read sorts after its events', async () => {
  const script = async (simulation) => {
    const { shell } = simulation;
    await shell.run('cat', () => shell.print(shell.lines(40)));
    await shell.run('clear', () => shell.pane.write('\x1b[H\x1b[2J\x1b[3J'));
    await shell.rest();
    await simulation.disturb('restart');
    await PROGRAMS.clearAndBuild(shell);
  };
  const { history } = await playScript(script, { prompt: PROMPTS.transient, isReporting: true, hasWakeUps: false });
  expect(history.findLast(({ kind }) => kind === 'command').text).toMatch(/^clear && make/);
});

test("what yarn has printed at first sight does not make `$` the shell's transient prompt", async () => {
  const script = async ({ shell, daemon }) => {
    await daemon.stop();
    await shell.run('clear; yarn dev', async () => {
      shell.pane.write('\x1b[H\x1b[2J\x1b[3J$ vite\nready\n');
      await daemon.start();
      await shell.rest();
    });
    await shell.run('yarn build', () => shell.pane.write('$ tsc\n'));
  };
  const { history } = await playScript(script);
  expect(history.at(-1)).toMatchObject({ text: 'yarn build', body: '$ tsc' });
});

test('a line that was not yet known to have been entered is logged after a restart', async () => {
  const script = async ({ shell, daemon, clock }) => {
    await PROGRAMS.builtIn(shell);
    await shell.type('make');
    shell.pane.write('\n');
    await clock.sleep(100);
    await daemon.stop();
    await shell.execute('make', () => shell.print(shell.lines(2)));
    await shell.showPrompt();
    await daemon.start();
  };
  expect(await commandsAfter(script)).toContain('make');
});

test('a transient prompt is still known after a restart, though no line that showed it is left', async () => {
  const script = async (simulation) => {
    const { shell } = simulation;
    await shell.run('steep', async () => {
      await shell.rest();
      await simulation.disturb('forget');
      await shell.rest();
      await simulation.disturb('restart');
      await shell.rest();
    });
    // It is all drawn at once, so that no capture sees the line shortened.
    shell.pane.write(`ls${shell.shortened('ls')}\n`);
    shell.truth.add('command', 'ls');
    shell.pane.write(shell.prompt);
  };
  expect(await commandsAfter(script, { prompt: PROMPTS.transient })).toEqual(['ls']);
});

test.for([[['make']], [['make', 'ls']]])(
  'reported %j keep their exit codes wherever in a restart make ends',
  async ([texts]) => {
    for (let endMs = 0; endMs <= 300; endMs += 20) {
      const script = async ({ shell, daemon, machine, clock }) => {
        let started = null;
        await shell.run('make', async () => {
          await shell.print(shell.lines(2));
          await shell.rest();
          await daemon.stop();
          machine.load = 60;
          started = daemon.start();
          await clock.sleep(endMs);
        });
        for (const text of texts.slice(1)) await shell.run(text, () => shell.print(shell.lines(1)), { isHasty: true });
        await started;
      };
      const { history } = await playScript(script, { seed: endMs, isReporting: true });
      const ends = history
        .filter(({ kind }) => kind === 'command')
        .map(({ text, meta }) => [text, meta.running, meta.exit_code]);
      expect(ends, `after ${endMs} ms`).toEqual(texts.map((text) => [text, undefined, 0]));
    }
  },
);
