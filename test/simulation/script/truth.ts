/** What really happened in a pane. Each text has a word that no other has, so that it can be traced. */
export class Truth {
  /** Commands, questions, prompts and replies, in order: `{kind, text, at, output}`. */
  events = [];
  /** When each traceable word was last put on the screen or in a transcript. */
  writtenAt = new Map();
  /** What was done to the pane or the daemon: `{kind, at, doneAt}`. */
  disturbances = [];
  #words = 0;

  constructor(clock) {
    this.clock = clock;
  }

  /** A new word. It has no digits, which a fingerprint would take for a timer's. */
  word() {
    const number = ++this.#words;
    const letters = [0, 1, 2].map((place) => String.fromCharCode(97 + (Math.floor(number / 26 ** place) % 26)));
    return `${letters.join('')}zq`;
  }

  add(kind, text, details = {}) {
    const event = { kind, text, at: this.clock.now(), output: [], ...details };
    this.events.push(event);
    return event;
  }

  noteWritten(text) {
    for (const word of wordsIn(text)) this.writtenAt.set(word, this.clock.now());
  }

  disturb(kind) {
    const disturbance = { kind, at: this.clock.now() };
    this.disturbances.push(disturbance);
    return disturbance;
  }

  last(kind) {
    return this.disturbances.findLast((disturbance) => disturbance.kind === kind);
  }
}

export function wordsIn(text) {
  return text.match(/[a-z]{3}zq/g) ?? [];
}
