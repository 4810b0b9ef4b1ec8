import { setTimeout } from 'node:timers/promises';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { PATIENCE_MS } from './patience.ts';

let terminals = 0;

/** A real tmux client attached to a sandbox's server. Its terminal is the one pane of a second private server. */
export class AttachedClient {
  #box;
  #socket;

  constructor(box) {
    this.#box = box;
    this.#socket = `${box.socket}-terminal${terminals++}`;
  }

  static async attach(box, target, { width = 80, height = 24 } = {}) {
    const client = new AttachedClient(box);
    const attach = shellQuote('env', '-u', 'TMUX', 'tmux', '-u', '-S', box.socket, 'attach', '-t', target);
    await client.tmux(
      ...['start-server', ';', 'set', '-g', 'status', 'off', ';', 'set', '-s', 'set-clipboard', 'on', ';'],
      ...['new-session', '-d', '-x', String(width), '-y', String(height), attach],
    );
    await client.shows(/\S/);
    return client;
  }

  /** Runs a command on the server that plays the terminal. Its buffers are the terminal's clipboard. */
  async tmux(...args) {
    return (await this.#box.run('tmux', ['-u', '-f', '/dev/null', '-S', this.#socket, ...args])).stdout;
  }

  /** Keys as `send-keys` spells them. */
  press(...keys) {
    return this.tmux('send-keys', '--', ...keys);
  }

  type(text) {
    return this.tmux('send-keys', '-l', '--', text);
  }

  /** What the user sees, popups included. */
  screen() {
    return this.tmux('capture-pane', '-p');
  }

  /** Waits for a text or a pattern, and gives the screen that had it. */
  async shows(expected) {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      const screen = await this.screen();
      if (typeof expected === 'string' ? screen.includes(expected) : expected.test(screen)) return screen;
      if (Date.now() > deadline) throw new Error(`The client did not show ${expected}:\n${screen}`);
      await setTimeout(20);
    }
  }

  async close() {
    await this.tmux('kill-server').catch(() => {});
  }
}
