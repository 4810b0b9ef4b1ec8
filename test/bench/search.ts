import { setTimeout as delay } from 'node:timers/promises';
import { median, ms, ownCpuMs, times, treeCpuMs } from './support/numbers.ts';
import { QUIET, Rig } from './support/rig.ts';

const SEARCHES = 7;

/** A search that finds nothing reads all of every pane's scrollback. */
export default async function measureSearch() {
  const rows = [];
  for (const lines of [100, 2000]) {
    const [few, many] = [await cpuOfSearch(30, lines), await cpuOfSearch(300, lines)];
    rows.push({
      measure: `One search, 300 panes against 30, of ${lines} lines each`,
      target: 'at most 12× the CPU',
      result: `${times(many / few)}: ${ms(many)} against ${ms(few)}`,
      met: many <= 12 * few,
    });
  }
  return rows;
}

function cpuOfSearch(count, lines) {
  return Rig.with(1, async (rig) => {
    await rig.panes(count, `seq -f 'compiled src/module-%g.ts with no warnings' ${lines}; ${QUIET}`);
    await rig.watch();
    await delay(8000);
    const serverPid = await rig.tmux('display', '-p', '#{pid}');
    const used = () => ownCpuMs(serverPid) + treeCpuMs(rig.watcherPid);
    const samples = [];
    for (let search = 0; search < SEARCHES; search++) {
      const before = used();
      const { hits, truncated } = await rig.get(`api/search?q=nowhere-${search}`);
      if (hits.length > 0 || truncated) throw new Error('The search did not read everything.');
      samples.push(used() - before);
    }
    return median(samples);
  });
}
