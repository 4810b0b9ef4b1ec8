import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { converse } from '../agents/stores/index.ts';
import { writeFile } from '../agents/stores/story.ts';
import { BASH, PROMPT, Sandbox } from '../support/sandbox.ts';
import { AttachedClient } from '../support/terminal.ts';

// It says which conversation it has open, as Claude Code does, and then waits.
const STAND_IN_CLAUDE = `#!/bin/sh
mkdir -p "$HOME/.claude/sessions"
echo "{\\"pid\\":$$,\\"sessionId\\":\\"$2\\",\\"status\\":\\"idle\\"}" >"$HOME/.claude/sessions/$$.json"
echo "resumed $2"
read _`;

/** A server with the plugin loaded and a user attached to it, for all the tests of a file. */
export class Desk {
  box = new Sandbox();
  user;
  #panes = [];

  constructor(options = {}) {
    beforeAll(async () => {
      const { box } = this;
      writeFile(join(box.folder, 'bin/claude'), STAND_IN_CLAUDE);
      chmodSync(join(box.folder, 'bin/claude'), 0o755);
      box.env.PATH = [join(box.folder, 'bin'), box.env.PATH].join(delimiter);
      // The key that opens a popup would otherwise mark its pane as read, if a listing came before the popup did.
      const own = { 'detach-on-destroy': 'off', 'escape-time': 0, '@panelog-read-at-desk': 'off' };
      const home = await box.pane('sh', { options: { ...own, ...options } });
      await box.panelog(['plugin']);
      await box.start();
      this.user = await AttachedClient.attach(box, home);
    });
    afterEach(async () => {
      await this.box.tmux('display-popup', '-C');
      for (const pane of this.#panes.splice(0)) await this.box.tmux('kill-session', '-t', pane).catch(() => {});
      await this.user.tmux('resize-window', '-x', '80', '-y', '24');
    });
    afterAll(async () => {
      await this.user?.close();
      await this.box.close();
    });
  }

  /** A shell in a window of that name. What it runs in `before` is there when panelog first sees it. */
  async pane(name, { before = [] } = {}) {
    const { box } = this;
    if (before.length > 0) await box.tmux('set', '-g', '@panelog-watch', 'off');
    const pane = await box.tmux(
      'new-session',
      '-d',
      '-P',
      '-F',
      '#{pane_id}',
      '-n',
      name,
      '-x',
      '80',
      '-y',
      '24',
      BASH,
    );
    this.#panes.push(pane);
    await box.shows(pane, PROMPT);
    for (const line of before) await box.type(pane, line);
    if (before.length > 0) {
      await expect
        .poll(async () => (await box.screen(pane)).split(before.at(-1)).slice(1).at(-1)?.trimEnd().endsWith(PROMPT))
        .toBe(true);
      // A pane that was never listed while hidden would count as new, and all that it shows as news.
      await box.post('api/refresh');
    }
    await box.tmux('set', '-g', '@panelog-watch', 'on');
    await box.whenRead(pane);
    return pane;
  }

  /** A pane bound to a Claude Code conversation that has had these beats. */
  async agentPane(name, beats) {
    const time = Date.now() - 600_000;
    const conversation = converse('claude', this.box.home, { cwd: this.box.home, beats, time });
    const pane = await this.pane(name);
    await this.box.type(pane, `claude --resume ${conversation.id}`);
    await expect.poll(() => this.box.state(pane)).toMatchObject({ conversation: conversation.id });
    return { pane, conversation };
  }

  /** Runs a command and waits until the log has it as ended. */
  async run(pane, command) {
    await this.box.type(pane, command);
    const ended = async () => (await this.box.events(pane, 'command')).filter(({ meta }) => !meta?.running).at(-1);
    await expect.poll(ended).toMatchObject({ text: command });
  }

  /** Goes to a pane and presses the plugin's key there. */
  async open(pane, key = 'H') {
    await this.box.tmux('switch-client', '-t', pane);
    await this.user.press('C-b', key);
    await this.shows('● Live');
  }

  async resize(width, height) {
    await this.user.tmux('resize-window', '-x', String(width), '-y', String(height));
    await expect.poll(() => this.box.tmux('list-clients', '-F', '#{client_width}')).toBe(String(width));
  }

  /** The rows inside the popup's border, so that the pane behind it cannot pass for it. */
  async rows() {
    return [...(await this.user.screen()).matchAll(/^[^│\n]*│(.*)│[^│\n]*$/gm)].map(([, row]) => row.trimEnd());
  }

  async text() {
    return (await this.rows()).join('\n');
  }

  shows(expected) {
    return expect.poll(() => this.text()).toMatch(expected);
  }

  hides(unexpected) {
    return expect.poll(() => this.text()).not.toMatch(unexpected);
  }

  closes() {
    return expect.poll(() => this.rows()).toEqual([]);
  }

  /** Presses keys, then waits for what they should bring up. */
  async press(keys, expected) {
    await this.user.press(...keys.split(' '));
    await this.shows(expected);
  }

  currentPane() {
    return this.box.tmux('list-clients', '-F', '#{pane_id}');
  }
}
