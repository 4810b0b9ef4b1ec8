import { basename, join } from 'node:path';
import type { Environment, StoredConversation } from '../agent.ts';
import { configFolder, pathsIn, readJson, statOf } from '../store/files.ts';
import { pace } from '../store/pace.ts';
import { sha256 } from '../store/project-folders.ts';
import { readIndex, titleFrom } from '../store/skim.ts';

const HASH_DIGITS = 12;
const WIRE = 'agents/main/wire.jsonl';

interface State {
  cwd?: string;
  workDir?: string;
  title?: string;
  lastPrompt?: string;
  updatedAt?: number | string;
  archived?: boolean;
}

export async function listKimi(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  const folders = sessionFolders(directories, env);
  const deleted = folders.length > 0 ? await deletedIds(env) : new Set();
  const conversations: StoredConversation[] = [];
  for (const folder of folders) {
    await pace();
    const { cwd, workDir, title, lastPrompt, updatedAt, archived } =
      (await readJson<State>(join(folder, 'state.json'))) ?? {};
    const id = basename(folder);
    const directory = cwd ?? workDir;
    if (!directory || !lastPrompt || archived || deleted.has(id) || !(directories?.includes(directory) ?? true))
      continue;
    const path = join(folder, WIRE);
    const last_used = new Date(updatedAt ?? statOf(path)?.mtimeMs ?? 0).getTime();
    conversations.push({ agent: 'kimi', id, last_used, title: titleFrom(title, lastPrompt), directory, path });
  }
  return conversations;
}

/** The transcript of one of a directory's sessions, which need not have a prompt yet. */
export function wirePath(id: string, directory: string, env: Environment): string | undefined {
  const folder = sessionFolders([directory], env).find((candidate) => basename(candidate) === id);
  return folder && join(folder, WIRE);
}

function sessionFolders(directories: string[] | null, env: Environment): string[] {
  const hashes = directories?.map((directory) => sha256(directory).slice(0, HASH_DIGITS));
  const workspaces = pathsIn(join(kimiRoot(env), 'sessions'));
  return workspaces
    .filter((workspace) => hashes?.includes(workspace.slice(-HASH_DIGITS)) ?? true)
    .flatMap((workspace) => pathsIn(workspace));
}

async function deletedIds(env: Environment): Promise<Set<string>> {
  const ids = new Set<string>();
  await readIndex<{ sessionId: string; deleted?: boolean }>(join(kimiRoot(env), 'session_index.jsonl'), (record) => {
    if (record.deleted) ids.add(record.sessionId);
    else ids.delete(record.sessionId);
  });
  return ids;
}

function kimiRoot(env: Environment): string {
  return configFolder(env, 'KIMI_CODE_HOME', '.kimi-code');
}
