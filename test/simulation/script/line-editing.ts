const ERASE_LINE = '\r\x1b[K';

/** What a person does at a prompt without running the line as it stands. Each leaves the shell at an empty prompt. */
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

  /** Two lines and one Enter. bash draws no prompt between them. */
  async paste(shell) {
    // A screen that nobody saw before Enter cannot tell the second line from output.
    if (!shell.isReporting && !shell.isUndisturbed) return;
    const texts = [`touch ${shell.truth.word()}`, `cat ${shell.truth.word()}`];
    await shell.pause(50, 400);
    shell.pane.write(`\x1b[7m${texts.join('\x1b[27m\n\x1b[7m')}\x1b[27m`);
    await shell.rest();
    await shell.rest();
    if (!shell.pane.isOpen) return;
    shell.pane.write(`\x1b[A${ERASE_LINE}${shell.promptLine}${texts.join('\n')}\n`);
    await shell.execute(texts[0]);
    await shell.execute(texts[1], () => shell.print(shell.lines(2)));
    await shell.showPrompt();
  },
};
