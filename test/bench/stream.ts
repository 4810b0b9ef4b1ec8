import { setTimeout as delay } from 'node:timers/promises';
import { PROMPT, panePath } from '../support/sandbox.ts';
import { median, ms, times } from './support/numbers.ts';
import { listenForMarks, Rig, Stopwatch, shellTurn } from './support/rig.ts';

const CLIENTS = 200;
const MARKS = 50;
const NEW_EVENTS = 8;

export default async function measureStream() {
  return [await measureBytes(), await measureFanOut()];
}

/** Both logs are filled with the same commands, then each gets a few more, one at a time. */
function measureBytes() {
  return Rig.with(2, async (ours, baseline) => {
    const printers = await Promise.all([ours, baseline].map(async (rig) => rig.printer((await rig.panes(1))[0])));
    await Promise.all([ours.watch(), baseline.watchWithBaseline()]);
    let turns = 0;
    const run = async (commands) => {
      const text =
        (turns === 0 ? `${PROMPT} ` : '') + Array.from({ length: commands }, () => shellTurn(++turns)).join('');
      for (const print of printers) print(text);
      await delay(1600);
    };
    await run(300);
    while ((await baseline.events('%0')).length < 300) await run(19);

    let refetched = 0;
    const stream = await ours.listen(() => {});
    const notices = await baseline.listen(async ({ data }) => {
      refetched += (await (await baseline.request(`${panePath(data)}/events`)).arrayBuffer()).byteLength;
    });
    for (let event = 0; event < NEW_EVENTS; event++) await run(1);

    const [perEvent, baselinePerEvent] = [stream.bytes / NEW_EVENTS, (refetched + notices.bytes) / NEW_EVENTS];
    return {
      measure: 'Bytes per new event on a full log',
      target: 'at most 1/50 of the baseline',
      result: `${Math.round(perEvent)}, 1/${Math.floor(baselinePerEvent / perEvent)} of ${Math.round(baselinePerEvent)}`,
      met: perEvent <= baselinePerEvent / 50,
    };
  });
}

async function measureFanOut() {
  const [one, many] = [await fanOut(1), await fanOut(CLIENTS)];
  return {
    measure: `${CLIENTS} SSE clients`,
    target: "all get every event, in order; p50 at most 3× one client's",
    result: `${many.isComplete ? 'all in order' : 'NOT all in order'}; ${ms(many.p50)}, ${times(many.p50 / one.p50)}`,
    met: many.isComplete && many.p50 <= 3 * one.p50,
  };
}

function fanOut(clients) {
  return Rig.with(1, async (rig) => {
    const printers = await Promise.all((await rig.panes(10)).map((pane) => rig.printer(pane)));
    await rig.watch();
    const stopwatch = new Stopwatch();
    const received = Array.from({ length: clients }, () => new Set());
    for (const seen of received) await listenForMarks(rig, stopwatch, seen);

    for (let mark = 0; mark < MARKS; mark++) {
      await delay(274);
      stopwatch.print(printers[mark % printers.length]);
    }
    const p50 = median(await stopwatch.finish(clients));
    return {
      p50,
      isComplete: received.every((seen) => [...seen].every((mark, index) => mark === `mark-${index + 1}-`)),
    };
  });
}
