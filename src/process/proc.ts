import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt } from '../util/attempt.ts';
import { readProcStat } from './proc-stat.ts';
import type { ProcessTable } from './table.ts';

/** USER_HZ is 100 on every architecture that Node supports. */
const MS_PER_TICK = 10;

let bootedAt: number | undefined;

export const procTable: ProcessTable = {
  async info(pid) {
    const stat = readProcStat(pid);
    if (!stat) return null;
    const { group, foreground, startTicks, childFaults } = stat;
    bootedAt ??= Number(/^btime (\d+)/m.exec(read('/proc/stat'))?.[1]) * 1000;
    const startedAt = bootedAt + Number(startTicks) * MS_PER_TICK;
    return { pid, group, foreground, startedAt, startTicks, childFaults };
  },

  async children(pid) {
    const lists = pathsIn(`/proc/${pid}/task`).map((thread) => `${thread}/children`);
    // Some kernels are built without these lists.
    if (lists[0] && !existsSync(lists[0])) return allPids().filter((other) => readProcStat(other)?.parent === pid);
    return lists.flatMap((list) => read(list).match(/\d+/g) ?? []).map(Number);
  },

  async argv(pid) {
    return read(`/proc/${pid}/cmdline`).split('\0').filter(Boolean);
  },

  async environment(pid) {
    return read(`/proc/${pid}/environ`).split('\0');
  },

  async executable(pid) {
    return attempt(() => readlinkSync(`/proc/${pid}/exe`));
  },

  async directory(pid) {
    return attempt(() => readlinkSync(`/proc/${pid}/cwd`));
  },

  async openFiles(pid) {
    return pathsIn(`/proc/${pid}/fd`).flatMap((link) => attempt(() => readlinkSync(link)) ?? []);
  },
};

/** The number of the pseudo-terminal whose master this process has open. */
export function terminalIndexOf(descriptor: number): string | undefined {
  return /^tty-index:\s*(\d+)/m.exec(read(`/proc/self/fdinfo/${descriptor}`))?.[1];
}

function allPids(): number[] {
  return namesIn('/proc').map(Number).filter(Number.isInteger);
}

function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}

function pathsIn(folder: string): string[] {
  return namesIn(folder).map((name) => `${folder}/${name}`);
}

function read(path: string): string {
  return attempt(() => readFileSync(path, 'utf8')) ?? '';
}
