import { statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { archivePath } from '../../src/archive/files.ts';
import { stateFolder } from '../../src/state/paths.ts';
import { PROMPT } from '../support/sandbox.ts';
import { race, watchedBy } from './latency.ts';
import { timePopups } from './popup.ts';
import { developerCommands } from './support/commands.ts';
import { median, ms, residentMb, times } from './support/numbers.ts';
import { QUIET, Rig } from './support/rig.ts';

const SOAK_SECONDS = Number(process.env.PANELOG_SOAK_MINUTES ?? 5) * 60;
const SWITCHES = ['on', 'off'].map((value) => ({ '@panelog-archive': value }));

/** What the archive costs the daemon, beside one that has it off. */
export default async function measureArchiveCost() {
  const latencies = (await race(...SWITCHES.map(watchedBy))).map(median);
  const popups = await timePopups(...SWITCHES);
  const within = (measure, [on, off]) => ({
    measure,
    target: 'within 10% of archive off',
    result: `${ms(on)}, ${times(on / off)}`,
    met: on / off <= 1.1,
  });
  return [within('Output to its event, p50', latencies), within('Key press to popup', popups), ...(await soak())];
}

function soak() {
  return Rig.with(2, async (...rigs) => {
    const printers = await Promise.all(
      rigs.map(async (rig, index) => {
        const panes = await rig.panes(10, QUIET, SWITCHES[index]);
        await rig.watch();
        return Promise.all(panes.map((pane) => rig.printer(pane)));
      }),
    );
    for (const print of printers.flat()) print(`${PROMPT} `);
    const commands = developerCommands();
    const growths = [];
    for (let second = 0; second < SOAK_SECONDS; second++) {
      for (let turn = 0; turn < 30; turn++) {
        const { text, body } = commands.next().value;
        for (const panes of printers) panes[turn % 10](`${text}\n${body && `${body}\n`}${PROMPT} `);
      }
      await delay(1000);
      growths.push(residentMb(rigs[0].watcherPid) - residentMb(rigs[1].watcherPid));
    }
    const quarter = growths.length / 4;
    const [early, late] = [growths.slice(quarter, 2 * quarter), growths.slice(-quarter)].map(median);

    const path = archivePath(stateFolder(rigs[0].socket, rigs[0].env));
    const stamps = () => ['', '-wal'].map((suffix) => statSync(path + suffix).mtimeMs).join();
    await delay(5000);
    const before = stamps();
    await delay(30_000);
    return [
      {
        measure: `Memory beyond archive off, 30 commands a second for ${SOAK_SECONDS / 60} minutes`,
        target: 'at most 30 MB, flat',
        result: `${early.toFixed(0)} MB in the second quarter, ${late.toFixed(0)} MB in the last`,
        met: late <= 30 && late <= early + 3,
      },
      {
        measure: 'Ten idle panes, 30 seconds',
        target: 'no writes',
        result: stamps() === before ? 'none' : 'some',
        met: stamps() === before,
      },
    ];
  });
}
