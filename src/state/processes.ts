import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** When a live process started, as an opaque string that tells it from a later one with the same pid; else null. */
export function processBirth(pid: number): string | null {
  const [state = 'Z', birth = ''] = inspect(pid);
  return state.startsWith('Z') ? null : birth;
}

/** Whether a process has been stopped by a signal. */
export function isStopped(pid: number): boolean {
  return inspect(pid)[0]?.startsWith('T') ?? false;
}

function inspect(pid: number): (string | undefined)[] {
  try {
    return process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
  } catch {
    return [];
  }
}

function fromProc(pid: number): (string | undefined)[] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return [fields[0], fields[19]];
}

function fromPs(pid: number): (string | undefined)[] {
  const env = { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' };
  const line = execFileSync('ps', ['-o', 'stat=,lstart=', '-p', String(pid)], { encoding: 'utf8', env });
  return /^\s*(\S+)\s+(.+)/.exec(line)?.slice(1) ?? [];
}
