import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { readProcStat } from '../../src/process/proc-stat.ts';
import { attempt } from '../../src/util/attempt.ts';
import { until } from '../support/sandbox.ts';

/** A quick typist's pause between the last letter and Enter. */
const KEY_GAP_MS = 150;
const AT_EMPTY_PROMPT = /[$#%>❯] $/;

/** Works at a shell through tmux alone, and keeps a list of what really ran. */
export class Person {
  /** `{text, output, code, folder}`; `output` is undefined where it is not fixed. */
  ran = [];
  folder = '';
  #pid;

  /** `look` lasts until the daemon has seen the screen. */
  constructor(client, pane, shell, { look, looksInEachPause }) {
    Object.assign(this, { client, pane, shell, look, looksInEachPause });
  }

  tmux(command, ...args) {
    return this.client.run(command, '-t', this.pane, ...args);
  }

  /** On a busy machine it lasts until the shell has done with the last key, as a person would wait for it. */
  async pause(ms = KEY_GAP_MS) {
    await delay(ms);
    this.#pid ??= Number(await this.tmux('display', '-p', '#{pane_pid}'));
    await until(() => {
      if (isWorking(this.#pid)) throw new Error(`The shell in ${this.pane} never rests.`);
    });
    if (this.looksInEachPause) await this.look();
  }

  async press(key) {
    await this.tmux('send-keys', key);
    await this.pause();
  }

  async type(text) {
    await this.tmux('send-keys', '-l', '--', text);
    await this.sees(text.slice(-12));
    await this.pause();
  }

  async paste(text) {
    await this.client.run('set-buffer', '-b', this.pane, text);
    await this.tmux('paste-buffer', '-dp', '-b', this.pane);
    await this.sees(text.slice(-8));
    await this.pause();
  }

  async resize(width) {
    await this.tmux('resize-window', '-x', String(width));
    // tmux tells a program of a second resize no sooner than this.
    await this.pause(400);
  }

  async run(text, output, code = 0) {
    await this.type(text);
    await this.enter({ text, output, code });
  }

  /** Output that is erased before any capture is gone for good, so the daemon gets to see it first. */
  async runClearing(text, output) {
    await this.look();
    await this.run(text, output);
  }

  /** Presses Enter on what has been typed, which runs these commands. */
  async enter(...commands) {
    this.#noteRan(commands);
    await this.drop('Enter');
  }

  /** Enters what has been typed, and types the next command while that runs. */
  async enterAhead(first, next) {
    this.#noteRan([first, next]);
    await this.tmux('send-keys', 'Enter');
    await delay(KEY_GAP_MS / 3);
    await this.tmux('send-keys', '-l', '--', `${next.text}\r`);
    await this.#shows(new RegExp(`^${next.output}`, 'm'));
    await this.pause();
    await this.waitForPrompt();
  }

  /** Runs a command that waits for a key once it has `shown` something. */
  async answer(text, { shown, key, ...result }) {
    await this.type(text);
    this.#noteRan([{ text, ...result }]);
    await this.tmux('send-keys', 'Enter');
    await this.#shows(shown);
    await delay(KEY_GAP_MS);
    if (this.looksInEachPause) await this.look();
    await this.drop(key);
  }

  async drop(...keys) {
    for (const key of keys) await this.press(key);
    await this.waitForPrompt();
  }

  sees(text) {
    const letters = (words) => words.replace(/\s/g, '');
    return until(async () => {
      const screen = await this.tmux('capture-pane', '-p');
      if (!letters(screen).includes(letters(text))) throw new Error(`No "${text}" in:\n${screen}`);
    });
  }

  waitForPrompt() {
    return until(async () => {
      const cursor = await this.tmux('display', '-p', '#{cursor_x} #{cursor_y}');
      const screen = await this.tmux('capture-pane', '-p');
      const [x, y] = cursor.split(' ').map(Number);
      const left = (screen.split('\n')[y] ?? '').padEnd(x).slice(0, x);
      if (!AT_EMPTY_PROMPT.test(left)) throw new Error(`No prompt at ${cursor} in:\n${screen}`);
    });
  }

  #shows(pattern) {
    return until(async () => {
      const screen = await this.tmux('capture-pane', '-p');
      if (!pattern.test(screen)) throw new Error(`No ${pattern} in:\n${screen}`);
    });
  }

  #noteRan(commands) {
    this.ran.push(...commands.map((command) => ({ code: 0, folder: this.folder, ...command })));
  }
}

/** Whether a process has a child, or a thread that is not asleep. Only Linux says. */
function isWorking(pid) {
  const threads = attempt(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  const childrenOf = (thread) => attempt(() => readFileSync(`/proc/${pid}/task/${thread}/children`, 'latin1')) ?? '';
  // fish leaves a disowned job unreaped until its next command.
  const isAlive = (child) => readProcStat(Number(child))?.state !== 'Z';
  const hasChild = (thread) => childrenOf(thread).match(/\d+/g)?.some(isAlive);
  return threads.some((thread) => hasChild(thread) || readProcStat(Number(thread))?.state !== 'S');
}
