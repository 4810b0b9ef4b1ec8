import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { BASH, PROMPT, until } from '../support/sandbox.ts';
import { median, ms, times } from './support/numbers.ts';
import { Rig } from './support/rig.ts';

const TARGET = 1.8;
const ROUNDS = 21;
const COMMANDS = 300;
const SETTLE_MS = 300;
// The pane is cleared after this command, so only a popup can put the word on the screen.
const MARKER = 'needle';
const BARE_POPUP = `process.stdout.write('${MARKER}'); process.stdin.setRawMode(true).once('data', () => process.exit());`;

/** From the key in a real attached client to the bytes that show the pane's last command, with a full log. */
export default function measurePopup() {
  return Rig.with(2, async (rig, outer) => {
    const terminal = await attachedTo(rig, outer);
    writeFileSync(join(rig.home, 'bare.cjs'), BARE_POPUP);
    await rig.tmux('bind', 'B', 'display-popup', '-E', shellQuote(process.execPath, join(rig.home, 'bare.cjs')));
    const [bare, ours] = await timeInTurn([terminal, 'B'], [terminal, 'H']);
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

/** The popup's time under each of two sets of options. */
export function timePopups(first, second) {
  return Rig.with(4, async (...rigs) => {
    const terminals = await Promise.all([attachedTo(rigs[0], rigs[1], first), attachedTo(rigs[2], rigs[3], second)]);
    return timeInTurn(...terminals.map((terminal) => [terminal, 'H']));
  });
}

/** The terminal is a second tmux server in control mode, which takes keys and reports output without a process start. */
async function attachedTo(rig, outer, options = {}) {
  await fillPane(rig, options);
  const attach = shellQuote('env', '-u', 'TMUX', 'tmux', '-u', '-S', rig.socket, 'attach');
  const server = ['-u', '-f', '/dev/null', '-S', outer.socket];
  const { stdin, stdout } = outer.spawn('tmux', [...server, '-C', 'new-session', '-x', '120', '-y', '40', attach]);
  return { stdin, lines: createInterface({ input: stdout }) };
}

async function fillPane(rig, options) {
  const pane = await rig.pane(BASH, { options });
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

async function timeInTurn(...presses) {
  const samples = presses.map(() => []);
  await setTimeout(1000);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [terminal, key]] of presses.entries()) samples[index].push(await timePress(terminal, key));
  }
  return samples.map(median);
}

async function timePress({ stdin, lines }, key) {
  await setTimeout(SETTLE_MS);
  const output = on(lines, 'line', { signal: AbortSignal.timeout(20_000) });
  const start = performance.now();
  stdin.write(`send-keys C-b ${key}\n`);
  for await (const [line] of output) if (line.includes(MARKER)) break;
  const elapsed = performance.now() - start;
  await setTimeout(SETTLE_MS);
  stdin.write('send-keys q\n');
  return elapsed;
}
