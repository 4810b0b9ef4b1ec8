import { setTimeout as delay } from 'node:timers/promises';
import { BASH } from '../support/sandbox.ts';
import { median, ms, timed, times } from './support/numbers.ts';
import { listenForMarks, QUIET, Rig, Stopwatch } from './support/rig.ts';

const PAIRS = 7;

export default function measureFlood() {
  return Rig.with(2, async (unwatched, watched) => {
    const [plain, flooded] = await Promise.all(
      [unwatched, watched].map((rig) => rig.pane(BASH, { width: 120, height: 40 })),
    );
    const printer = await watched.printer(await watched.pane(QUIET));
    await watched.watch();
    const stopwatch = new Stopwatch();
    await listenForMarks(watched, stopwatch);

    const ratios = [];
    for (let pair = 0; pair < PAIRS; pair++) {
      const without = await flood(unwatched, plain);
      const marking = setInterval(() => stopwatch.print(printer), 700);
      ratios.push((await flood(watched, flooded)) / without);
      clearInterval(marking);
      await delay(1000);
    }
    const slowest = Math.max(...(await stopwatch.finish()));
    return [
      {
        measure: '`seq 1 5000000` in a watched pane',
        target: "at most 1.14× unwatched; other panes' events under 100 ms",
        result: `${times(median(ratios))}; slowest event ${ms(slowest)}`,
        met: median(ratios) <= 1.14 && slowest < 100,
      },
    ];
  });
}

function flood(rig, pane) {
  return timed(async () => {
    await rig.type(pane, 'seq 1 5000000; tmux wait-for -S flooded');
    await rig.tmux('wait-for', 'flooded');
  });
}
