import { isAgentName } from '../log/types.ts';
import { readProcStat } from '../state/proc-stat.ts';
import type { HookCall } from './types.ts';

type Caller = Pick<HookCall, 'server_pid' | 'pane_id' | 'agent' | 'pid' | 'ancestors'>;

const MAX_DEPTH = 64;

/** Who ran the hook, and in which pane. Null for a run that no person is talking to, such as `claude -p`. */
export function identifyCaller(env: NodeJS.ProcessEnv, agentName: string | undefined): Caller | null {
  const serverPid = Number(/,(\d+),-?\d+$/.exec(env.TMUX ?? '')?.[1]);
  const paneId = env.TMUX_PANE ?? '';
  if (Number.isNaN(serverPid) || !/^%\d{1,10}$/.test(paneId)) throw new Error('$TMUX or $TMUX_PANE is malformed.');

  const agent = isAgentName(agentName) ? agentName : null;
  // Other agents may merely have inherited Claude Code's variables.
  const attended = agent === null || agent === 'claude' ? isClaudeAttended(env) : undefined;
  if (attended === false) return null;

  const caller = { server_pid: serverPid, pane_id: paneId, agent, ancestors: [] };
  // Only the commands that panelog registers name their agent, and only they are sure to be its direct children.
  if (agent === null) return caller;
  return { ...caller, pid: process.ppid, ancestors: attended ? [] : ancestorsOf(process.ppid, serverPid) };
}

function isClaudeAttended(env: NodeJS.ProcessEnv): boolean | undefined {
  if (env.CLAUDE_CODE_SESSION_ATTENDED) return env.CLAUDE_CODE_SESSION_ATTENDED !== '0';
  return env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk-') ? false : undefined;
}

function ancestorsOf(pid: number, serverPid: number): number[] {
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
