export const PROMPTS = {
  debian: 'dev@box:~/tea$ ',
  bare: '$ ',
  fedora: '[dev@box tea]$ ',
  kali: '\n┌──(dev㉿box)-[~/tea]\n└─$ ',
  twoLines: 'dev@box ~/tea\n$ ',
  starship: '\n~/tea on main\n❯ ',
  transient: '╭─ ~/tea main\n╰─❯ ',
};

/** How long a program may pause in the middle of drawing something, in ms. */
const CUT_PAUSES = [1, 2, 5, 15, 40, 110];

/** A person at a shell in the pane, and the output of what they run. */
export class Shell {
  /** Nobody pauses between lines, as when a script sends the keys. */
  isHasty = false;
  /** The last command, as the truth has it. */
  command = null;
  /** It has loaded `shell-init`. */
  isReporting = false;
  /** The daemon is sure to see each pause. */
  isUndisturbed = false;
  /** How long its prompt takes to make. */
  promptMs = 0;
  #isRunning = false;

  constructor({ clock, random, truth, pane }, prompt) {
    Object.assign(this, { clock, random, truth, pane, prompt });
  }

  /** The line of the prompt that is typed on. */
  get promptLine() {
    return this.prompt.split('\n').at(-1);
  }

  get isTransient() {
    return this.prompt === PROMPTS.transient;
  }

  /** Whether what only a capture before Enter can tell, such as a paste from its output, is sure to be known. */
  get isTellable() {
    return this.isReporting || this.isUndisturbed;
  }

  /** A command that takes two rows, at any width that the pane gets. */
  longCommand() {
    const words = `cat ${this.truth.word()} ${'leaves '.repeat(20)}`;
    return `${words.slice(0, 104 + this.random.int(0, 6) - this.promptLine.length).trimEnd()}s`;
  }

  /** Writes in a few pieces, so that a capture can fall anywhere in the text. */
  async write(text) {
    const { random } = this;
    const cuts = Array.from({ length: random.pick([0, 0, 1, 2]) }, () => this.#cutIn(text));
    let from = 0;
    for (const cut of cuts.sort((left, right) => left - right)) {
      this.pane.write(text.slice(from, cut));
      from = cut;
      await this.clock.sleep(random.pick(CUT_PAUSES));
    }
    this.pane.write(text.slice(from));
    this.truth.noteWritten(text);
  }

  pause(minMs, maxMs) {
    return this.clock.sleep(this.random.int(minMs, maxMs));
  }

  /** Waits long enough for the daemon to see the screen, if tmux answers. */
  rest() {
    return this.pause(900, 1300);
  }

  async showPrompt() {
    const end = { kind: 'end', time: null, exitCode: 0, durationMs: null, lastPart: '' };
    this.#report(this.#isRunning ? end : { kind: 'prompt' });
    this.#isRunning = false;
    if (this.promptMs > 0) await this.clock.sleep(this.promptMs);
    return this.write(this.prompt);
  }

  /** Gives the time at which the text began to show. */
  async type(text, { isHasty = false } = {}) {
    await (isHasty ? this.pause(0, 10) : this.pause(50, 400));
    const typedAt = this.clock.now();
    await this.write(text);
    if (!isHasty) await this.rest();
    return typedAt;
  }

  /** Enters a command, runs `program` as its job, and shows the next prompt. */
  async run(text, program, { isBuiltIn = false, isHasty = this.isHasty } = {}) {
    const typedAt = await this.type(text, { isHasty });
    await this.enter(text, program, { isBuiltIn, typedAt });
  }

  /** Presses Enter on what has been typed, which takes so many `rows`. */
  async enter(text, program, { rows = 1, ...details } = {}) {
    if (!this.pane.isOpen) return;
    this.pane.write(`${this.shortened(text, rows)}\n`);
    await this.execute(text, program, details);
    await this.showPrompt();
  }

  /** What a transient prompt draws over itself and the `rows` of a line that is entered. A further line has none. */
  shortened(text, rows = 1) {
    if (!this.isTransient || rows === 0) return '';
    const line = `❯ ${text}`;
    const isZsh = this.pane.shell.argv[0] === 'zsh';
    return `\r\x1b[${rows}A\x1b[J${isZsh ? this.wrappedByHand(line) : line}`;
  }

  /** zsh breaks a long line itself, so tmux does not know its rows for one line. */
  wrappedByHand(line) {
    return line.replace(new RegExp(`.{${this.pane.terminal.size.width}}(?=.)`, 'g'), '$&\n');
  }

  /** Runs a line that has been entered. */
  async execute(text, program = async () => {}, { isBuiltIn = false, typedAt = this.clock.now() } = {}) {
    this.command = this.truth.add('command', text, { typedAt });
    this.truth.noteWritten(text);
    await this.pause(0, 4);
    this.#report({ kind: 'start', time: null, cwd: this.pane.cwd, text, known: 'text', previousExitCode: 0 });
    this.#isRunning = true;
    if (!isBuiltIn) this.pane.startJob(text.split(' '));
    await program();
    this.pane.endJob();
    await this.pause(0, 4);
  }

  /** Prints lines as the running command's output. */
  async print(lines) {
    const printed = lines.map((text) => ({ text, at: null }));
    this.command.output.push(...printed);
    await this.write(lines.map((line) => `${line}\n`).join(''));
    for (const line of printed) line.at = this.clock.now();
  }

  lines(count) {
    return Array.from({ length: count }, () => `steeping ${this.truth.word()}`);
  }

  #report(report) {
    if (this.isReporting) this.pane.shellReports.push({ ...report, shell: this.pane.shell.pid });
  }

  /** Cuts near an end are the ones that leave a reader the least to go by. */
  #cutIn(text) {
    const { random } = this;
    const nearEnd = random.int(0, Math.min(text.length, 50));
    return random.pick([random.int(0, text.length), nearEnd, text.length - nearEnd]);
  }
}
