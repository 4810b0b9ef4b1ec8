import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { lettersOf } from '../../screen/agent/wording.ts';
import { expandHome } from '../../util/home.ts';
import type { Environment, StoredConversation } from '../agent.ts';
import { configFolder, pathsIn, readJson } from '../store/files.ts';
import { pace } from '../store/pace.ts';
import { rememberByFile } from '../store/remember.ts';
import { promptIn, skimFiles, type TranscriptEnds, titleFrom } from '../store/transcript-ends.ts';
import { textOf } from '../transcript/steps.ts';
import { createPiDecoder, type PiRecord } from './records.ts';

const LAST_LETTERS = 60;

export interface PiSession extends StoredConversation {
  /** The letters with which its last reply ends. */
  lastWords: string;
}

const sessionAt = rememberByFile(async (path) => (await skimFiles([path], describe))[0]);

export async function listPi(directories: string[] | null, env: Environment): Promise<PiSession[]> {
  const sessions: PiSession[] = [];
  for (const folder of await sessionFolders(directories, env)) {
    for (const path of pathsIn(folder, /\.jsonl$/)) {
      await pace();
      const session = await sessionAt(path);
      if (session && directories?.includes(session.directory) !== false) sessions.push(session);
    }
  }
  return sessions;
}

/** Each directory has a folder of its own, unless a variable or a setting names one. */
async function sessionFolders(directories: string[] | null, env: Environment): Promise<Set<string>> {
  if (env.PI_CODING_AGENT_SESSION_DIR) return new Set([configFolder(env, 'PI_CODING_AGENT_SESSION_DIR', '')]);
  const root = configFolder(env, 'PI_CODING_AGENT_DIR', '.pi/agent');
  const nameOf = (directory: string) => `--${directory.slice(1).replace(/[/\\:]/g, '-')}--`;
  const sessions = join(root, 'sessions');
  const folders = new Set(directories?.map((directory) => join(sessions, nameOf(directory))) ?? pathsIn(sessions));

  const common = await sessionDirIn(root);
  for (const directory of directories ?? [root]) {
    const chosen = (await sessionDirIn(join(directory, '.pi'))) ?? common;
    if (chosen) folders.add(resolve(directory, expandHome(chosen, env.HOME || homedir())));
  }
  return folders;
}

async function sessionDirIn(folder: string): Promise<string | undefined> {
  const { sessionDir } = (await readJson<{ sessionDir?: unknown }>(join(folder, 'settings.json'))) ?? {};
  return typeof sessionDir === 'string' ? sessionDir : undefined;
}

async function describe(ends: TranscriptEnds<PiRecord>, path: string): Promise<PiSession | null> {
  const decode = createPiDecoder();
  const head: Pick<PiRecord, 'id' | 'cwd' | 'name'> = {};
  const prompt = await ends.first((record) => {
    if (record.type === 'session') Object.assign(head, { id: record.id, cwd: record.cwd });
    if (record.type === 'session_info') head.name = record.name;
    return promptIn(record, decode);
  });
  if (!prompt || !head.id || !head.cwd) return null;

  const name = ends.last('session_info', (record) => (record.type === 'session_info' ? record.name : undefined));
  const reply = ends.last('assistant', ({ message }) => (message?.role === 'assistant' ? textOf(message.content) : ''));
  return {
    agent: 'pi',
    id: head.id,
    last_used: ends.lastTime('timestamp'),
    title: titleFrom(name, head.name, prompt),
    directory: head.cwd,
    path,
    lastWords: lettersOf(reply?.slice(-10 * LAST_LETTERS) ?? '').slice(-LAST_LETTERS),
  };
}
