import { expect, test } from 'vitest';
import { agentSession } from './script/agent.ts';
import { LINE_EDITING } from './script/line-editing.ts';
import { PROGRAMS } from './script/programs.ts';
import { PROMPTS } from './script/shell.ts';
import { playScript } from './simulation.ts';
import { WAITS } from './world/pane.ts';

test.for([
  ['debian', false],
  ['transient', false],
  ['transient', true],
])('what runs is logged, and nothing else, under a %s prompt; shell-init: %s', async ([prompt, isReporting]) => {
  let ran = [];
  const script = async ({ shell, truth }) => {
    shell.isUndisturbed = true;
    for (const step of [PROGRAMS.builtIn, ...Object.values(LINE_EDITING), PROGRAMS.clearAndBuild]) await step(shell);
    ran = truth.events.map(({ text }) => text);
  };
  const { history, faults } = await playScript(script, { prompt: PROMPTS[prompt], isReporting });
  expect(faults).toEqual([]);
  expect(history.filter(({ kind }) => kind === 'command').map(({ text }) => text)).toEqual(ran);
});

test('Enter on an empty transient prompt does not make later commands private', async () => {
  const script = async ({ shell }) => {
    await shell.run('ls', () => shell.print(shell.lines(5)));
    await shell.rest();
    shell.pane.write('\r\x1b[A\x1b[J❯ \n');
    await shell.showPrompt();
    await shell.run('make', () => shell.print(shell.lines(1)));
  };
  const { history } = await playScript(script, { prompt: PROMPTS.transient });
  const commands = history.filter(({ kind }) => kind === 'command');
  expect(commands.map(({ text, meta }) => [text, meta.private])).toEqual([
    ['ls', undefined],
    ['make', undefined],
  ]);
});

test.for(['search', 'completion', 'cancelled'])(
  'a transient prompt is learned from a first command that is typed unseen, after a line left by: %s',
  async (editing) => {
    const script = async ({ shell }) => {
      await LINE_EDITING[editing](shell);
      await shell.run('touch kettle', undefined, { isHasty: true });
    };
    const { history, faults } = await playScript(script, { prompt: PROMPTS.transient, hasWakeUps: false });
    expect(faults).toEqual([]);
    expect(history.map(({ kind, text }) => [kind, text])).toEqual([['command', 'touch kettle']]);
  },
);

test('a report that is read just after a capture does not take the line left above the completions', async () => {
  const script = async ({ shell, machine }) => {
    const { pane } = shell;
    const { capture } = pane;
    const text = `cat ${shell.truth.word()}`;
    const entered = new Promise((resolve) => {
      pane.capture = (request) => {
        pane.capture = capture;
        const before = pane.capture(request);
        resolve(shell.enter(text, () => shell.print(shell.lines(1))));
        return before;
      };
    });
    machine.load = 60;
    pane.write(`${text}\n${text.slice(4)}  ${text.slice(4)}s\n${shell.prompt}${text}`);
    await entered;
  };
  for (const seed of [1, 2, 3]) expect((await playScript(script, { seed, isReporting: true })).faults).toEqual([]);
});

test("a heredoc's lines are not the prompts of an agent that starts under them", async () => {
  const script = async ({ shell, machine }) => {
    await shell.type('cat <<END\n> leaves\n> END');
    await shell.enter('cat <<END\nleaves\nEND');
    await agentSession(shell, machine.transcripts, 'gemini', { asks: 0 });
  };
  expect((await playScript(script)).faults).toEqual([]);
});

test.for([
  ['atuin', '\n  1 2ms  4s ago ls\n  > 7ms  1s ago make\n [    GLOBAL    ] ', 3],
  ['fzf', '\n  ls\n> make\n  2/2 +S ────\n> ', 4],
])("the list that %s opens at a prompt is nobody's output", async ([, list, rows]) => {
  const script = async ({ shell }) => {
    shell.pane.write(list);
    await shell.rest();
    shell.pane.write(`\r\x1b[${rows}A\x1b[J${shell.promptLine}`);
    await PROGRAMS.builtIn(shell);
  };
  const { history } = await playScript(script);
  expect(history.map(({ kind }) => kind)).toEqual(['command']);
});

test('a line above a search is not logged when the pane is resized before the search closes', async () => {
  const script = async ({ shell, clock }) => {
    clock.after(500, () => shell.pane.terminal.resize(70, 24));
    await LINE_EDITING.search(shell);
  };
  expect(await playScript(script)).toEqual({ history: [], faults: [] });
});

