import { execFile } from 'node:child_process';
import type { ProcessInfo, ProcessTable } from './table.ts';

const FRESH_MS = 500;
const TIMEOUT_MS = 3000;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
const ROW = /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +(\w{3} \w{3} +\d+ [\d:]+ \d{4}) +(.*)$/gm;

interface Row extends ProcessInfo {
  parent: number;
  argv: string[];
}

let latest: { at: number; rows: Promise<Row[]> } | undefined;

/** For macOS. One listing serves every pane for half a second. */
export const psTable: ProcessTable = {
  async info(pid) {
    return (await rows()).find((row) => row.pid === pid) ?? null;
  },

  async children(pid) {
    return (await rows()).filter(({ parent }) => parent === pid).map((child) => child.pid);
  },

  async argv(pid) {
    return (await rows()).find((row) => row.pid === pid)?.argv ?? [];
  },

  /** `ps` prints the variables after the command, separated by spaces, which values may hold too. */
  async environment(pid) {
    const line = await ps('eww', '-o', 'command=', '-p', String(pid));
    return line.trimEnd().split(/ (?=[A-Za-z_]\w*=)/);
  },

  async executable() {
    return null;
  },

  async openFiles() {
    return [];
  },
};

function rows(): Promise<Row[]> {
  if (!latest || performance.now() - latest.at > FRESH_MS) latest = { at: performance.now(), rows: listProcesses() };
  return latest.rows;
}

async function listProcesses(): Promise<Row[]> {
  const columns = ['pid', 'ppid', 'pgid', 'tpgid', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
  const listing = await ps('-A', '-ww', ...columns);
  return [...listing.matchAll(ROW)].map(([, pid, parent, group, foreground, started = '', command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    foreground: Number(foreground),
    startedAt: Date.parse(started),
    argv: command.trim().split(/ +/),
  }));
}

function ps(...args: string[]): Promise<string> {
  const options = {
    env: { ...process.env, LC_ALL: '', LC_TIME: 'C' },
    timeout: TIMEOUT_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
  };
  return new Promise((resolve) => execFile('ps', args, options, (_, stdout) => resolve(stdout)));
}
