const ERASE_LINE = '\r\x1b[K';

/** What a person does at a prompt beyond typing a line and entering it. Each leaves the shell at an empty prompt. */
export const LINE_EDITING = {
  /** Tab, Tab, Ctrl-U. */
  async completion(shell) {
    const text = `rm -r ${shell.truth.word()}/`;
    await shell.type(text);
    await shell.write(`\nalpha.ts  beta.ts\n${shell.prompt}${text}`);
    await shell.rest();
    shell.pane.write(`${ERASE_LINE}${shell.promptLine}`);
  },

  async cancelled(shell) {
    await shell.type(`rm ${shell.truth.word()}`);
    shell.pane.write('^C\n');
    await shell.showPrompt();
  },

  /** fish's Ctrl-R, then Escape. */
  async search(shell) {
    const text = `rm ${shell.truth.word()}`;
    shell.pane.write(`${text}\nsearch: \n► ${text}\x1b[A\r\x1b[8C`);
    await shell.rest();
    shell.pane.write(`\x1b[A\r\x1b[J${shell.promptLine}`);
  },

  /** fish complains, and draws the line again. Then Ctrl-U. */
  async refused(shell) {
    if (!shell.isTellable) return;
    const text = `rm ${shell.truth.word()} )`;
    await shell.type(text);
    shell.pane.write(`\nfish: Unexpected ')' for unopened parenthesis\n${text}\n${'^'.padStart(text.length)}\n`);
    await shell.showPrompt();
    await shell.write(text);
    await shell.rest();
    shell.pane.write(`${ERASE_LINE}${shell.promptLine}`);
  },

  /** Ctrl-L puts the screen in the history, with the line on it. */
  async movedToTop(shell) {
    if (!shell.isTellable) return;
    const text = `cat ${shell.truth.word()}`;
    const typedAt = await shell.type(text);
    shell.pane.write(`\x1b[H\x1b[2J${shell.prompt}${text}`);
    await shell.rest();
    await shell.enter(text, () => shell.print(shell.lines(2)), { typedAt });
  },

  /** After a resize the shell draws its line again from the cursor's row, and leaves the start of the old one above. */
  async redrawn(shell) {
    if (!shell.isTellable) return;
    const text = shell.longCommand();
    const typedAt = await shell.type(text);
    const { width, height } = shell.pane.terminal.size;
    shell.pane.terminal.resize(width === 80 ? 70 : 80, height);
    shell.pane.write(`${ERASE_LINE}${shell.isTransient ? shell.prompt : shell.promptLine}${text}`);
    await shell.rest();
    await shell.enter(text, () => shell.print(shell.lines(2)), { typedAt, rows: 2 });
  },

  async wrappedByHand(shell) {
    if (!shell.isTellable) return;
    shell.pane.shell.argv = ['zsh'];
    // The shell is seen to be zsh before anything is typed.
    await shell.write('');
    await shell.rest();
    const text = shell.longCommand();
    const shown = shell.wrappedByHand(shell.promptLine + text).slice(shell.promptLine.length);
    const typedAt = await shell.type(shown, { isHasty: shell.isHasty });
    await shell.enter(text, () => shell.print(shell.lines(2)), { typedAt, rows: 2 });
  },

  /** A heredoc, under the shell's continuation prompt. */
  async continued(shell) {
    const more = shell.random.pick(['> ', '∙ ', 'heredoc> ']);
    const [first, ...rest] = [`cat <<END ${shell.truth.word()}`, 'leaves', 'END'];
    const typedAt = await shell.type(first, { isHasty: true });
    shell.pane.write(shell.shortened(first));
    for (const line of rest) {
      shell.pane.write(`\n${more}`);
      await shell.type(line, { isHasty: true });
      await shell.pause(0, 500);
    }
    await shell.enter([first, ...rest].join('\n'), () => shell.print(shell.lines(2)), { typedAt, rows: 0 });
  },

  /** Two lines and one Enter. bash draws no prompt between them. */
  async paste(shell) {
    if (!shell.isTellable) return;
    const texts = [`touch ${shell.truth.word()}`, `cat ${shell.truth.word()}`];
    await shell.pause(50, 400);
    shell.pane.write(`\x1b[7m${texts.join('\x1b[27m\n\x1b[7m')}\x1b[27m`);
    await shell.rest();
    await shell.rest();
    if (!shell.pane.isOpen) return;
    const text = texts.join('\n');
    shell.pane.write(`\x1b[A${ERASE_LINE}${shell.promptLine}${text}${shell.shortened(text, 2)}\n`);
    await shell.execute(texts[0]);
    await shell.execute(texts[1], () => shell.print(shell.lines(2)));
    await shell.showPrompt();
  },
};
