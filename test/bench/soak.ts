import { statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { archivePath } from '../../src/archive/files.ts';
import { stateFolder } from '../../src/state/paths.ts';
import { boundAgent } from '../support/bound-agent.ts';
import { PROMPT, panePath } from '../support/sandbox.ts';
import { developerCommands } from './support/commands.ts';
import {
  descendantCount,
  descriptorCount,
  fileSizes,
  inotifyWatchCount,
  median,
  residentMb,
} from './support/numbers.ts';
import { QUIET, Rig } from './support/rig.ts';

const MINUTES = Number(process.env.PANELOG_SOAK_MINUTES ?? 20);
const ARCHIVE_MB = 3;
const SHELLS = 10;
const AGENTS = 3;
const CLIENTS = 10;
const GAUGES = {
  'Memory, MB': ({ watcherPid }) => residentMb(watcherPid),
  Descriptors: ({ watcherPid }) => descriptorCount(watcherPid),
  'inotify watches': ({ watcherPid }) => inotifyWatchCount(watcherPid),
  'Child processes': ({ watcherPid }) => descendantCount(watcherPid),
  'State folder but for prompts, files': (rig) => storedSizes(rig).length,
  'State folder but for prompts, MB': (rig) => storedSizes(rig).reduce((sum, size) => sum + size) / 1e6,
};

/** Panes, agents and clients come and go while the archive is full. Nothing that the daemon holds may grow. */
export default function measureSoak() {
  return Rig.with(1, async (rig) => {
    await rig.panes(1, QUIET, { '@panelog-archive-mb': ARCHIVE_MB });
    await rig.watch();
    const turn = busyUser(rig);
    const samples = [];
    for (const endsAt = Date.now() + MINUTES * 60_000; Date.now() < endsAt; ) {
      await Promise.all([turn(samples.length), delay(1000)]);
      samples.push(Object.values(GAUGES).map((read) => read(rig)));
    }
    if (statSync(archivePath(folderOf(rig))).size < 0.7e6 * ARCHIVE_MB) throw new Error('The archive did not fill.');

    // In the first quarter the archive, the logs and the closed panes are still filling up.
    const quarter = samples.length / 4;
    return Object.keys(GAUGES).map((name, index) => {
      const values = samples.map((sample) => sample[index]);
      const [early, late] = [values.slice(quarter, 2 * quarter), values.slice(-quarter)].map(median);
      return {
        measure: `${MINUTES}-minute soak: ${name}`,
        target: 'the last quarter within 5% of the second',
        result: `${Number(early.toFixed(1))}, then ${Number(late.toFixed(1))}`,
        met: late <= early * 1.05,
      };
    });
  });
}

function folderOf({ socket, env }) {
  return stateFolder(socket, env);
}

/** A closed pane's prompts are kept for a week, so they grow for longer than any soak. */
function storedSizes(rig) {
  return fileSizes(folderOf(rig), (name) => !name.startsWith('prompts'));
}

/** Gives what is done in one second. */
function busyUser(rig) {
  const [shells, agents, clients] = [[], [], []];
  const commands = developerCommands();
  const closeOldest = (panes, most) => panes.length > most && rig.tmux('kill-pane', '-t', panes.shift().pane);

  return async (second) => {
    if (second % 4 === 0) {
      const pane = await rig.pane(QUIET, { width: 120 });
      shells.push({ pane, print: await rig.printer(pane) });
      shells.at(-1).print(`${PROMPT} `);
      await closeOldest(shells, SHELLS);
    }
    if (second % 10 === 0) {
      agents.push(await boundAgent(rig));
      await closeOldest(agents, AGENTS);
    }
    for (const { print } of [...shells, ...shells]) {
      const { text, body } = commands.next().value;
      print(`${text}\n${body && `${body}\n`}${PROMPT} `);
    }
    for (const { tell } of agents) tell({ prompt: `Look at step ${second}` }, { reply: `Step ${second} is fine.` });

    clients.push(await rig.listen(() => {}));
    if (clients.length > CLIENTS) clients.shift().close();
    await rig.get(`${panePath(shells[0].pane)}/events`);
    await rig.get(second % 5 === 0 ? `api/search?q=step-${second}` : 'api/history?q=error');
  };
}
