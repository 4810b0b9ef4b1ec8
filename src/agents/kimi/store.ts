import { basename, join } from 'node:path';
import { sha256 } from '../../state/sha256.ts';
import type { Environment, StoredConversation } from '../agent.ts';
import { spellingsOf } from '../directories.ts';
import { configFolder, pathsIn, readJson, statOf } from '../store/files.ts';
import { pace } from '../store/pace.ts';
import { rememberByFile } from '../store/remember.ts';
import { readIndex, titleFrom } from '../store/transcript-ends.ts';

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

/** A session that has no prompt yet, or was archived, has none. */
const summaryOf = rememberByFile(async (path) => {
  const { cwd, workDir, title, lastPrompt, updatedAt, archived } = (await readJson<State>(path)) ?? {};
  const directory = cwd ?? workDir;
  if (!directory || !lastPrompt || archived) return null;
  const last_used = new Date(updatedAt ?? statOf(path)?.mtimeMs ?? 0).getTime();
  return { directory, last_used, title: titleFrom(title, lastPrompt) };
});

const readDeletedIds = rememberByFile(async (path) => {
  const ids = new Set<string>();
  await readIndex<{ sessionId: string; deleted?: boolean }>(path, ({ sessionId, deleted }) => {
    if (deleted) ids.add(sessionId);
    else ids.delete(sessionId);
  });
  return ids;
});

export async function listKimi(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  const deleted = await readDeletedIds(join(kimiRoot(env), 'session_index.jsonl'));
  const conversations: StoredConversation[] = [];
  for (const folder of sessionFolders(directories, env)) {
    await pace();
    const id = basename(folder);
    const summary = deleted.has(id) ? null : await summaryOf(join(folder, 'state.json'));
    if (!summary || directories?.includes(summary.directory) === false) continue;
    conversations.push({ agent: 'kimi', id, ...summary, path: join(folder, WIRE) });
  }
  return conversations;
}

/** The transcript of one of a directory's sessions, which need not have a prompt yet. */
export function wirePath(id: string, directory: string, env: Environment): string | undefined {
  const folder = sessionFolders(spellingsOf(directory), env).find((candidate) => basename(candidate) === id);
  return folder && join(folder, WIRE);
}

function sessionFolders(directories: string[] | null, env: Environment): string[] {
  const hashes = directories?.map((directory) => sha256(directory).slice(0, HASH_DIGITS));
  const workspaces = pathsIn(join(kimiRoot(env), 'sessions'));
  return workspaces
    .filter((workspace) => hashes?.includes(workspace.slice(-HASH_DIGITS)) ?? true)
    .flatMap((workspace) => pathsIn(workspace));
}

function kimiRoot(env: Environment): string {
  return configFolder(env, 'KIMI_CODE_HOME', '.kimi-code');
}
