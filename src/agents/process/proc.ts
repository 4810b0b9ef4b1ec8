import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt, namesIn, pathsIn } from '../store/files.ts';
import type { ProcessTable } from './table.ts';

/** USER_HZ is 100 on every architecture that Node supports. */
const MS_PER_TICK = 10;

let bootedAt: number | undefined;

export const procTable: ProcessTable = {
  async info(pid) {
    const [, , group, , , foreground, ...rest] = statFields(pid);
    const startTicks = rest[13];
    if (startTicks === undefined) return null;
    bootedAt ??= Number(/^btime (\d+)/m.exec(read('/proc/stat'))?.[1]) * 1000;
    const startedAt = bootedAt + Number(startTicks) * MS_PER_TICK;
    return { pid, group: Number(group), foreground: Number(foreground), startedAt, startTicks };
  },

  async children(pid) {
    const lists = pathsIn(`/proc/${pid}/task`).map((thread) => `${thread}/children`);
    // Some kernels are built without these lists.
    if (lists[0] && !existsSync(lists[0])) return allPids().filter((other) => statFields(other)[1] === String(pid));
    return lists.flatMap((list) => read(list).match(/\d+/g) ?? []).map(Number);
  },

  async argv(pid) {
    return read(`/proc/${pid}/cmdline`).split('\0').filter(Boolean);
  },

  async environment(pid) {
    return read(`/proc/${pid}/environ`).split('\0');
  },

  async openFiles(pid) {
    return pathsIn(`/proc/${pid}/fd`).flatMap((link) => attempt(() => readlinkSync(link)) ?? []);
  },
};

/** The fields after the command's name, which may itself hold spaces and brackets. */
function statFields(pid: number): string[] {
  const stat = read(`/proc/${pid}/stat`);
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function allPids(): number[] {
  return namesIn('/proc').map(Number).filter(Number.isInteger);
}

function read(path: string): string {
  return attempt(() => readFileSync(path, 'utf8')) ?? '';
}
