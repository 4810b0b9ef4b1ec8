import { WAITS } from '../world/pane.ts';

const WIPE = '\x1b[H\x1b[2J\x1b[3J';

/** Things that a person runs at a shell. Each leaves it at its prompt. */
export const PROGRAMS = {
  builtIn(shell) {
    const word = shell.truth.word();
    return shell.run(`echo ${word}`, () => shell.print([`${word} said`]), { isBuiltIn: true });
  },

  silent(shell) {
    return shell.run(`touch ${shell.truth.word()}`);
  },

  async repeated(shell) {
    const text = `date ${shell.truth.word()}`;
    for (let times = shell.random.int(2, 3); times > 0; times--)
      await shell.run(text, () => shell.print(shell.lines(1)));
  },

  burst(shell) {
    const lines = shell.lines(shell.random.pick([3, 12, 30, 90]));
    return shell.run(`cat ${shell.truth.word()}`, () => shell.print([...lines, `${'long '.repeat(25)}${lines[0]}s`]));
  },

  slow(shell) {
    return shell.run(`make ${shell.truth.word()}`, async () => {
      for (let steps = shell.random.int(2, 4); steps > 0; steps--) {
        await shell.print(shell.lines(shell.random.int(1, 6)));
        await shell.pause(20, 700);
      }
      if (shell.random.chance(0.5)) await shell.print([`Error: no water in ${shell.truth.word()}`]);
    });
  },

  /** Draws each frame of its progress over the last, as test runners do. */
  progress(shell) {
    return shell.run(`test ${shell.truth.word()}`, async () => {
      for (let step = 1; step <= 3; step++) {
        const frame = [` running ${shell.truth.word()}`, ` Tests ${step} of 3`];
        await shell.print(frame);
        await shell.pause(20, 500);
        shell.pane.write('\x1b[2A\x1b[J');
        for (const line of shell.command.output.slice(-frame.length)) Object.assign(line, { at: null, isErased: true });
        await shell.print(shell.lines(1));
      }
    });
  },

  /** Prints a line that looks like an entered one, and ends well before its slow prompt is drawn. */
  async quoting(shell) {
    // Scrollback that is read again after a restart has no reports to go with it.
    if (!shell.isReporting || !shell.isUndisturbed) return;
    const lines = [`${shell.promptLine}rm ${shell.truth.word()}`, ...shell.lines(5)];
    shell.promptMs = 200;
    await shell.run(`cat ${shell.truth.word()}`, () => shell.print(lines));
    shell.promptMs = 0;
  },

  asking(shell) {
    return shell.run(`pour ${shell.truth.word()}`, async () => {
      const word = shell.truth.word();
      const question = shell.random.pick([`Pour ${word}? [y/N]`, `${word} eingießen [J/n]`, `Nom de ${word} :`]);
      const asked = shell.truth.add('question', question);
      const line = { text: `${question} y`, at: null };
      shell.command.output.push(line);
      shell.pane.write(`${question} `);
      shell.pane.job.wait = WAITS.line;
      await shell.rest();
      shell.pane.job.wait = WAITS.busy;
      await shell.write('y\n');
      asked.answeredAt = shell.clock.now();
      shell.truth.noteWritten(question);
      line.at = shell.clock.now();
      await shell.print(shell.lines(1));
    });
  },

  /** Rests after text that only looks like a question. */
  labelling(shell) {
    return shell.run(`brew ${shell.truth.word()}`, async () => {
      const label = shell.random.pick([`Brewing ${shell.truth.word()}:`, `Brew ${shell.truth.word()}? [y/N]`]);
      const line = { text: `${label} assumed`, at: null };
      shell.command.output.push(line);
      await shell.write(`${label} `);
      await shell.rest();
      await shell.write('assumed\n');
      line.at = shell.clock.now();
    });
  },

  async clear(shell) {
    await PROGRAMS.burst(shell);
    const wipe = () => {
      shell.truth.disturb('clear');
      return shell.write(WIPE);
    };
    await shell.run('clear', wipe, { isHasty: false });
  },

  /** The same line several times, and the same screen after each. */
  async clearAndBuild(shell) {
    const text = `clear && make ${shell.truth.word()}`;
    for (let times = 0; times < 3; times++) {
      const build = async () => {
        shell.truth.disturb('clear');
        shell.pane.write(WIPE);
        await shell.pause(0, 40);
        await shell.print(shell.lines(2));
      };
      await shell.run(text, build, { isHasty: false });
    }
  },

  pager(shell) {
    return shell.run(`less ${shell.truth.word()}`, async () => {
      await shell.write(`\x1b[?1049h\x1b[H${shell.lines(10).join('\n')}\n:`);
      await shell.pause(10, 1200);
      await shell.write('\x1b[?1049l');
    });
  },

  /** Prints all its lines again when the pane is resized, as many programs with an inline interface do. */
  repainting(shell) {
    return shell.run(`board ${shell.truth.word()}`, async () => {
      const lines = shell.lines(shell.random.pick([8, 40]));
      await shell.print(lines);
      await shell.rest();
      await shell.rest();
      const { width, height } = shell.pane.terminal.size;
      shell.pane.terminal.resize(width === 80 ? 70 : 80, height);
      shell.truth.disturb('clear');
      shell.pane.write(WIPE);
      await shell.write(lines.map((line) => `${line}\n`).join(''));
      await shell.rest();
    });
  },
};
