import { setTimeout as delay } from 'node:timers/promises';
import { until } from '../../support/sandbox.ts';

/** A quick typist's pause between the last letter and Enter. */
const KEY_GAP_MS = 150;
const AT_EMPTY_PROMPT = /[$#%>❯] $/;

/** Works at a shell through tmux alone, and keeps a list of what really ran. */
export class Person {
  /** `{text, output, code, folder}`; `output` is undefined where it is not fixed. */
  ran = [];
  folder = '';

  /** `afterPause` can lengthen each pause. */
  constructor(box, pane, shell, afterPause) {
    Object.assign(this, { box, pane, shell, afterPause });
  }

  async pause() {
    await delay(KEY_GAP_MS);
    await this.afterPause();
  }

  async press(...keys) {
    await this.box.tmux('send-keys', '-t', this.pane, ...keys);
    await this.pause();
  }

  async type(text) {
    await this.box.tmux('send-keys', '-t', this.pane, '-l', '--', text.replace(/;$/, '\\;'));
    await this.sees(text.slice(-12));
    await this.pause();
  }

  async paste(text) {
    await this.box.tmux(
      'set-buffer',
      '-b',
      this.pane,
      text,
      ';',
      'paste-buffer',
      '-dp',
      '-b',
      this.pane,
      '-t',
      this.pane,
    );
    await this.sees(text.slice(-8));
    await this.pause();
  }

  async resize(width) {
    await this.box.tmux('resize-window', '-t', this.pane, '-x', String(width));
    // tmux tells a program of a second resize no sooner than this.
    await delay(400);
  }

  async run(text, output, code = 0) {
    await this.type(text);
    await this.enter({ text, output, code });
  }

  /** Presses Enter on what has been typed, which runs these commands. */
  async enter(...commands) {
    this.ran.push(...commands.map((command) => ({ code: 0, folder: this.folder, ...command })));
    await this.press('Enter');
    await this.waitForPrompt();
  }

  async drop(...keys) {
    for (const key of keys) await this.press(key);
    await this.waitForPrompt();
  }

  sees(text) {
    const letters = (words) => words.replace(/\s/g, '');
    return until(async () => {
      const screen = await this.box.screen(this.pane);
      if (!letters(screen).includes(letters(text))) throw new Error(`No "${text}" in:\n${screen}`);
    });
  }

  waitForPrompt() {
    const { box, pane } = this;
    return until(async () => {
      const seen = await box.tmux(
        'display',
        '-p',
        '-t',
        pane,
        '#{cursor_x} #{cursor_y}',
        ';',
        'capture-pane',
        '-p',
        '-t',
        pane,
      );
      const [cursor, ...rows] = seen.split('\n');
      const [x, y] = cursor.split(' ').map(Number);
      if (!AT_EMPTY_PROMPT.test((rows[y] ?? '').padEnd(x).slice(0, x))) throw new Error(`No prompt in:\n${seen}`);
    });
  }
}
