import { ok } from 'node:assert';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { execa, execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { archiveNoticeFile } from '../../src/state/archive-notice.ts';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { lockHolder } from '../../src/state/daemon-lock.ts';
import { stateFolder } from '../../src/state/paths.ts';
import { attempt } from '../../src/util/attempt.ts';
import { PATIENCE_MS } from './patience.ts';
import { PLATFORM_ENV } from './platform.ts';

export const ROOT = join(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');
const IS_TMUX_3_2 = execaSync('tmux', ['-V']).stdout.startsWith('tmux 3.2');
/** With tmux 3.2's default TERM, `clear` would leave the history alone. */
export const CLEAR = 'TERM=xterm clear';
export const PROMPT = 'dev@box:~$';
export const BASH = `env PS1='${PROMPT} ' HISTFILE=/dev/null bash --norc --noprofile`;

/** A temporary HOME, a private tmux server and panelog's daemon. `close` ends whatever was started. */
export class Sandbox {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'panelog-')));
  home = join(this.folder, 'home');
  socket = join(this.folder, 'tmux');
  env;
  url = '';
  token = '';

  constructor(env = {}) {
    mkdirSync(this.home);
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      LANG: 'C.UTF-8',
      TERM: 'xterm-256color',
      SHELL: '/bin/sh',
      ...PLATFORM_ENV,
      ...env,
    };
  }

  run(file, args, options = {}) {
    return execa(file, args, { cwd: this.home, extendEnv: false, ...options, env: { ...this.env, ...options.env } });
  }

  async tmux(...args) {
    return (await this.run('tmux', ['-u', '-f', '/dev/null', '-S', this.socket, ...args])).stdout;
  }

  /** Runs a panelog command against this server. It does not throw on failure. */
  panelog(args, options = {}) {
    return this.run(process.execPath, [CLI, '-S', this.socket, ...args], { reject: false, ...options });
  }

  /** Opens a session, starting the server if need be, and gives its pane's id. `options` are set globally first. */
  async pane(command = BASH, { width = 80, height = 24, options = {} } = {}) {
    // With any other window-size, that version ignores the size of a detached session.
    const settings = Object.entries({
      '@panelog-port': 0,
      ...(IS_TMUX_3_2 && { 'window-size': 'manual' }),
      ...options,
    });
    const id = await this.tmux(
      'start-server',
      ...settings.flatMap(([name, value]) => [';', 'set', '-g', name, String(value)]),
      ...[';', 'new-session', '-d', '-P', '-F', '#{pane_id}', '-x', String(width), '-y', String(height), command],
      ...(IS_TMUX_3_2 ? [';', 'set', '-gu', 'window-size'] : []),
    );
    if (command === BASH) await this.shows(id, PROMPT);
    return id;
  }

  screen(pane) {
    return this.tmux('capture-pane', '-p', '-t', pane);
  }

  async shows(pane, text) {
    await until(async () => {
      const screen = await this.screen(pane);
      if (!(text instanceof RegExp ? text.test(screen) : screen.includes(text)))
        throw new Error(`No ${text} in:\n${screen}`);
    });
  }

  /** Types a line and presses Enter. */
  async type(pane, line) {
    await this.tmux('send-keys', '-t', pane, '-l', '--', `${line}\r`);
  }

  /** Starts the daemon and waits until it has read the server's panes, if that answers. */
  async start(options = {}) {
    // While tmux shows the notice of a first start, it does not redraw the client.
    const folder = stateFolder(this.socket, { ...this.env, ...options.env });
    await archiveNoticeFile(folder)
      .write({ at: 0 })
      .catch(() => {});
    const started = await this.panelog(['start'], options);
    if (started.failed) throw new Error(started.stderr);
    ({ url: this.url, token: this.token } = readDaemonAddress(this.socket, this.env));
    await until(async () => {
      const [{ stale }, { panes }] = await Promise.all([this.get('api/state'), this.get('api/health')]);
      ok(stale || panes.every(({ bootstrapped }) => bootstrapped), 'The panes have not all been read.');
    });
  }

  request(path, init = {}) {
    return fetch(new URL(path, this.url), {
      ...init,
      headers: { authorization: `Bearer ${this.token}`, ...init.headers },
    });
  }

  async get(path) {
    return (await this.request(path)).json();
  }

  post(path, body = {}) {
    return this.request(path, {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json' },
    });
  }

  async state(pane) {
    return (await this.get('api/state')).panes.find(({ pane_id }) => pane_id === pane);
  }

  async events(pane, kind) {
    const { events = [] } = await this.get(`${panePath(pane)}/events`);
    return events.filter((event) => !kind || event.kind === kind);
  }

  /** A pane is listed, as an idle shell, before its screen has been read. */
  async whenRead(pane) {
    await until(async () => {
      // Asking for a pane has the daemon look for it at once.
      await this.events(pane);
      const { panes } = await this.get('api/health');
      ok(panes.find(({ pane_id }) => pane_id === pane)?.bootstrapped, `Pane ${pane} has not been read.`);
    });
  }

  async texts(pane, kind) {
    return (await this.events(pane, kind)).map(({ text }) => text);
  }

  async close() {
    if (existsSync(this.socket)) {
      await stopDaemonIn(stateFolder(this.socket, this.env));
      await this.tmux('kill-server').catch(() => {});
    }
    // A program that is hung up on may still be writing its history.
    await until(() => rmSync(this.folder, { recursive: true, force: true }));
  }
}

/** A sandbox that closes when the test ends. A concurrent test passes its own context's `onTestFinished`. */
export function sandbox({ env = {}, onFinished = onTestFinished } = {}) {
  const box = new Sandbox(env);
  onFinished(() => box.close());
  return box;
}

/** Tries until `check` stops throwing. Unlike `expect.poll` it also works in hooks, concurrent tests and benchmarks. */
export async function until(check) {
  for (const deadline = performance.now() + PATIENCE_MS; ; await delay(25)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}

export function panePath(pane) {
  return `api/panes/${pane.replace('%', '')}`;
}

/** As `panelog stop` does, without the cost of starting it. */
async function stopDaemonIn(folder) {
  const pid = lockHolder(folder);
  if (pid === null) return;
  for (const signal of ['SIGCONT', 'SIGTERM']) attempt(() => process.kill(pid, signal));
  await until(() => ok(lockHolder(folder) !== pid, `The daemon (pid ${pid}) will not stop.`));
}
