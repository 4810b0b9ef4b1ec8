import { existsSync } from 'node:fs';
import type { AgentProcess } from '../../agents/agent.ts';
import { findAgent } from '../../agents/recognise.ts';
import { Api } from '../../client/api.ts';
import type { Target } from '../../editor/editor.ts';
import { EditorError } from '../../editor/editor-error.ts';
import { fileOfConversation, targetAt } from '../../editor/locate.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { readDaemonAddress } from '../../state/daemon-address.ts';
import { expandFormat, screenText } from '../../tmux/query.ts';
import { resolvePane } from '../../tmux/run.ts';

const DAEMON_TIMEOUT_MS = 3000;
const RESUME_HINT = /^Resume this session with:\s+claude .*?--resume ([\w-]+)/gm;

/** The conversation of the Claude Code that runs in a pane, or has just left it. */
export async function targetInPane(name: string, socket: string): Promise<Target> {
  const pane = await resolvePane(socket, name).catch((error) => {
    throw new EditorError('not_found', `"${name}" is not a file, a conversation or a pane (${messageOf(error)}).`);
  });
  const show = (format: string) => expandFormat(socket, format, pane);
  const [pid, cwd, title] = await Promise.all([
    show('#{pane_pid}'),
    show('#{pane_current_path}'),
    show('#{pane_title}'),
  ]);
  const agent = await findAgent(Number(pid));
  if (!agent) return targetLeftIn(pane, socket);
  if (!agent.agent.store?.isEditable) {
    throw new EditorError('not_found', `Pane ${pane} runs ${agent.agent.label}, not Claude Code.`);
  }

  const path = await transcriptOf(agent, { cwd, title }, await boundByDaemon(socket, pane));
  if (!path || !existsSync(path)) {
    const advice = 'Send it a prompt, or name the conversation by its id.';
    throw new EditorError('not_found', `No transcript is known for pane ${pane}. ${advice}`);
  }
  const target = await targetAt(path, agent.env);
  return { ...target, agent_pid: target.agent_pid ?? agent.pid };
}

/** Claude Code's last words on exit name its conversation. */
async function targetLeftIn(pane: string, socket: string): Promise<Target> {
  const screen = await screenText(socket, pane);
  const id = [...screen.matchAll(RESUME_HINT)].at(-1)?.[1];
  const file = id && fileOfConversation(id, process.env);
  if (!file) throw new EditorError('not_found', `Pane ${pane} shows no Claude Code conversation.`);
  return targetAt(file, process.env);
}

/** The agent's own status file is newer than anything the daemon knows, so the daemon's answer is only a hint. */
async function transcriptOf(process: AgentProcess, pane: { cwd: string; title: string }, id?: string) {
  const hook = id ? { id } : undefined;
  return (await process.agent.store?.bind({ ...pane, process, hook, rows: [], prompts: [], taken: new Set() }))?.path;
}

/** The daemon has also seen the pane's hooks and its screen. */
async function boundByDaemon(socket: string, pane: string): Promise<string | undefined> {
  const daemon = readDaemonAddress(socket);
  if (!daemon) return undefined;
  const state = await new Api(daemon).state(AbortSignal.timeout(DAEMON_TIMEOUT_MS)).catch(() => undefined);
  return state?.panes.find(({ pane_id, tool }) => pane_id === pane && tool === 'claude')?.conversation ?? undefined;
}
