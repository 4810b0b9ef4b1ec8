import { expect, test } from 'vitest';
import { agentSession } from './script/agent.ts';
import { PROGRAMS } from './script/programs.ts';
import { PROMPTS } from './script/shell.ts';
import { playScript, Simulation, seededScript } from './simulation.ts';

test('a seed repeats exactly', async () => {
  const timeline = async (seed) => {
    const simulation = new Simulation(seed);
    await simulation.play(seededScript);
    return simulation.daemon.messages.map(({ at, type, data }) => [at, type, data.event?.text]);
  };
  const first = await timeline(7);
  expect(await timeline(7)).toEqual(first);
  expect(await timeline(8)).not.toEqual(first);
});

test('a pane that closes while a forget waits for tmux is forgotten', async () => {
  const { history, faults } = await playScript(async ({ shell, machine, daemon, clock, truth }) => {
    await PROGRAMS.builtIn(shell);
    await shell.rest();
    machine.stall(500);
    const forgetting = truth.disturb('forget');
    const forgotten = daemon.watcher.forgetter.forget(machine.pane.id);
    await clock.sleep(100);
    machine.closePane();
    await forgotten;
    forgetting.doneAt = clock.now();
  });
  expect({ history, faults }).toEqual({ history: [], faults: [] });
});

test('closing a pane does not wait for a capture that tmux holds up', async () => {
  await playScript(async ({ machine, daemon, clock }) => {
    machine.stall(60_000);
    const polled = daemon.pane.refresh();
    await clock.sleep(10);
    await Promise.all([daemon.pane.close(), polled]);
    expect(clock.now()).toBeLessThan(10_000);
    machine.closePane();
  });
});

test.each(['a poll', 'first sight'])('a pane that closes while its agent is read at %s asks nothing', async (when) => {
  const { faults } = await playScript(async ({ shell, machine, daemon, clock, truth }) => {
    const { transcripts } = machine;
    const { bind } = transcripts;
    transcripts.bind = async (evidence) => {
      if (!evidence.rows.join().includes('proceed?')) return bind.call(transcripts, evidence);
      truth.disturb('close');
      machine.closePane();
      await clock.sleep(1000);
      return null;
    };
    if (when === 'first sight') await daemon.stop();
    const session = agentSession(shell, transcripts, 'claude', { isBound: true, asks: 1 });
    while (!truth.events.some(({ kind }) => kind === 'question')) await clock.sleep(10);
    await clock.sleep(300);
    if (when === 'first sight') {
      truth.disturb('restart').doneAt = clock.now();
      await daemon.start();
    } else daemon.agents.setSession(machine.pane.id, { ended: true });
    await session;
    expect(daemon.pane.record.toJSON()).toMatchObject({ closed: true, activity: 'idle', question: null });
  });
  expect(faults).toEqual([]);
});

test.each(Object.keys(PROMPTS))('wherever a capture cuts the %s prompt, none of it is output', async (name) => {
  const prompt = PROMPTS[name];
  for (let cut = 1; cut < prompt.length; cut++) {
    const { history, faults } = await playScript(
      async ({ shell }) => {
        shell.showPrompt = async () => {
          shell.pane.write(prompt.slice(0, cut));
          await shell.clock.sleep(250);
          shell.pane.write(prompt.slice(cut));
        };
        await PROGRAMS.builtIn(shell);
      },
      { prompt },
    );
    expect(faults).toEqual([]);
    expect(history.map(({ body }) => body)).toEqual([expect.stringMatching(/^\w+ said$/)]);
  }
});

test("a capture that cuts opencode's row of options makes no question of its own", async () => {
  const { history, faults } = await playScript(async ({ shell, machine }) => {
    const write = shell.write.bind(shell);
    shell.write = async (frame) => {
      const cut = frame.indexOf('Reject') + 1;
      if (cut > 0) shell.pane.write(frame.slice(0, cut));
      await shell.clock.sleep(200);
      await write(frame.slice(cut));
    };
    await agentSession(shell, machine.transcripts, 'opencode', { asks: 1 });
  });
  expect(faults).toEqual([]);
  expect(history.map(({ kind }) => kind)).toContain('question');
});

test('the command that loads shell-init is logged, though its shell reports before a capture shows it entered', async () => {
  const { history } = await playScript(async ({ shell, machine, daemon }) => {
    await shell.type('. ./init');
    const { info } = machine.processes;
    machine.processes.info = (pid) => {
      machine.processes.info = info;
      shell.pane.write(`\n${shell.prompt}`);
      shell.pane.shellReports.push({ kind: 'prompt', shell: shell.pane.shell.pid });
      return info(pid);
    };
    await daemon.pane.refresh();
  });
  expect(history.map(({ text }) => text)).toEqual(['. ./init']);
});

test.for([false, true])(
  'a full-screen agent that starts just after a resize follows its launch; shell-init: %s',
  async (isReporting) => {
    const script = async ({ shell, machine }) => {
      await shell.type('opencode');
      machine.stall(1000);
      shell.type = async () => shell.pane.terminal.resize(70, 24);
      await agentSession(shell, machine.transcripts, 'opencode', { asks: 0 });
    };
    expect((await playScript(script, { isReporting })).faults).toEqual([]);
  },
);

test('a capture that cuts output just after what looks like a prompt makes no command of it', async () => {
  const script = async ({ shell, machine, clock }) => {
    await shell.run('cat', async () => {
      await shell.rest();
      const { length } = machine.pane.captures;
      shell.pane.write(shell.prompt);
      while (machine.pane.captures.length === length) await clock.sleep(1);
      await clock.sleep(5);
      shell.pane.write('rm kettle\n');
    });
  };
  const { history } = await playScript(script, { isReporting: true, hasWakeUps: false });
  expect(history.filter(({ kind }) => kind === 'command').map(({ text }) => text)).toEqual(['cat']);
});

test('a pane that closes under the first line of its prompt does not have that for output', async () => {
  const script = async (simulation) => {
    const { shell, clock } = simulation;
    await PROGRAMS.builtIn(shell);
    await shell.type('ls');
    shell.pane.write('\n');
    await shell.execute('ls', () => shell.rest());
    shell.pane.write(shell.prompt.slice(0, -2));
    await clock.sleep(250);
    await simulation.disturb('close');
  };
  expect((await playScript(script, { prompt: PROMPTS.starship })).faults).toEqual([]);
});
