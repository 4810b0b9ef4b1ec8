import * as v from 'valibot';
import { checkpointSchema } from '../../../src/checkpoint/schemas.ts';
import { parseSettings } from '../../../src/tmux/settings.ts';
import { Queue } from '../../../src/util/queue.ts';
import { Pane } from './pane.ts';
import { Transcripts } from './transcripts.ts';

const SERVER = { pid: 1, startTime: 1 };

/** A machine with one tmux pane. It is the watcher's `System`, and each of its reads takes as long as the seed says. */
export class Machine {
  server = SERVER;
  idleCheck = { isIdle: () => false, noteListing() {}, end() {} };
  /** Null until it is opened. */
  pane = null;
  /** Whether writes to a terminal wake the daemon. */
  hasWakeUps = true;
  /** The longest that a read takes, in ms. */
  load = 3;
  /** tmux's options and attached clients. */
  options = {};
  clients = [];
  lastKeys = new Map();
  /** How often the terminal's state was asked for. */
  terminalReads = 0;
  /** The state folder, which outlives a daemon. */
  files = new Map();
  #calls = new Queue();
  #stalledUntil = 0;
  #onTerminals = null;

  constructor(clock, random) {
    Object.assign(this, { clock, random });
    this.transcripts = new Transcripts(clock, () => this.#wait());
  }

  openPane(size) {
    this.pane = new Pane(this.clock, size);
    this.#onTerminals?.();
    return this.pane;
  }

  closePane() {
    this.pane.isOpen = false;
    this.#onTerminals?.();
  }

  /** tmux answers nothing for a while. */
  stall(ms) {
    this.#stalledUntil = this.clock.now() + ms;
  }

  isServerAlive() {
    return true;
  }

  tmux = {
    capture: (request) => this.#askTmux(() => (this.pane?.isOpen ? this.pane.capture(request) : null)),
    list: () =>
      this.#askTmux(() => ({
        server: SERVER,
        version: '3.3a',
        settings: parseSettings(this.options),
        panes: this.pane?.isOpen ? [this.pane.listing()] : [],
        clients: structuredClone(this.clients),
        lastKeys: new Map(this.lastKeys),
      })),
  };

  processes = {
    info: async (pid) => {
      await this.#wait();
      const found = this.#process(pid);
      const { foreground, childFaults } = this.pane;
      return found && { pid, group: pid, foreground: foreground.pid, startedAt: found.startedAt, childFaults };
    },
    children: async (pid) => (pid === this.pane.shell.pid && this.pane.job ? [this.pane.job.pid] : []),
    argv: async (pid) => this.#process(pid)?.argv ?? [],
    environment: async () => [],
    executable: async () => null,
    openFiles: async () => [],
  };

  async readTerminal() {
    this.terminalReads++;
    await this.#wait();
    return this.pane.terminalState;
  }

  checkpoints = {
    load: async (id) => (this.files.has(id) ? v.parse(checkpointSchema, JSON.parse(this.files.get(id))) : null),
    save: async (id, checkpoint) => {
      const json = JSON.stringify(checkpoint);
      await this.#wait();
      this.files.set(id, json);
    },
    remove: async (id) => this.files.delete(id),
    keepOnly: async () => {},
  };

  marks = {
    load: async () => {},
    get: () => this.files.get('marks') ?? {},
    set: async (_, marks) => this.files.set('marks', { ...this.files.get('marks'), ...marks }),
    drop: () => this.files.delete('marks'),
  };

  shellReports() {
    return {
      peek: () => [...this.pane.shellReports],
      take: (count) => void this.pane.shellReports.splice(0, count),
      exists: () => false,
      hide() {},
      show() {},
      remove() {},
    };
  }

  watchTty(onWrite) {
    const set = (listener) => {
      this.pane.onWrite = listener;
      return listener !== null;
    };
    return { arm: () => set(this.hasWakeUps ? onWrite : null), disarm: () => set(null) };
  }

  /** Wake-ups are left for a pane to prove, as on macOS. */
  tryWakeUps() {}

  watchTerminals(onChange) {
    const set = (listener) => {
      this.#onTerminals = listener;
    };
    return { arm: () => set(onChange), disarm: () => set(null) };
  }

  #process(pid) {
    const { isOpen, shell, job } = this.pane;
    return (isOpen && [shell, job].find((process) => process?.pid === pid)) || null;
  }

  /** One call at a time, answered at some instant between its start and its end. */
  #askTmux(answer) {
    return this.#calls.run(async () => {
      await this.clock.sleep(Math.max(this.random.int(1, this.load), this.#stalledUntil - this.clock.now()));
      const result = answer();
      await this.#wait();
      return result;
    });
  }

  async #wait() {
    if (this.random.chance(0.3)) await this.clock.sleep(this.random.int(0, this.load));
  }
}
