import { on } from 'node:events';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { shellQuote } from '../../src/log/shell-quote.ts';

const TARGET = 2.5;
const ROUNDS = 21;
const COMMANDS = 300;
const SETTLE_MS = 300;
// The pane is cleared after this command, so only a popup can put the word on the screen.
const MARKER = 'needle';
const BARE_POPUP = `process.stdout.write('${MARKER}'); process.stdin.setRawMode(true).once('data', () => process.exit());`;

/** From the key in a real attached client to the bytes that show the pane's last command, with a full log. */
export default async function measurePopup() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'panelog-bench-')));
  const env = { PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8', TERM: 'xterm-256color', SHELL: '/bin/sh' };
  const run = execa({ env, extendEnv: false, cwd: folder });
  const [socket, terminalSocket] = [join(folder, 'tmux'), join(folder, 'terminal')];
  const tmuxAt = (path, ...args) => run('tmux', ['-u', '-f', '/dev/null', '-S', path, ...args]);
  const tmux = (...args) => tmuxAt(socket, ...args);
  const panelog = (...args) => run(process.execPath, [resolve('dist/cli.js'), '-S', socket, ...args]);

  try {
    await fillPane(tmux, panelog);
    writeFileSync(join(folder, 'bare.cjs'), BARE_POPUP);
    await tmux('bind', 'B', 'display-popup', '-E', shellQuote(process.execPath, join(folder, 'bare.cjs')));
    const attach = shellQuote('env', '-u', 'TMUX', 'tmux', '-u', '-S', socket, 'attach');
    const terminal = tmuxAt(terminalSocket, '-C', 'new-session', '-x', '120', '-y', '40', attach);
    terminal.catch(() => {});
    const { bare, ours } = await timeBoth(terminal);
    const ratio = ours / bare;
    return [
      {
        measure: 'Key press to popup showing history',
        target: `at most ${TARGET} times a bare Node popup`,
        result: `${ratio.toFixed(2)} times (${ours.toFixed(0)} ms against ${bare.toFixed(0)} ms)`,
        met: ratio <= TARGET,
      },
    ];
  } finally {
    await Promise.allSettled([panelog('stop')]);
    await Promise.allSettled([tmuxAt(terminalSocket, 'kill-server'), tmux('kill-server')]);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function fillPane(tmux, panelog) {
  const waitFor = async (read, text) => {
    for (let tries = 0; !(await read()).stdout.includes(text); tries++) {
      if (tries > 100) throw new Error(`"${text}" did not appear.`);
      await setTimeout(100);
    }
  };
  const type = async (line, output) => {
    await tmux('send-keys', '-l', `${line}\r`);
    await waitFor(() => tmux('capture-pane', '-p'), output);
  };
  await tmux('new-session', '-d', "env PS1='dev@box:~$ ' bash --norc", ';', 'set', '-g', '@panelog-port', '0');
  for (let index = 0; index < COMMANDS; index++) await type(`echo step $((${index})).`, `step ${index}.`);
  await panelog('plugin');
  await panelog('start');
  await type(`echo ${MARKER}`, MARKER);
  await waitFor(() => panelog('log', '%0').catch(() => ({ stdout: '' })), MARKER);
  await tmux('send-keys', 'C-l');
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
  const times = { bare: [], ours: [] };
  await setTimeout(1000);
  for (let round = 0; round < ROUNDS; round++) {
    times.bare.push(await time('B'));
    times.ours.push(await time('H'));
  }
  return { bare: median(times.bare), ours: median(times.ours) };
}

function median(values) {
  return values.toSorted((left, right) => left - right)[values.length >> 1];
}
