import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Api } from '../../client/api.ts';
import { escapeFormat } from '../../tmux/run.ts';
import type { DemoSandbox } from './sandbox.ts';

const PATIENCE_MS = 30_000;
const SHELL = 'env HISTFILE=/dev/null bash';
/** Typed before panelog starts, to show that it finds what it did not see. */
const HISTORY = ['git pull', 'npm install', 'git log --oneline -3'];
const WINDOWS = [
  { name: 'shell', folder: 'shop', command: 'cat ~/welcome' },
  { name: 'build', folder: 'indexer', command: 'cargo build --release' },
  { name: 'server', folder: 'shop', command: 'npm run dev' },
  { name: 'cart-fix', folder: 'shop', command: 'claude' },
  { name: 'slow-orders', folder: 'api', command: 'claude' },
];

export interface Address {
  url: string;
  token: string;
}

/** Opens the windows, loads the plugin and sets each script going. */
export async function play(sandbox: DemoSandbox, prefix: string): Promise<Address> {
  await openWindows(sandbox, prefix);
  for (const command of HISTORY) await typeInto(sandbox, 'shell', command);
  await waitForPrompt(sandbox, 'shell');

  await sandbox.panelog('plugin');
  await sandbox.panelog('start');
  const [status, token] = await Promise.all([sandbox.panelog('status', '--json'), sandbox.panelog('token')]);
  const address = { url: JSON.parse(status).url, token };
  await writeFile(join(sandbox.home, 'welcome'), welcome(address, prefix));
  // The digest answers once every pane has been read, so all that follows is seen live.
  await new Api(address).digest();
  await Promise.all(WINDOWS.map(({ name, command }) => typeInto(sandbox, name, command)));
  return address;
}

export function linkTo({ url, token }: Address): string {
  return `${url}#token=${token}`;
}

async function openWindows(sandbox: DemoSandbox, prefix: string): Promise<void> {
  for (const [index, { name, folder, command }] of WINDOWS.entries()) {
    const directory = join(sandbox.home, folder);
    await mkdir(directory, { recursive: true });
    const opening = index === 0 ? ['new-session', '-s', 'demo', '-x', '100', '-y', '30'] : ['new-window'];
    await sandbox.tmux.run(...opening, '-d', '-n', name, '-c', escapeFormat(directory), SHELL);
    if (command === 'claude') await sandbox.tmux.run('set', '-w', '-t', `:${name}`, '@panelog-allow-input', 'on');
  }
  const options = {
    prefix,
    'default-command': SHELL,
    'status-style': 'bg=colour236,fg=colour250',
    'status-right': '#{@panelog-status} ',
    '@panelog-node': process.execPath,
    '@panelog-port': '0',
    '@panelog-status-line': 'on',
  };
  await sandbox.tmux.run(...Object.entries(options).flatMap(([name, value]) => ['set', '-g', name, value, ';']));
}

async function typeInto(sandbox: DemoSandbox, window: string, command: string): Promise<void> {
  await waitForPrompt(sandbox, window);
  await sandbox.tmux.run('send-keys', '-t', `:${window}`, '-l', `${command}\r`);
}

async function waitForPrompt(sandbox: DemoSandbox, window: string): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await delay(30)) {
    if ((await sandbox.tmux.run('capture-pane', '-p', '-t', `:${window}`)).trimEnd().endsWith(' $')) return;
  }
  throw new Error("The demo's shell showed no prompt. It needs bash.");
}

function welcome(address: Address, prefix: string): string {
  return `
The other four windows follow scripts: a build, a server and two agents.
The archive holds a scripted week of earlier commands, with their output.

  ${prefix} O           all panes, by need          panelog digest
  ${prefix} H           this pane's feed            panelog log
  ${prefix} O, then H   history, to search          panelog history --failed
  ${prefix} d           leave, and remove the demo

In a browser:
${linkTo(address)}

`;
}
