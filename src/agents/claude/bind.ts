import { join } from 'node:path';
import type { Activity } from '../../protocol/types.ts';
import type { AgentProcess, Binding, Evidence } from '../agent.ts';
import { isTitle } from '../binding/fit.ts';
import { inferBinding } from '../binding/infer.ts';
import { spellingsOf } from '../directories.ts';
import { isSafeId } from '../ids.ts';
import { argumentAfter } from '../program.ts';
import { readStatusFile, type StatusFile } from '../status-file.ts';
import { namesIn, statOf } from '../store/files.ts';
import { claudeRoot, listClaude, transcriptPath } from './store.ts';

interface ClaudeStatus extends StatusFile {
  status?: string;
  entrypoint?: string;
  parkedJobId?: string;
  jobId?: string;
}

const ACTIVITIES = new Map<unknown, Activity>([
  ['idle', 'idle'],
  ['shell', 'idle'],
  ['busy', 'running'],
  ['waiting', 'waiting'],
]);

export async function bindClaude(evidence: Evidence): Promise<Binding | null> {
  const { process, cwd, title, hook } = evidence;
  const status = await currentStatus(evidence);
  const id = status?.sessionId ?? hook?.id;
  if (isSafeId(id)) {
    const announced = hook?.id === id && hook.path && statOf(hook.path) ? hook.path : undefined;
    const path = announced ?? transcriptPath(process.env, id, status?.cwd ?? cwd);
    return { agent: 'claude', id, path, activity: ACTIVITIES.get(status?.status) };
  }

  const conversations = await listClaude(spellingsOf(cwd), process.env);
  const resumed = argumentAfter(process.args, '--resume', '-r', '--session-id');
  const named = conversations.filter(
    (conversation) => conversation.id === resumed || isTitle(title, conversation.title),
  );
  return inferBinding(evidence, conversations, named);
}

/** `claude -p` keeps a status file too, but with the SDK as its entry point. */
export async function hasSession({ env, pids }: Pick<AgentProcess, 'env' | 'pids'>): Promise<boolean> {
  const status = await readStatusFile<ClaudeStatus>(join(claudeRoot(env), 'sessions'), pids);
  return status !== null && (status.entrypoint ?? 'cli') === 'cli';
}

/** A conversation sent to the background goes on in the same pane, under the id in its job's own status file. */
async function currentStatus({ process }: Evidence): Promise<ClaudeStatus | null> {
  const folder = join(claudeRoot(process.env), 'sessions');
  const own = await readStatusFile<ClaudeStatus>(folder, process.pids);
  if (!own?.parkedJobId) return own;
  for (const name of namesIn(folder).filter((candidate) => /^\d+\.json$/.test(candidate))) {
    const job = await readStatusFile<ClaudeStatus>(folder, [Number.parseInt(name, 10)]);
    if (job?.jobId === own.parkedJobId) return job;
  }
  return own;
}
