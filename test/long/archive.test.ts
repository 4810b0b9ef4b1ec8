import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { archivePath } from '../../src/archive/files.ts';
import { openEvent } from '../../src/archive/open.ts';
import { openForReading } from '../../src/archive/schema.ts';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { stateFolder } from '../../src/state/paths.ts';
import { archived, killDaemon } from '../support/archive.ts';
import { seededRandom } from '../support/random.ts';
import { BASH, CLEAR, PROMPT, sandbox, until } from '../support/sandbox.ts';

const COMMANDS = 10_000;
const KILLS = 10;
/** At three rows each, this many commands are sure to fit under a history limit of 2,000. */
const IN_HISTORY = 550;
const commandOf = (number) => `printf 'a%s\\nb%s\\n' ${number} ${number}`;

test('10,000 commands come back once and in order through clears, resizes, kills and the end of tmux', async () => {
  const random = seededRandom(Number(process.env.PANELOG_SEED ?? 1));
  const box = sandbox();
  const pane = await box.pane(BASH, { options: { 'history-limit': 2000 } });
  await box.start();

  let [next, written, isUp] = [1, 0, true];
  /** The commands that tmux may have let go of before they were safely archived. No other may be missing. */
  const unseeable = new Set();
  const mayBeLost = (last) => {
    for (let number = written + 1; number <= last; number++) unseeable.add(number);
  };
  async function catchUp() {
    await until(async () => expect((await box.texts(pane, 'command')).at(-1)).toBe(commandOf(next - 1)));
    await box.post('api/history/flush');
    written = next - 1;
  }
  async function runUpTo(last, { mayClear = true } = {}) {
    while (next <= last) {
      const length = Math.min(random.int(1, 40), last - next + 1);
      const clearAt = mayClear && next > 1 && random.chance(0.04) ? random.int(0, length - 1) : null;
      if (isUp && (clearAt !== null || next - written > IN_HISTORY / 2)) await catchUp();
      mayBeLost(clearAt === null ? next + length - IN_HISTORY : next + clearAt - 1);
      const burst = Array.from({ length }, () => commandOf(next++));
      await box.type(pane, (clearAt === null ? burst : burst.toSpliced(clearAt, 0, CLEAR)).join('\r'));
      await box.shows(pane, `\nb${next - 1}\n${PROMPT}`);
      const size = { width: random.int(50, 150), height: random.int(10, 50) };
      if (random.chance(0.08)) await resize(box, pane, size);
    }
  }
  for (let kill = 0; kill < KILLS; kill++) {
    const end = ((kill + 1) * COMMANDS) / KILLS;
    // One downtime outlasts the history limit. Each kill, and each start, comes while commands run.
    const isLong = kill === KILLS / 2;
    await runUpTo(isLong ? next + 50 : end - random.int(200, 400));
    await catchUp();
    isUp = false;
    await Promise.all([runUpTo(next + 60), delay(random.int(0, 500)).then(() => killDaemon(box))]);
    await runUpTo(end - 50, { mayClear: !isLong });
    await Promise.all([runUpTo(end), box.start()]);
    isUp = true;
    await catchUp();
  }
  await box.tmux('kill-server');
  await until(() => expect(readDaemonAddress(box.socket, box.env)).toBeNull());

  const events = await archived(box, '--limit', '100000');
  const database = openForReading(archivePath(stateFolder(box.socket, box.env)));
  expect(database.value('PRAGMA integrity_check')).toBe('ok');
  const { faults, whole } = audit(events, (ref) => openEvent(database, ref).body);
  console.log(`${whole.size} commands came back whole; tmux may have dropped ${unseeable.size} first.`);
  expect(faults).toEqual([]);
  // Gaps must not stand in for what could have been seen.
  const numbers = Array.from({ length: COMMANDS }, (_, index) => index + 1);
  expect(numbers.filter((number) => !whole.has(number) && !unseeable.has(number))).toEqual([]);
});

/** tmux may tell the shell late. A bash that hears of it just after Enter draws its line again, joined to the output. */
async function resize(box, pane, { width, height }) {
  await box.tmux('resize-window', '-t', pane, '-x', `${width}`, '-y', `${height}`);
  const tty = await box.tmux('display', '-p', '-t', pane, '#{pane_tty}');
  const sizeOfTty = async () => (await box.run('sh', ['-c', 'stty size <"$0"', tty])).stdout;
  await expect.poll(sizeOfTty).toBe(`${height} ${width}`);
}

function audit(events, bodyOf) {
  const faults = [];
  const whole = new Set();
  let [newest, hasGap] = [0, false];
  for (const [index, { kind, text, ref }] of events.entries()) {
    hasGap ||= kind === 'gap';
    if (kind !== 'command' || text === CLEAR) continue;
    const number = Number(text.split(' ').at(-1));
    if (text !== commandOf(number)) faults.push(`"${text}" never ran`);
    else if (number <= newest) faults.push(`${number} comes after ${newest}`);
    else if (number > newest + 1 && !hasGap) faults.push(`${newest + 1} to ${number - 1} are missing without a gap`);
    if (bodyOf(ref) === `a${number}\nb${number}`) whole.add(number);
    else if (events[index + 1]?.kind !== 'gap') faults.push(`${number} has the output "${bodyOf(ref)}"`);
    newest = Math.max(newest, number || 0);
    hasGap = false;
  }
  return { faults: newest === COMMANDS ? faults : [...faults, `it ends at ${newest}`], whole };
}
