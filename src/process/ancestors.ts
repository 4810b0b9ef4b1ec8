import { readProcStat } from './proc-stat.ts';

const MAX_DEPTH = 64;

/** The processes above one, nearest first, up to the tmux server. Synchronous, for the hook. */
export function ancestorsOf(pid: number, serverPid: number): number[] {
  const parentOf = process.platform === 'linux' ? parentFromProc : parentsFromPs();
  const ancestors: number[] = [];
  for (let next = parentOf(pid); next > 1 && next !== serverPid; next = parentOf(next)) {
    if (ancestors.push(next) === MAX_DEPTH) break;
  }
  return ancestors;
}

function parentFromProc(pid: number): number {
  return readProcStat(pid)?.parent ?? 0;
}

function parentsFromPs(): (pid: number) => number {
  // Loaded only here, because it would slow down every call.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const table = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8', timeout: 2000 }).stdout ?? '';
  return (pid) => Number(new RegExp(`^ *${pid} +(\\d+)`, 'm').exec(table)?.[1]);
}
