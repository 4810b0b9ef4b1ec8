import { setTimeout as delay } from 'node:timers/promises';
import { byOrder } from '../../src/log/order.ts';
import { seededRandom } from '../support/random.ts';
import { BASH, until } from '../support/sandbox.ts';
import { Rig } from './support/rig.ts';

const COMMANDS = 10_000;

/** A real bash runs numbered commands in bursts, while the pane is resized and cleared and the client reconnects. */
export default function measureLoss() {
  return Rig.with(1, async (rig) => {
    const random = seededRandom(Number(process.env.PANELOG_SEED ?? 1));
    const pane = await rig.pane(BASH);
    await rig.watch();

    const events = new Map();
    let cursor = (await rig.get('api/state')).cursor;
    const take = ({ event, data, id }) => {
      cursor = id;
      if (event === 'event') events.set(JSON.parse(data).event.id, JSON.parse(data).event);
    };
    let listener = await rig.listen(take, { 'last-event-id': cursor });
    const counts = { resizes: 0, clears: 0, reconnects: 0 };

    for (let next = 1; next <= COMMANDS; ) {
      const burst = Array.from({ length: Math.min(random.int(1, 30), COMMANDS - next + 1) }, () => `echo n${next++}.`);
      const last = burst.at(-1).slice('echo '.length);
      if (random.chance(0.05) && ++counts.clears) burst.splice(random.int(0, burst.length - 1), 0, 'clear');
      const isAway = random.chance(0.1);
      if (isAway && ++counts.reconnects) listener.close();

      await rig.type(pane, burst.join('\r'));
      if (random.chance(0.1) && ++counts.resizes) {
        await rig.tmux(
          'resize-window',
          '-t',
          pane,
          '-x',
          String(random.int(30, 150)),
          '-y',
          String(random.int(10, 50)),
        );
      }
      await rig.shows(pane, `\n${last}\n`);
      await delay(random.int(0, 60));
      if (isAway) listener = await rig.listen(take, { 'last-event-id': cursor });
    }
    await until(() => {
      if (![...events.values()].some(({ text }) => text === `echo n${COMMANDS}.`))
        throw new Error('The last command never came.');
    });

    const { doubled, marked, unmarked } = audit([...events.values()].sort(byOrder));
    return [
      {
        measure: `10,000 commands with ${counts.resizes} resizes, ${counts.clears} clears and ${counts.reconnects} reconnects`,
        target: 'no duplicate, no loss without a `gap`',
        result: `${doubled} duplicates, ${unmarked} lost without a gap, ${marked} lost behind one`,
        met: doubled === 0 && unmarked === 0,
      },
    ];
  });
}

function audit(events) {
  const totals = { doubled: 0, marked: 0, unmarked: 0 };
  let newest = 0;
  let hasGap = false;
  for (const { kind, text } of events) {
    hasGap ||= kind === 'gap';
    const number = kind === 'command' ? Number(/^echo n(\d+)\.$/.exec(text)?.[1]) : Number.NaN;
    if (number <= newest) totals.doubled++;
    if (!(number > newest)) continue;
    totals[hasGap ? 'marked' : 'unmarked'] += number - newest - 1;
    newest = number;
    hasGap = false;
  }
  return totals;
}
