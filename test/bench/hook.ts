import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inboxFolder, listInbox } from '../../src/hooks/inbox.ts';
import { stateFolder } from '../../src/state/paths.ts';

const ROUNDS = 60;
const MAX_RATIO = 1.5;
const MAX_ODD_INPUT_MS = 1000;

const promptPayload = (prompt) => JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'bench', prompt });
const median = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];

export default async function benchHook() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'panelog-')));
  const socket = join(home, 'tmux');
  const env = { PATH: process.env.PATH, HOME: home, TMUX: `${socket},1,0`, TMUX_PANE: '%0' };
  try {
    const settings = JSON.parse(
      execFileSync(process.execPath, ['dist/cli.js', 'hook', 'settings'], { env }).toString(),
    );
    // Claude Code gives the command to a shell, so the shell's cost counts too.
    const hook = (input) => time('/bin/sh', ['-c', settings.hooks.Stop[0].hooks[0].command], { env, input });
    const rows = [costRow(hook, env), oddInputRow(hook)];
    if (listInbox(inboxFolder(stateFolder(socket, env))).length !== ROUNDS + 1)
      throw new Error('Hook calls were lost.');
    return rows;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function costRow(hook, env) {
  // Taken in turns, so that a busy moment weighs on both.
  const rounds = Array.from({ length: ROUNDS }, () => ({
    hook: hook(promptPayload('The cart total ignores quantity. Please fix it, and add a test.')),
    bare: time(process.execPath, ['-e', '0'], { env }),
  }));
  const [hookMs, bareMs] = ['hook', 'bare'].map((name) => median(rounds.map((round) => round[name])));
  return {
    measure: 'Registered hook command against `node -e 0`, median',
    target: `≤ ${MAX_RATIO}×`,
    result: `${(hookMs / bareMs).toFixed(2)}× (${hookMs.toFixed(0)} ms, ${bareMs.toFixed(0)} ms)`,
    met: hookMs / bareMs <= MAX_RATIO,
  };
}

function oddInputRow(hook) {
  const slowest = Math.max(...['', 'x'.repeat(20_000_000), promptPayload('word '.repeat(4_000_000))].map(hook));
  return {
    measure: 'Hook given nothing, 20 MB of garbage or a 20 MB prompt, slowest',
    target: `≤ ${MAX_ODD_INPUT_MS} ms`,
    result: `${slowest.toFixed(0)} ms`,
    met: slowest <= MAX_ODD_INPUT_MS,
  };
}

function time(file, args, options) {
  const start = performance.now();
  if (spawnSync(file, args, options).status !== 0) throw new Error(`${file} ${args.join(' ')} failed.`);
  return performance.now() - start;
}
