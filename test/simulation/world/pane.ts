import { basename } from 'node:path';
import { Terminal } from './terminal.ts';

const LINES = { readsLines: true, echoes: true };
const KEYS = { readsLines: false, echoes: false };

/** What a job can be doing about its terminal. */
export const WAITS = {
  busy: { input: 'none', modes: LINES },
  line: { input: 'reading', modes: LINES },
  password: { input: 'reading', modes: { ...LINES, echoes: false } },
  keys: { input: 'listening', modes: KEYS },
};

/** A tmux pane: a terminal, the shell in it, and the job that the shell has given the terminal to. */
export class Pane {
  id = '%0';
  cwd = '/srv/tea';
  isOpen = true;
  shell;
  job = null;
  /** Set once the shell has ended, and `remain-on-exit` keeps the pane. */
  exitCode = undefined;
  /** Grows whenever a job ends, as Linux's count for the shell does. */
  childFaults = 0;
  /** What the shell integration has written and the daemon has not taken. */
  shellReports = [];
  /** When each capture was taken, and the rows that it ended on. */
  captures = [];
  wroteAt = 0;
  /** Called at the next write, once. */
  onWrite = null;
  #pids = 100;

  constructor(clock, { width, height }) {
    this.clock = clock;
    this.terminal = new Terminal(width, height);
    this.shell = this.#process(['bash']);
  }

  get foreground() {
    return this.job ?? this.shell;
  }

  startJob(argv) {
    this.job = { ...this.#process(argv), wait: WAITS.busy };
  }

  get terminalState() {
    return this.job?.wait ?? WAITS.keys;
  }

  endJob() {
    if (this.job) this.childFaults++;
    this.job = null;
  }

  write(text) {
    if (!this.isOpen) return;
    this.terminal.write(text);
    this.wroteAt = this.clock.now();
    const { onWrite } = this;
    this.onWrite = null;
    onWrite?.();
  }

  capture(request) {
    const command = basename(this.foreground.argv[0]);
    const { id, cwd, exitCode } = this;
    const facts = { id, pid: this.shell.pid, command, cwd, dead: exitCode !== undefined, exitCode };
    const { screen, excerpt } = this.terminal.capture(request);
    const rows = screen.rows.slice(Math.max(0, screen.cursor.y - 1), screen.cursor.y + 1);
    this.captures.push({ at: this.clock.now(), text: `${command}, row ${screen.cursor.y}: ${rows.join(' ⏎ ')}` });
    return { facts, screen, excerpt };
  }

  listing() {
    const { size, historySize } = this.terminal;
    const pulse = [Math.floor(this.wroteAt / 1000), historySize, size.width, size.height].join();
    const place = { session: 'work', windowIndex: 0, windowName: 'tea' };
    return { id: this.id, tty: '/dev/pts/0', ...place, watch: 'on', problems: [], pulse };
  }

  #process(argv) {
    return { pid: ++this.#pids, argv, startedAt: this.clock.date() };
  }
}
