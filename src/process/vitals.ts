import { execFileSync } from 'node:child_process';
import { readProcStat } from './proc-stat.ts';
import { systemEnvironment } from './system-programs.ts';

interface Vitals {
  state: string;
  birth: string;
}

/** When a live process started, as an opaque string that tells it from a later one with the same pid; else null. */
export function processBirth(pid: number): string | null {
  const vitals = vitalsOf(pid);
  return vitals && !vitals.state.startsWith('Z') ? vitals.birth : null;
}

/** Whether a process has been stopped by a signal. */
export function isStopped(pid: number): boolean {
  return vitalsOf(pid)?.state.startsWith('T') ?? false;
}

function vitalsOf(pid: number): Vitals | null {
  if (process.platform !== 'linux') return fromPs(pid);
  const stat = readProcStat(pid);
  return stat && { state: stat.state, birth: stat.startTicks };
}

function fromPs(pid: number): Vitals | null {
  const env = { ...systemEnvironment(), TZ: 'UTC' };
  try {
    const line = execFileSync('ps', ['-o', 'stat=,lstart=', '-p', String(pid)], { encoding: 'utf8', env });
    const [, state, birth] = /^\s*(\S+)\s+(.+)/.exec(line) ?? [];
    return state && birth ? { state, birth } : null;
  } catch {
    // `ps` fails when there is no such process.
    return null;
  }
}
