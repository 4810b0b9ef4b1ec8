import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { median } from './support/numbers.ts';

const ROUNDS = 60;
const MAX_RATIO = 1.5;
const MAX_ODD_INPUT_MS = 1000;
const MAX_DELIVERY_MS = 200;
const SETTLE_MS = 150;

const promptPayload = (prompt) => JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'bench', prompt });
export default async function measureHook() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'panelog-')));
  const socket = join(home, 'tmux');
  const env = { PATH: process.env.PATH, HOME: home, SHELL: '/bin/sh' };
  const output = (file, args) => execFileSync(file, args, { env, encoding: 'utf8' }).trim();
  const tmux = (...args) => output('tmux', ['-f', '/dev/null', '-S', socket, ...args]);
  const panelog = (...args) => output(process.execPath, ['dist/cli.js', '-S', socket, ...args]);

  const serverPid = tmux('new-session', '-d', '-P', '-F', '#{pid}', ';', 'set', '-g', '@panelog-port', '0');
  try {
    const { command } = JSON.parse(panelog('hook', 'settings')).hooks.Stop[0].hooks[0];
    const paneEnv = { ...env, TMUX: `${socket},${serverPid},0`, TMUX_PANE: '%0' };
    // Claude Code gives the command to a shell, so the shell's cost counts too.
    const hook = (input) => time('/bin/sh', ['-c', command], { env: paneEnv, input });
    const rows = [costRow(hook, env), oddInputRow(hook)];

    panelog('start');
    if (JSON.parse(panelog('prompts', '%0', '--json')).length !== ROUNDS + 1) throw new Error('Prompts were lost.');
    return [...rows, await deliveryRow(hook, JSON.parse(panelog('status', '--json')).url, panelog('token'))];
  } finally {
    panelog('stop');
    tmux('kill-server');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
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

async function deliveryRow(hook, url, token) {
  const get = async (path) =>
    (await fetch(`${url}api/${path}`, { headers: { authorization: `Bearer ${token}` } })).json();
  const delays = [];
  for (let round = 0; round < ROUNDS; round++) {
    await setTimeout(SETTLE_MS);
    let page = await get('state');
    const subject = `task ${round}.`;
    hook(JSON.stringify({ hook_event_name: 'TaskCompleted', session_id: 'bench', task_subject: subject }));
    const start = performance.now();
    do {
      page = await get(`poll?cursor=${encodeURIComponent(page.cursor)}`);
      if (page.messages.length === 0) throw new Error('An event was lost.');
    } while (!JSON.stringify(page.messages).includes(subject));
    delays.push(performance.now() - start);
  }
  return {
    measure: 'Hook exit to its event reaching a client, slowest',
    target: `≤ ${MAX_DELIVERY_MS} ms`,
    result: `${Math.max(...delays).toFixed(0)} ms (median ${median(delays).toFixed(0)} ms)`,
    met: Math.max(...delays) <= MAX_DELIVERY_MS,
  };
}

function time(file, args, options) {
  const start = performance.now();
  if (spawnSync(file, args, options).status !== 0) throw new Error(`${file} ${args.join(' ')} failed.`);
  return performance.now() - start;
}
