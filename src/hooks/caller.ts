import { ancestorsOf } from '../process/ancestors.ts';
import { isAgentName } from '../protocol/types.ts';
import type { HookCall } from './types.ts';

type Caller = Pick<HookCall, 'server_pid' | 'pane_id' | 'agent' | 'pid' | 'ancestors'>;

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
