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
const commandOf = (number) => `printf 'a%s\\nb%s\\n' ${number} ${number}`;

test('10,000 commands come back once and in order through clears, resizes, kills and the end of tmux', async () => {
  const random = seededRandom(Number(process.env.PANELOG_SEED ?? 1));
  const box = sandbox();
  const pane = await box.pane(BASH, { options: { 'history-limit': 2000 } });
  await box.start();
  await box.events(pane);

  let next = 1;
  async function runUpTo(last, { mayClear = true } = {}) {
    while (next <= last) {
      const burst = Array.from({ length: Math.min(random.int(1, 40), last - next + 1) }, () => commandOf(next++));
      if (mayClear && random.chance(0.04)) burst.splice(random.int(0, burst.length - 1), 0, CLEAR);
      await box.type(pane, burst.join('\r'));
      await box.shows(pane, `\nb${next - 1}\n${PROMPT}`);
      if (random.chance(0.08))
        await box.tmux('resize-window', '-t', pane, '-x', `${random.int(50, 150)}`, '-y', `${random.int(10, 50)}`);
      await delay(random.int(0, 60));
    }
  }
  // On a busy machine, commands would otherwise come faster than any daemon lives to read them.
  async function caughtUp() {
    await until(async () => expect((await box.texts(pane)).at(-1)).toBe(commandOf(next - 1)));
    await box.post('api/history/flush');
  }
  for (let kill = 0; kill < KILLS; kill++) {
    const end = ((kill + 1) * COMMANDS) / KILLS;
    // One downtime outlasts the history limit. The kill itself comes while commands run.
    const isLong = kill === KILLS / 2;
    await runUpTo(isLong ? next + 50 : end - random.int(200, 500));
    await Promise.all([runUpTo(next + 60), delay(random.int(0, 300)).then(() => killDaemon(box))]);
    await runUpTo(end - 50, { mayClear: !isLong });
    await Promise.all([runUpTo(end), box.start()]);
    await caughtUp();
  }
  await box.tmux('kill-server');
  await until(() => expect(readDaemonAddress(box.socket, box.env)).toBeNull());

  const events = await archived(box, '--limit', '100000');
  const database = openForReading(archivePath(stateFolder(box.socket, box.env)));
  expect(database.value('PRAGMA integrity_check')).toBe('ok');
  const { faults, whole } = audit(events, (ref) => openEvent(database, ref).body);
  console.log(`${whole} commands with their output, and ${events.filter(({ kind }) => kind === 'gap').length} gaps`);
  expect(faults).toEqual([]);
  // Gaps must not stand in for what could have been seen.
  expect(whole).toBeGreaterThan(0.8 * COMMANDS);
});

function audit(events, bodyOf) {
  const faults = [];
  let [newest, whole, hasGap] = [0, 0, false];
  for (const [index, { kind, text, ref }] of events.entries()) {
    hasGap ||= kind === 'gap';
    if (kind !== 'command' || text === CLEAR) continue;
    const number = Number(text.split(' ').at(-1));
    if (text !== commandOf(number)) faults.push(`"${text}" never ran`);
    else if (number <= newest) faults.push(`${number} comes after ${newest}`);
    else if (number > newest + 1 && !hasGap) faults.push(`${newest + 1} to ${number - 1} are missing without a gap`);
    if (bodyOf(ref) === `a${number}\nb${number}`) whole++;
    else if (events[index + 1]?.kind !== 'gap') faults.push(`${number} has the output "${bodyOf(ref)}"`);
    newest = Math.max(newest, number || 0);
    hasGap = false;
  }
  return { faults: newest === COMMANDS ? faults : [...faults, `it ends at ${newest}`], whole };
}
