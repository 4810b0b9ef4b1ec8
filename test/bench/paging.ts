import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { PROMPT, panePath } from '../support/sandbox.ts';
import { median, ms, timed, times } from './support/numbers.ts';
import { QUIET, Rig, shellTurn } from './support/rig.ts';

const COMMANDS = 20_500;
const PAGES = 15;
/** Asks tmux where the cursor is, over and over, and notes when each answer came and how long it took. */
const STALL_PROBE = String.raw`
  const ask = () => { asked = performance.now(); process.stdout.write('\x1b[6n'); };
  let asked; process.stdin.setRawMode(true).on('data', () => {
    require('fs').appendFileSync('stalls', Date.now() + ' ' + (performance.now() - asked) + '\n'); setTimeout(ask, 2);
  }); ask();`;

export default function measurePaging() {
  return Rig.with(1, async (rig) => {
    const pane = await rig.pane(QUIET, { width: 120, height: 40, options: { 'history-limit': 250_000 } });
    const print = await rig.printer(pane);
    print(`${PROMPT} `);
    for (let number = 1; number <= COMMANDS; number++) print(shellTurn(number, 9));
    await rig.shows(pane, `target-${COMMANDS}`);
    writeFileSync(join(rig.home, 'probe.cjs'), STALL_PROBE);
    await rig.tmux('set', '-p', '-t', await rig.pane(`exec ${process.execPath} probe.cjs`), '@panelog-watch', 'off');
    await rig.watch();

    let page = await rig.get(`${panePath(pane)}/events`);
    const turn = async (limit = 100) => {
      page = await rig.get(`${panePath(pane)}/earlier?before=${page.earlier}&limit=${limit}`);
    };
    const timePages = async () => {
      const durations = [];
      while (durations.length < PAGES) durations.push(await timed(turn));
      return median(durations);
    };
    const commandNumber = () => Number(/\d+/.exec(page.events[0].text));

    const began = Date.now();
    const shallow = await timePages();
    while (commandNumber() > 2000) await turn(Math.min(1000, commandNumber() - 2000));
    const deep = await timePages();
    const ended = Date.now();

    // The rewrapping itself stalls tmux, with or without a watcher.
    await rig.tmux('resize-window', '-t', pane, '-x', '50', '-y', '30');
    await delay(500);
    const [resized, expected] = [Date.now(), commandNumber() - 100];
    const afterResize = await timed(turn);
    if (commandNumber() !== expected) throw new Error('The page after the resize is the wrong one.');

    const stalls = readFileSync(join(rig.home, 'stalls'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' ').map(Number));
    const stall = stalls
      .filter(([at]) => (at > began && at < ended) || at > resized)
      .reduce((worst, [, took]) => Math.max(worst, took), 0);
    return [
      {
        measure: 'Load earlier, 200,000 rows deep',
        target: 'at most 2× the first page; under 1 s after a resize; tmux never stalled over 20 ms',
        result: `${ms(deep)}, ${times(deep / shallow)}; ${ms(afterResize)}; longest stall ${ms(stall)}`,
        met: deep <= 2 * shallow && afterResize < 1000 && stall <= 20,
      },
    ];
  });
}
