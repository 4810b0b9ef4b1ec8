import { Sandbox } from '../support/sandbox.ts';
import { initLine, SHELLS, shellCommand } from '../support/shells.ts';
import { median } from './support/numbers.ts';

const TARGET_MS = 2;
const COMMANDS = 200;
const ROUNDS = 7;

/** What the integration adds to a command and its prompt, from lines that are typed ahead in a real pane. */
export default async function measureShellInit() {
  const box = new Sandbox();
  try {
    const rows = [];
    for (const shell of SHELLS) {
      const bare = await box.pane(shellCommand(box, shell, ''));
      const loaded = await box.pane(shellCommand(box, shell, initLine(shell)));
      const added = [];
      for (const pane of [bare, loaded]) await timeCommands(box, pane);
      for (let round = 0; round < ROUNDS; round++) {
        added.push((await timeCommands(box, loaded)) - (await timeCommands(box, bare)));
      }
      rows.push({
        measure: `shell-init's cost for a command in ${shell}`,
        target: `under ${TARGET_MS} ms`,
        result: `${median(added).toFixed(2)} ms`,
        met: median(added) < TARGET_MS,
      });
    }
    return rows;
  } finally {
    await box.close();
  }
}

async function timeCommands(box, pane) {
  await box.shows(pane, /\S/);
  const start = performance.now();
  await box.type(pane, `${'true\r'.repeat(COMMANDS)}tmux wait-for -S done`);
  await box.tmux('wait-for', 'done');
  return (performance.now() - start) / COMMANDS;
}