test('a command at a `❯` prompt, under indented output, is not a list that the command asks from', async () => {
  const script = async ({ shell }) => {
    await shell.run('leave', () => shell.print(['To come back, run:', '  resume']));
    await shell.run('pour', async () => {
      shell.pane.write('Name: ');
      shell.pane.job.wait = WAITS.line;
      await shell.rest();
      shell.pane.write('\n');
    });
  };
  const { history } = await playScript(script, { prompt: PROMPTS.transient });
  expect(history.filter(({ kind }) => kind === 'question').map(({ text }) => text)).toEqual(['Name:']);
});

test('a prompt that is drawn slowly does not cost the last command its line that looks like one', async () => {
  const script = async ({ shell, clock }) => {
    shell.isUndisturbed = true;
    shell.write = async (text) => {
      if (text !== shell.prompt) return shell.pane.write(text);
      for (const piece of [text.slice(0, 3), text.slice(3, 6), text.slice(6)]) {
        shell.pane.write(piece);
        await clock.sleep(200);
      }
    };
    await PROGRAMS.quoting(shell);
  };
  expect((await playScript(script, { isReporting: true, hasWakeUps: false })).faults).toEqual([]);
});

test.for([
  ['commands that wiped their lines', PROGRAMS.clearAndBuild],
  ["zsh's wrapped command", LINE_EDITING.wrappedByHand],
])('a command that is typed unseen at a transient prompt is logged after %s', async ([, first]) => {
  const script = async ({ shell }) => {
    shell.isUndisturbed = true;
    await first(shell);
    await shell.run('touch kettle', undefined, { isHasty: true });
  };
  const { history, faults } = await playScript(script, { prompt: PROMPTS.transient, hasWakeUps: false });
  expect(faults).toEqual([]);
  expect(history.at(-1)).toMatchObject({ kind: 'command', text: 'touch kettle' });
});

test('a prompt that is captured before its last space does not make commands of output that starts with its mark', async () => {
  const script = async ({ shell }) => {
    await shell.type('ls');
    shell.pane.write('\n');
    await shell.execute('ls');
    shell.pane.write('$');
    await shell.rest();
    shell.pane.write(' ');
    await shell.run('cat', () => shell.print(['$HOME is not set']));
  };
  expect((await playScript(script, { prompt: PROMPTS.bare })).faults).toEqual([]);
});

test("a paste's last command does not take the next line for its own because they share a word", async () => {
  const script = async ({ shell, machine }) => {
    await shell.type('\x1b[7mtouch lid\x1b[27m\n\x1b[7mcat kettle\x1b[27m');
    await shell.rest();
    shell.pane.write(`\x1b[A\r\x1b[K${shell.promptLine}touch lid\ncat kettle\n`);
    await shell.execute('touch lid', () => shell.rest());
    machine.stall(500);
    await shell.execute('cat kettle', () => shell.print(shell.lines(2)));
    await shell.showPrompt();
    await shell.type('cat <<END\n> ', { isHasty: true });
    await shell.rest();
  };
  const { history } = await playScript(script, { isReporting: true });
  expect(history.find(({ text }) => text === 'cat kettle').body).toMatch(/^steeping \w+\nsteeping \w+$/);
});

test('a reported command keeps its text when zsh breaks it before a space', async () => {
  const text = `cat ${'x'.repeat(61)} kettle`;
  const script = async ({ shell }) => {
    await shell.type(shell.wrappedByHand(shell.promptLine + text).slice(shell.promptLine.length), { isHasty: true });
    await shell.enter(text);
  };
  expect((await playScript(script, { isReporting: true })).faults).toEqual([]);
});

test('a line that rests at the edge of the pane, and is then completed, has not been entered', async () => {
  const script = async ({ shell }) => {
    await shell.type(`rm ${'x'.repeat(77 - shell.promptLine.length)}`);
    await shell.type('');
    await shell.type('/kettle');
    shell.pane.write('^C\n');
    await shell.showPrompt();
  };
  expect((await playScript(script)).faults).toEqual([]);
});

/** A reported program that prints a prompt, rests there for a while, and goes on with what looks like a command. */
function printingPrompt(restMs) {
  return ({ shell, clock }) =>
    shell.run('steep', async () => {
      await shell.rest();
      shell.pane.write(shell.promptLine);
      await clock.sleep(restMs);
      shell.pane.write('rm kettle\ndone\n');
      await shell.rest();
    });
}

test.for([
  ['output that a capture cuts just after a prompt stays output', 120, ['steep']],
  ["a prompt that rests is an inner shell's", 1000, ['steep', 'rm kettle']],
])('%s', async ([, restMs, commands]) => {
  const { history } = await playScript(printingPrompt(restMs), { isReporting: true });
  expect(history.filter(({ kind }) => kind === 'command').map(({ text }) => text)).toEqual(commands);
});
