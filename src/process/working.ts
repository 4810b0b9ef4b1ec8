import { readdirSync } from 'node:fs';
import { attempt } from '../util/attempt.ts';
import { readForeground } from './foreground.ts';
import { readProcStat } from './proc-stat.ts';
import { askSystem } from './system-programs.ts';

const MAX_PROCESSES = 16;
/** Running or ready to run; or waiting for the disk, which is `D` on Linux and `U` on macOS. */
const WORKING = /^ *[RDU]/m;

/** Whether a process that has a pane's terminal has work to do. One that has been sent keys has, until it has dealt with them. */
export async function isForegroundWorking(panePid: number): Promise<boolean> {
  const { members } = await readForeground(panePid, MAX_PROCESSES);
  // When a job has ended, the terminal is still its group's until the shell gets to run.
  const pids = [...new Set([panePid, ...members.map(({ pid }) => pid)])];
  if (process.platform !== 'linux') return WORKING.test(await askSystem('ps', ['-o', 'stat=', '-p', pids.join()]));
  return pids.flatMap(threadsOf).some((thread) => WORKING.test(readProcStat(thread)?.state ?? ''));
}

function threadsOf(pid: number): number[] {
  return attempt(() => readdirSync(`/proc/${pid}/task`))?.map(Number) ?? [];
}
