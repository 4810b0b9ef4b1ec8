import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { percent, times } from './support/numbers.ts';
import { Rig } from './support/rig.ts';

const SETTLE_MS = 20_000;
const SECONDS = 30;
/** A sleeping server is listed once in this time. */
const IDLE_SECONDS = 60;
const SPINNER = String.raw`
  my @glyphs = qw(✳ ✻ ✢ ✽ ·); $| = 1; print "an ordinary line of earlier output, number $_\n" for 1..200;
  for (my $tick = 0; ; $tick++) { printf "\r%s Thinking… (%ds)\e[K", $glyphs[$tick % 5], $tick / 10; select undef, undef, undef, 0.1 }`;

export default async function measureCpu() {
  return [...(await measureIdle()), await measureSpinners()];
}

async function measureIdle() {
  const [unwatched, hundred, thousand] = await Rig.with(3, async (...rigs) => {
    await Promise.all([100, 100, 1000].map((count, index) => rigs[index].panes(count)));
    await Promise.all(rigs.slice(1).map((rig) => rig.watch()));
    await delay(SETTLE_MS);
    return Promise.all(rigs.map((rig) => rig.load(IDLE_SECONDS)));
  });
  const baseline = await Rig.with(1, async (rig) => {
    await rig.panes(100);
    await rig.watchWithBaseline();
    return (await rig.load(SECONDS / 2)) - unwatched;
  });

  const [small, large] = [hundred - unwatched, thousand - unwatched];
  return [
    {
      measure: 'Idle CPU, 100 panes',
      target: 'at most 1/20 of the baseline and 0.5% of a core',
      result: `${percent(small)}, 1/${Math.round(baseline / small)} of ${percent(baseline)}`,
      met: small <= baseline / 20 && small <= 0.5,
    },
    {
      measure: 'Idle CPU, 1,000 panes',
      target: 'at most 10× that, and 0.8% of a core',
      result: `${percent(large)}, ${times(large / small)}`,
      met: large <= 10 * small && large <= 0.8,
    },
  ];
}

function measureSpinners() {
  return Rig.with(2, async (unwatched, watched) => {
    for (const rig of [unwatched, watched]) {
      writeFileSync(join(rig.home, 'spin.pl'), SPINNER);
      await rig.panes(10, 'exec perl spin.pl');
    }
    await watched.watch();
    await delay(5000);
    let events = 0;
    await watched.listen(({ event }) => {
      if (event === 'event') events++;
    });
    const [without, withDaemon] = await Promise.all([unwatched.load(SECONDS), watched.load(SECONDS)]);
    return {
      measure: '10 panes spinning at 10 Hz, one viewer',
      target: 'at most 8% of a core above unwatched; no events',
      result: `${percent(withDaemon - without)}; ${events} events`,
      met: withDaemon - without <= 8 && events === 0,
    };
  });
}
