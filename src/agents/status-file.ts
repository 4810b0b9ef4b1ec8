import { join } from 'node:path';
import { pidsOf } from '../process/proc-stat.ts';
import { processes } from '../process/system.ts';
import { isSafeId } from './ids.ts';
import { readJson } from './store/files.ts';

const CLOCK_SLACK_MS = 2000;

/** What Claude Code and Qwen Code keep in `sessions/PID.json` while they run. */
export interface StatusFile {
  pid: number;
  sessionId: string;
  cwd?: string;
  procStart?: string;
  startedAt?: number;
}

/** The status file of the outermost of these processes that has one. */
export async function readStatusFile<Status extends StatusFile>(
  folder: string,
  pids: number[],
): Promise<Status | null> {
  for (const pid of pids) {
    for (const known of pidsOf(pid)) {
      const status = await readJson<Status>(join(folder, `${known}.json`));
      if (status && isSafeId(status.sessionId) && (await isWrittenBy(pid, status))) return status;
    }
  }
  return null;
}

/** The file outlives a process that was killed, and its pid comes round again. */
async function isWrittenBy(pid: number, { procStart, startedAt }: StatusFile): Promise<boolean> {
  const info = await processes.info(pid);
  if (!info) return false;
  if (info.startTicks && procStart) return String(procStart).split(':').at(-1) === info.startTicks;
  return startedAt === undefined || startedAt >= info.startedAt - CLOCK_SLACK_MS;
}
