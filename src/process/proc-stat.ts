import { readFileSync } from 'node:fs';

interface ProcStat {
  /** One letter, as `ps` shows it. */
  state: string;
  parent: number;
  group: number;
  /** The process group that has its terminal. */
  foreground: number;
  /** Clock ticks from boot to its start. */
  startTicks: string;
  childFaults: number;
}

/** What Linux says of a process; null once it has gone. It starts no program, so the hook can afford it. */
export function readProcStat(pid: number): ProcStat | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The command's name comes first, and may itself hold spaces and brackets.
    const [state = '', parent, group, , , foreground, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const startTicks = rest[13];
    if (startTicks === undefined) return null;
    const childFaults = Number(rest[2]);
    return {
      state,
      parent: Number(parent),
      group: Number(group),
      foreground: Number(foreground),
      startTicks,
      childFaults,
    };
  } catch {
    return null;
  }
}

/** How many times a process has gone to sleep. Null if it is stopped or gone, or where Linux does not say. */
export function sleepsOf(pid: number): { count: number; isAsleep: boolean } | null {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    const [, state, count] = /^State:\t([RS]).*^voluntary_ctxt_switches:\t(\d+)/ms.exec(status) ?? [];
    return count === undefined ? null : { count: Number(count), isAsleep: state === 'S' };
  } catch {
    return null;
  }
}

/** A process's pid, and the one that it knows itself by if a sandbox gave it a namespace of its own. */
export function pidsOf(pid: number): number[] {
  try {
    const inner = /^NSpid:.*\t(\d+)$/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    return [...new Set([pid, Number(inner ?? pid)])];
  } catch {
    return [pid];
  }
}
