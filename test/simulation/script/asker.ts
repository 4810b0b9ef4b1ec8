import { WAITS } from '../world/pane.ts';

const MENU = ['Yes', 'No'];
const KILL_LINE = '\x15';

/**
 * A program that asks one question after another, with a pause before each in which nothing reads the terminal. It
 * shows at once that a question has been answered, and notes every key that reaches one which it was not meant for.
 */
export class Asker {
  strayKeys = [];
  keysTaken = 0;
  #count = 0;
  /** Null during a pause. */
  #open = null;
  #typedAhead = [];

  constructor({ clock, random, machine }) {
    Object.assign(this, { clock, random, pane: machine.pane });
  }

  async start() {
    this.pane.write('asker\n');
    this.pane.startJob(['asker']);
    this.#pause();
    await this.clock.sleep(1000);
  }

  /** The number of the asking that a question tells of. */
  seenAs({ text }) {
    return Number(/item-(\d+)/.exec(text)?.[1] ?? this.#count);
  }

  /** `meantFor` is the number of the asking that their sender saw, or null for none. */
  receive(keys, meantFor) {
    for (const key of keys) {
      if (this.#open) this.#take(key, meantFor);
      else this.#typedAhead.push({ key, meantFor });
    }
  }

  /** Someone answers at the desk. */
  moveOn() {
    if (!this.#open) return;
    this.pane.write(this.#open.kind === 'menu' ? '\x1b[2J\x1b[H' : '\n');
    this.#pause();
  }

  #pause() {
    this.#open = null;
    this.pane.job.wait = WAITS.busy;
    const ms = this.random.pick([0, 0, 5, 50, 400, 1500]);
    if (ms === 0) this.#ask();
    else this.clock.after(ms, () => this.#ask());
  }

  #ask() {
    const number = ++this.#count;
    const kind = this.random.pick(['line', 'same', 'same', 'key', 'field', 'menu', 'repl']);
    this.#open = { number, kind, typed: '', selected: 0 };
    this.pane.job.wait = ['line', 'same'].includes(kind) ? WAITS.line : WAITS.keys;
    if (kind === 'menu') this.#drawMenu();
    else {
      const asking = { same: 'Continue? [y/N] ', field: `Name for item-${number}: `, repl: '>>> ' }[kind];
      this.pane.write(`step ${number}\n${asking ?? `Remove item-${number}? [y/N] `}`);
    }
    for (const { key, meantFor } of this.#typedAhead.splice(0)) this.receive([key], meantFor);
  }

  #take(key, meantFor) {
    const open = this.#open;
    this.keysTaken++;
    if (open.kind !== 'repl' && meantFor !== open.number) this.strayKeys.push({ key, meantFor, ...open });

    if (open.kind === 'key' && /^\w$/.test(key)) this.pane.write(key);
    if (key === 'Enter' || key === '\r' || open.kind === 'key') return this.moveOn();
    if (open.kind === 'menu') {
      open.selected = { Up: 0, Down: 1 }[key] ?? open.selected;
      this.#drawMenu();
    } else if (key === KILL_LINE) {
      this.pane.write('\b \b'.repeat(open.typed.length));
      open.typed = '';
    } else if (/^\w$/.test(key)) {
      this.pane.write(key);
      open.typed += key;
    }
  }

  #drawMenu() {
    const { number, selected } = this.#open;
    const options = MENU.map((label, index) => `${index === selected ? '❯' : ' '} ${index + 1}. ${label}`);
    this.pane.write(`\x1b[2J\x1b[H${[`Run item-${number}`, 'Do you want to proceed?', ...options].join('\n')}`);
  }
}
