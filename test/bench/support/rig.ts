import { once } from 'node:events';
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { get } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { PROMPT, ROOT, Sandbox, until } from '../../support/sandbox.ts';
import { ownCpuMs, treeCpuMs } from './numbers.ts';

export const QUIET = 'exec sleep 100000';

/** A private tmux server, watched by panelog, by the baseline or by nothing. */
export class Rig extends Sandbox {
  watcherPid = 0;
  #cleanUps = [];

  /** Runs `work` with some fresh rigs, and closes them after it. */
  static async with(count, work) {
    const rigs = Array.from({ length: count }, () => new Rig());
    try {
      return await work(...rigs);
    } finally {
      await Promise.all(rigs.map((rig) => rig.close()));
    }
  }

  async panes(count, command = QUIET, options = {}) {
    const ids = [await this.pane(command, { options, width: 120, height: 40 })];
    while (ids.length < count) {
      const windows = Array.from({ length: Math.min(50, count - ids.length) }, () => [
        'new-window',
        '-dP',
        '-F',
        '#{pane_id}',
        command,
        ';',
      ]);
      ids.push(...(await this.tmux(...windows.flat())).split('\n'));
    }
    return ids;
  }

  /** A function that prints in a pane, as its program would. */
  async printer(pane) {
    const tty = openSync(
      await this.tmux('display', '-p', '-t', pane, '#{pane_tty}'),
      constants.O_WRONLY | constants.O_NOCTTY,
    );
    this.#cleanUps.push(() => closeSync(tty));
    return (text) => writeSync(tty, text);
  }

  async watch() {
    await this.start();
    this.watcherPid = JSON.parse((await this.panelog(['status', '--json'])).stdout).pid;
  }

  async watchWithBaseline() {
    const baseline = this.spawn(process.execPath, [`${ROOT}/test/bench/support/baseline.mjs`, this.socket]);
    this.watcherPid = baseline.pid;
    this.url = String((await once(baseline.stdout, 'data'))[0]).trim();
  }

  spawn(file, args) {
    const child = this.run(file, args, { reject: false, buffer: false });
    this.#cleanUps.push(() => child.kill());
    return child;
  }

  /** Opens the stream with as little in between as Node allows. `bytes` counts what has come. */
  async listen(onMessage, headers = {}) {
    const request = get(`${this.url}api/stream`, {
      agent: false,
      headers: { authorization: `Bearer ${this.token}`, ...headers },
    });
    const [response] = await once(request, 'response');
    const parser = createParser({ onEvent: onMessage });
    const listener = { bytes: 0, close: () => request.destroy() };
    response.setEncoding('utf8').on('error', () => {});
    response.on('data', (text) => {
      listener.bytes += Buffer.byteLength(text);
      parser.feed(text);
    });
    this.#cleanUps.push(listener.close);
    return listener;
  }

  /** The share of a core, in percent, that tmux and its watcher use together over some seconds. */
  async load(seconds) {
    const serverPid = await this.tmux('display', '-p', '#{pid}');
    const used = () => ownCpuMs(serverPid) + (this.watcherPid ? treeCpuMs(this.watcherPid) : 0);
    const before = used();
    await delay(seconds * 1000);
    return (used() - before) / (seconds * 10);
  }

  async close() {
    for (const cleanUp of this.#cleanUps) cleanUp();
    await super.close();
  }
}

/** What a shell would show for a command, ending at its next prompt. */
export function shellTurn(number, outputLines = 1) {
  const output = Array.from(
    { length: outputLines },
    (_, line) => `compiled src/module-${number}/file-${line}.ts with no warnings, ${number * line} bytes\n`,
  );
  return `make target-${number}\n${output.join('')}${PROMPT} `;
}

/** Times how long printed marks take to show up somewhere. */
export class Stopwatch {
  samples = [];
  #printedAt = new Map();
  #count = 0;

  print(printer) {
    const mark = `mark-${++this.#count}-`;
    this.#printedAt.set(mark, performance.now());
    printer(`${mark}\n`);
  }

  /** `seen` holds the marks that this observer has already had. */
  observer(seen = new Set()) {
    return (text) => {
      const now = performance.now();
      for (const mark of text.match(/mark-\d+-/g) ?? []) {
        if (!seen.has(mark)) this.samples.push(now - this.#printedAt.get(mark));
        seen.add(mark);
      }
    };
  }

  async finish(observers = 1) {
    await until(() => {
      if (this.samples.length < this.#count * observers)
        throw new Error(`Only ${this.samples.length} marks of ${this.#count * observers} came.`);
    });
    return this.samples;
  }
}

/** Listens for the marks in a rig's `event` messages. */
export function listenForMarks(rig, stopwatch, seen = new Set()) {
  const observe = stopwatch.observer(seen);
  return rig.listen(({ event, data }) => event === 'event' && observe(data));
}
