import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { panePath, until } from '../support/sandbox.ts';
import { median, ms, percent, times } from './support/numbers.ts';
import { listenForMarks, QUIET, Rig, Stopwatch } from './support/rig.ts';

const PRINTERS = 300;
const QUIET_PANES = 10;
const SAMPLES = 60;
const TURN_MS = 331;
const SETTLE_MS = 15_000;
const PRINTER = String.raw`
  $| = 1; select undef, undef, undef, rand;
  for (my $line = 1; ; $line++) { print "GET /api/orders/$line served to worker $$\n"; select undef, undef, undef, 1 }`;

/** Many panes that each print a line a second, beside a few quiet ones. One server runs at a time. */
export default async function measureFleet() {
  const alone = await withFleet(0, (rig, { quiet }) => whileWatched(rig, quiet));
  const { unwatched, watched, lost } = await withFleet(PRINTERS, async (rig, { quiet, printers }) => {
    const unwatched = { load: await rig.load(20), answer: await answerTime(rig) };
    const watched = await whileWatched(rig, quiet);
    return { unwatched, watched: { ...watched, answer: await answerTime(rig) }, lost: await lostLines(rig, printers) };
  });

  const load = watched.load - unwatched.load;
  return [
    {
      measure: `A quiet pane's event beside ${PRINTERS} printers, p50`,
      target: 'under 100 ms, and within 5× the same with no printers',
      result: `${ms(watched.latency)}, ${times(watched.latency / alone.latency)} ${ms(alone.latency)}`,
      met: watched.latency < 100 && watched.latency <= 5 * alone.latency,
    },
    {
      measure: 'CPU of the daemon and tmux in that case',
      target: 'half a core above unwatched',
      result: `${percent(load)} above ${percent(unwatched.load)}`,
      met: load <= 50,
    },
    {
      measure: "tmux's own answer to a command in that case, p50",
      target: 'within 2× unwatched',
      result: `${ms(watched.answer)}, ${times(watched.answer / unwatched.answer)} ${ms(unwatched.answer)}`,
      met: watched.answer <= 2 * unwatched.answer,
    },
    { measure: "The printers' lines", target: 'each once', result: `${lost} missing or doubled`, met: lost === 0 },
  ];
}

function withFleet(count, work) {
  return Rig.with(1, async (rig) => {
    writeFileSync(join(rig.home, 'print.pl'), PRINTER);
    const quiet = await rig.panes(QUIET_PANES, QUIET);
    return work(rig, { quiet, printers: count > 0 ? await rig.panes(count, 'exec perl print.pl') : [] });
  });
}

/** The listener takes every pane's events, so it makes none of them a viewed one. */
async function whileWatched(rig, quiet) {
  const stopwatch = new Stopwatch();
  const prints = await Promise.all(quiet.map((pane) => rig.printer(pane)));
  await rig.watch();
  await listenForMarks(rig, stopwatch);
  await delay(SETTLE_MS);
  const load = rig.load((SAMPLES * TURN_MS) / 1000);
  for (let sample = 0; sample < SAMPLES; sample++) {
    stopwatch.print(prints[sample % prints.length]);
    await delay(TURN_MS);
  }
  return { latency: median(await stopwatch.finish()), load: await load };
}

/** Timed by a shell, since Node takes longer to start a program than tmux takes to answer. */
async function answerTime(rig) {
  const script = `for n in {1..150}; do
    from=$EPOCHREALTIME; tmux -S "$0" display -p x >/dev/null; echo $from $EPOCHREALTIME; sleep 0.037
  done`;
  const { stdout } = await rig.run('bash', ['-c', script, rig.socket]);
  const spans = stdout.split('\n').map((line) => line.split(' ').map(Number));
  return median(spans.map(([from, to]) => (to - from) * 1000));
}

/** Each printer's logged lines must count up from 1 to the last that tmux held when this began. */
async function lostLines(rig, printers) {
  const numbersIn = (text) => [...text.matchAll(/orders\/(\d+) /g)].map(([, number]) => Number(number));
  const lasts = [];
  for (const pane of printers) lasts.push(numbersIn(await rig.tmux('capture-pane', '-p', '-t', pane)).at(-1));

  let lost = 0;
  for (const [index, pane] of printers.entries()) {
    const open = ({ id }) => rig.get(`${panePath(pane)}/events/${id}`);
    const logged = await until(async () => {
      const events = await Promise.all((await rig.events(pane)).map(open));
      const numbers = numbersIn(events.map(({ body, text }) => body ?? text).join('\n'));
      if (Math.max(...numbers) < lasts[index]) throw new Error(`Pane ${pane} has not been read up to its last line.`);
      return numbers;
    });
    for (let number = 1; number <= lasts[index]; number++) {
      if (logged.filter((other) => other === number).length !== 1) lost++;
    }
  }
  return lost;
}
