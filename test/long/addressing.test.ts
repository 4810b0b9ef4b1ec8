import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { orderOf } from '../../src/log/order.ts';
import { Follower, MIN_ROWS } from '../../src/pane/scrollback/follower.ts';
import { Scrollback } from '../../src/pane/scrollback/scrollback.ts';
import { TmuxReader } from '../../src/tmux/reader.ts';
import { seededRandom } from '../support/random.ts';
import { sandbox } from '../support/sandbox.ts';

const SEEDS = Number(process.env.PANELOG_SEEDS ?? 2);
const STEPS = 90;
const IDLE = 'stty -echo; exec sleep 1000';

/** A pane that the test prints to, numbering every line, and a follower that is compared with what was printed. */
class Subject {
  printed = 0;
  /** The latest of each numbered line that the follower handed out. */
  handedOut = new Map();
  gaps = 0;
  #checkedThrough = 0;
  #isBlank = true;
  #writes = 0;

  async open(historyLimit) {
    this.box = sandbox();
    this.pane = await this.box.pane(IDLE, { options: { 'history-limit': historyLimit } });
    this.tmux = new TmuxReader(this.box.socket);
    onTestFinished(() => this.tmux.close());
    await this.#findTty();
    const read = async (rows, skip) => (await this.#capture(rows, skip)).excerpt;
    this.follower = new Follower(read, await this.#capture(MIN_ROWS, 0));
    this.scrollback = new Scrollback(this.follower);
  }

  /** The title changes after the text before it, which shows that tmux has read it all. */
  async write(text) {
    const title = `write-${++this.#writes}`;
    writeFileSync(this.tty, `${text}\x1b]2;${title}\x07`);
    await expect.poll(async () => (await this.#capture(0, 0)).screen.title, { interval: 1 }).toBe(title);
  }

  print(count, padding) {
    return this.write(Array.from({ length: count }, () => `<${++this.printed}>${padding()}\n`).join(''));
  }

  resize(width, height) {
    return this.box.tmux('resize-window', '-t', this.pane, '-x', String(width), '-y', String(height));
  }

  /** Reflow can leave the cursor above the last text, where the test's own output would destroy lines. */
  async moveUnderText() {
    const { screen } = await this.#capture(0, 0);
    const last = screen.rows.findLastIndex((row) => row !== '');
    if (screen.cursor.y <= last || screen.cursor.x > 0) await this.write(`\x1b[${last + 1};1H\n`);
  }

  async respawn() {
    await this.box.tmux('respawn-pane', '-k', '-t', this.pane, IDLE);
    await this.#findTty();
  }

  /** Follows the pane to its end. A line may come again only if it was taken back, and be missing only with a gap. */
  async sync() {
    const gapsBefore = this.gaps;
    let capture = null;
    let rewoundTo = Number.POSITIVE_INFINITY;
    for (let progress = null; !progress?.input; ) {
      capture = await this.#capture(this.follower.rowsWanted, 0);
      progress = this.follower.advance(capture, await this.follower.locate(capture));
      if (!progress && capture.screen.alternate) return;
      if (progress?.gap) this.gaps++;
      rewoundTo = Math.min(rewoundTo, progress?.rewoundTo ?? rewoundTo);
      for (const line of progress?.lines.filter((line) => !Number.isNaN(numberOf(line))) ?? []) {
        if (this.handedOut.get(numberOf(line))?.address < rewoundTo) expect.fail(`${line.text} came twice`);
        this.handedOut.set(numberOf(line), line);
        this.follower.tracker.claim(line.address);
      }
    }

    const fresh = Array.from(
      { length: this.printed - this.#checkedThrough },
      (_, index) => this.#checkedThrough + index + 1,
    );
    const missing = fresh.filter((number) => !this.handedOut.has(number));
    // A pane that was blank, printed and was wiped between two looks is the same to tmux as one that did nothing.
    const isTraceless = this.#isBlank && missing.every((number, index) => number === fresh[index]);
    if (this.gaps === gapsBefore && !isTraceless) expect(missing, 'lines lost without a gap').toEqual([]);
    this.#checkedThrough = this.printed;
    this.#isBlank = capture.excerpt.stream.trim() === '';
  }

  /** The lines of a page that have another place than they had live. */
  movedAmong(paged) {
    return paged.filter((line) => {
      const live = this.handedOut.get(numberOf(line));
      return live && live.era >= paged[0].era && orderOf(live) !== orderOf(line);
    });
  }

  async pageBack() {
    let lines = [];
    for await (const batch of this.scrollback.upFrom(this.follower.tracker.end)) lines = [...batch, ...lines];
    return lines;
  }

  async #findTty() {
    this.tty = (await this.tmux.list()).panes[0].tty;
  }

  #capture(rows, skip) {
    return this.tmux.capture({ pane: this.pane, rows, skip });
  }
}

function operations(subject, random, limit) {
  const plain = () => ' some text';
  const mixed = () =>
    random.pick(['', ' x'.repeat(random.int(1, 90)), ` ${'日本語'.repeat(random.int(1, 25))}`, '\n', ' ok']);
  const resize = () => subject.resize(random.int(30, 140), random.int(8, 50));
  const often = (operation) => [operation, operation, operation];
  return [
    ...often(() => subject.print(random.int(1, 12), mixed)),
    ...often(() => subject.print(random.int(20, 150), mixed)),
    () => subject.print(random.int(1, 3) * Math.floor(limit / 10), plain),
    () => subject.print(random.int(limit / 2, limit * 1.5), plain),
    () => subject.write('the same line\n'.repeat(random.int(2, 25))),
    () => subject.write('progress 10%\rprogress 99%\r\x1b[K'),
    ...often(() => resize().then(() => subject.moveUnderText())),
    () => subject.write('\x1b[H\x1b[2J'),
    () => subject.write(random.pick(['\x1b[3J', '\x1b[H\x1b[2J\x1b[3J'])),
    () => subject.box.tmux('clear-history', '-t', subject.pane),
    () => subject.respawn(),
    async () => {
      await subject.write(`\x1b[?1049h${'<0> full screen\n'.repeat(70)}`);
      if (random.chance(0.5)) await resize();
      await subject.sync();
      await subject.write('\x1b[?1049l');
      await subject.moveUnderText();
    },
  ];
}

const cases = [200, 2000, 6000].flatMap((limit) =>
  Array.from({ length: SEEDS }, (_, seed) => ({ limit, seed: seed + 1 })),
);

test.for(cases)('no line doubles or goes unmarked: history-limit $limit, seed $seed', async ({ limit, seed }) => {
  const random = seededRandom(seed * 10_000 + limit);
  const subject = new Subject();
  await subject.open(limit);
  const choices = operations(subject, random, limit);

  for (let step = 0; step < STEPS; step++) {
    await random.pick(choices)();
    if (random.chance(0.3)) continue;
    await subject.sync();
    if (random.chance(0.15)) expect(subject.movedAmong(await subject.pageBack())).toEqual([]);
  }
  // Reporting gaps everywhere would pass the checks above.
  expect(subject.handedOut.size).toBeGreaterThan(subject.printed / 4);
  expect(subject.gaps).toBeLessThan(STEPS / 3);
});

function numberOf({ text }) {
  return Number(/^<(\d+)>/.exec(text)?.[1] ?? Number.NaN);
}
