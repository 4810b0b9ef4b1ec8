import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { panePath } from '../support/sandbox.ts';
import { median, ms, percentile, times } from './support/numbers.ts';
import { listenForMarks, QUIET, Rig, Stopwatch } from './support/rig.ts';

const PANES = 10;
const SAMPLES = 200;
/** Two subjects take turns, so each pane is quiet for about three seconds between its lines. */
const TURN_MS = 137;

/** From a write in a quiet pane to its text at a client. */
export default async function measureLatency() {
  const [woken, ttyd] = await race(watchedBy({ '@panelog-wake': 'on' }), rawBytes);
  const [polled, baseline] = await race(watchedBy({ '@panelog-wake': 'off' }), refetching);
  const [p50, p99] = [median(woken), percentile(woken, 0.99)];
  const measure = 'Output in a quiet pane to its event';
  return [
    {
      measure: `${measure}, Linux`,
      target: 'p50 at least 30× below the baseline',
      result: `${ms(p50)}, ${times(median(baseline) / p50)} below ${ms(median(baseline))}`,
      met: median(baseline) / p50 >= 30,
    },
    {
      measure: 'The same, against ttyd',
      target: 'p50 within 8×',
      result: `${times(p50 / median(ttyd))} its ${ms(median(ttyd))}`,
      met: p50 / median(ttyd) <= 8,
    },
    {
      measure: 'The same, p99',
      target: 'within 4× p50',
      result: `${ms(p99)}, ${times(p99 / p50)}`,
      met: p99 / p50 <= 4,
    },
    {
      measure: 'The same, polling',
      target: 'p50 at least 2× below the baseline',
      result: `${ms(median(polled))}, ${times(median(baseline) / median(polled))} below`,
      met: median(baseline) / median(polled) >= 2,
    },
  ];
}

export function race(...subjects) {
  return Rig.with(subjects.length, async (...rigs) => {
    const stopwatches = subjects.map(() => new Stopwatch());
    const printers = await Promise.all(subjects.map((prepare, index) => prepare(rigs[index], stopwatches[index])));
    await delay(3000);
    for (let sample = 0; sample < SAMPLES; sample++) {
      for (const [index, stopwatch] of stopwatches.entries()) {
        stopwatch.print(printers[index][sample % printers[index].length]);
        await delay(TURN_MS);
      }
    }
    return Promise.all(stopwatches.map((stopwatch) => stopwatch.finish()));
  });
}

export function watchedBy(options) {
  return async (rig, stopwatch) => {
    const panes = await rig.panes(PANES, QUIET, options);
    await rig.watch();
    await listenForMarks(rig, stopwatch);
    return Promise.all(panes.map((pane) => rig.printer(pane)));
  };
}

async function refetching(rig, stopwatch) {
  const panes = await rig.panes(PANES);
  await rig.watchWithBaseline();
  const observe = stopwatch.observer();
  await rig.listen(async ({ data }) => observe(await (await rig.request(`${panePath(data)}/events`)).text()));
  return Promise.all(panes.map((pane) => rig.printer(pane)));
}

async function rawBytes(rig, stopwatch) {
  const [pane] = await rig.panes(1);
  const ttyd = rig.spawn('ttyd', ['-i', '127.0.0.1', '-p', '0', 'tmux', '-S', rig.socket, 'attach']);
  let port = '';
  while (!port) port = /Listening on port: (\d+)/.exec(String((await once(ttyd.stderr, 'data'))[0]))?.[1];
  ttyd.stderr.resume();

  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, 'tty');
  const observe = stopwatch.observer();
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('message', ({ data }) => observe(Buffer.from(data).toString()));
  await once(socket, 'open');
  socket.send(JSON.stringify({ AuthToken: '', columns: 120, rows: 40 }));
  return [await rig.printer(pane)];
}
