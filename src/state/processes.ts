import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** When a live process started, as an opaque string that tells it from a later one with the same pid; else null. */
export function processBirth(pid: number): string | null {
  try {
    const [state = 'Z', birth = ''] = process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
    return state.startsWith('Z') ? null : birth;
  } catch {
    return null;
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
