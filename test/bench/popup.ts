import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { PROMPT, until } from '../support/sandbox.ts';
import { median, ms, times } from './support/numbers.ts';
import { Rig } from './support/rig.ts';

const TARGET = 2.5;
const ROUNDS = 21;
const COMMANDS = 300;
const SETTLE_MS = 300;
// The pane is cleared after this command, so only a popup can put the word on the screen.
const MARKER = 'needle';
const BARE_POPUP = `process.stdout.write('${MARKER}'); process.stdin.setRawMode(true).once('data', () => process.exit());`;

/** From the key in a real attached client to the bytes that show the pane's last command, with a full log. */
export default function measurePopup() {
  return Rig.with(2, async (rig, outer) => {
    await fillPane(rig);
    writeFileSync(join(rig.home, 'bare.cjs'), BARE_POPUP);
    await rig.tmux('bind', 'B', 'display-popup', '-E', shellQuote(process.execPath, join(rig.home, 'bare.cjs')));
    const attach = shellQuote('env', '-u', 'TMUX', 'tmux', '-u', '-S', rig.socket, 'attach');
    const terminal = outer.spawn('tmux', [
      '-u',
      '-f',
      '/dev/null',
      '-S',
      outer.socket,
      '-C',
      'new-session',
      '-x',
      '120',
      '-y',
      '40',
      attach,
    ]);
    const { bare, ours } = await timeBoth(terminal);
    return [
      {
        measure: 'Key press to popup showing history',
        target: `at most ${TARGET}× a bare Node popup`,
        result: `${ms(ours)}, ${times(ours / bare)} its ${ms(bare)}`,
        met: ours / bare <= TARGET,
      },
    ];
  });
}

async function fillPane(rig) {
  const pane = await rig.pane();
  for (let index = 0; index < COMMANDS; index++) {
    await rig.type(pane, `echo step ${index}.`);
    await rig.shows(pane, `\nstep ${index}.\n${PROMPT}`);
  }
  await rig.panelog(['plugin']);
  await rig.watch();
  await rig.type(pane, `echo ${MARKER}`);
  await until(async () => {
    if ((await rig.texts(pane)).at(-1) !== `echo ${MARKER}`) throw new Error('The last command is not logged.');
  });
  await rig.tmux('send-keys', 'C-l');
}

/** The terminal is a second tmux server in control mode, which takes keys and reports output without a process start. */
async function timeBoth(terminal) {
  const lines = createInterface({ input: terminal.stdout });
  const time = async (key) => {
    await setTimeout(SETTLE_MS);
    const output = on(lines, 'line', { signal: AbortSignal.timeout(20_000) });
    const start = performance.now();
    terminal.stdin.write(`send-keys C-b ${key}\n`);
    for await (const [line] of output) if (line.includes(MARKER)) break;
    const elapsed = performance.now() - start;
    await setTimeout(SETTLE_MS);
    terminal.stdin.write('send-keys q\n');
    return elapsed;
  };
  const samples = { bare: [], ours: [] };
  await setTimeout(1000);
  for (let round = 0; round < ROUNDS; round++) {
    samples.bare.push(await time('B'));
    samples.ours.push(await time('H'));
  }
  return { bare: median(samples.bare), ours: median(samples.ours) };
}
