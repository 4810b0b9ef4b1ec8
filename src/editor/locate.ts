import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../agents/agent.ts';
import { claudeRoot, transcriptPath } from '../agents/claude/store.ts';
import { isSafeId } from '../agents/ids.ts';
import { readStatusFile } from '../agents/status-file.ts';
import { namesIn } from '../agents/store/files.ts';
import type { Target } from './editor.ts';
import { EditorError } from './editor-error.ts';

export function fileOfConversation(id: string, env: Environment): string | undefined {
  const path = isSafeId(id) ? transcriptPath(env, id, process.cwd()) : undefined;
  return path && existsSync(path) ? path : undefined;
}

export async function targetAt(path: string, env: Environment): Promise<Target> {
  if (!existsSync(path)) throw new EditorError('not_found', `${path} does not exist.`);
  const file = realpathSync(path);
  return { file, agent_pid: await findAgentOf(file, env) };
}

/** Looks in the configuration folder that holds the file, and in the user's own unless the file is just a copy. */
async function findAgentOf(file: string, env: Environment): Promise<number | null> {
  // A subagent's file is written by its parent's process.
  const [, conversation = file] = /^(.*)\/subagents\/(?:.*\/)?agent-[^/]*$/.exec(file) ?? [];
  const id = basename(conversation, '.jsonl');
  const project = dirname(conversation);
  const roots = [join(project, '../..')];
  const stored = fileOfConversation(id, env);
  const isCopy = stored !== undefined && dirname(realpathSync(stored)) !== project;
  if (!isCopy) roots.push(claudeRoot(env));

  for (const folder of new Set(roots.map((root) => join(root, 'sessions')))) {
    for (const name of namesIn(folder).filter((candidate) => /^\d+\.json$/.test(candidate))) {
      const pid = Number.parseInt(name, 10);
      if ((await readStatusFile(folder, [pid]))?.sessionId === id) return pid;
    }
  }
  return null;
}
