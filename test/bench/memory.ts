import { setTimeout as delay } from 'node:timers/promises';
import { PROMPT } from '../support/sandbox.ts';
import { median, residentMb } from './support/numbers.ts';
import { QUIET, Rig, shellTurn } from './support/rig.ts';

const PANES = 100;
const MINUTES = Number(process.env.PANELOG_SOAK_MINUTES ?? 20);
const FILL_ROUNDS = 210;
/** The archive is allowed 30 MB. */
const TARGET_MB = { off: 120, on: 150 };

export default function measureMemory() {
  return Promise.all(['off', 'on'].map(measureWithArchive));
}

/** Fills every log and ring, then keeps all panes busy while one closes and another opens every ten seconds. */
function measureWithArchive(archive) {
  return Rig.with(1, async (rig) => {
    const open = async (pane) => ({ pane, print: await rig.printer(pane), turns: 0 });
    const panes = await Promise.all((await rig.panes(PANES, QUIET, { '@panelog-archive': archive })).map(open));
    const work = (subject, commands) => {
      if (subject.turns === 0) subject.print(`${PROMPT} `);
      for (let command = 0; command < commands; command++) subject.print(shellTurn(++subject.turns, 4));
    };
    await rig.watch();
    await rig.listen(() => {});

    for (let round = 0; round < FILL_ROUNDS; round++) {
      for (const subject of panes) work(subject, 2);
      await delay(400);
    }
    const logs = await Promise.all(panes.map(({ pane }) => rig.events(pane)));
    if (logs.some((events) => events.length < 300)) throw new Error('The logs did not fill.');

    const samples = [];
    for (let second = 0; second < MINUTES * 60; second++) {
      for (const subject of panes.filter((_, index) => index % 5 === second % 5))
        work(subject, subject.turns < 300 ? 100 : 1);
      if (second % 10 === 0) {
        await rig.tmux('kill-pane', '-t', panes.shift().pane);
        panes.push(await open(await rig.tmux('new-window', '-dP', '-F', '#{pane_id}', QUIET)));
      }
      await delay(1000);
      samples.push(residentMb(rig.watcherPid));
    }

    // The first quarter is left out of the comparison: closed panes are still piling up to their limit.
    const quarter = samples.length / 4;
    const [early, late, peak] = [
      median(samples.slice(quarter, 2 * quarter)),
      median(samples.slice(-quarter)),
      Math.max(...samples),
    ];
    return {
      measure: `Memory, ${PANES} panes with full logs and rings, archive ${archive}, ${MINUTES}-minute soak`,
      target: `at most ${TARGET_MB[archive]} MB, flat`,
      result: `${peak.toFixed(0)} MB at most; ${early.toFixed(0)} MB in the second quarter, ${late.toFixed(0)} MB in the last`,
      met: peak <= TARGET_MB[archive] && late <= early * 1.05,
    };
  });
}
