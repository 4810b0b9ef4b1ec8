import { basename, join } from 'node:path';
import { attempt } from '../../util/attempt.ts';
import type { Environment, StoredConversation } from '../agent.ts';
import { configFolder, pathsIn, readText } from '../store/files.ts';
import { pace } from '../store/pace.ts';
import { rememberByFile } from '../store/remember.ts';
import { promptIn, skimFiles, type TranscriptEnds, titleFrom } from '../store/transcript-ends.ts';
import { type CopilotEvent, createCopilotDecoder } from './records.ts';

const readWorkspace = rememberByFile(async (path) => {
  const yaml = (await readText(path)) ?? '';
  return { cwd: scalarIn(yaml, 'cwd'), name: scalarIn(yaml, 'name') ?? scalarIn(yaml, 'summary') };
});

export function sessionFolders(env: Environment): string[] {
  return pathsIn(join(configFolder(env, 'COPILOT_HOME', '.copilot'), 'session-state'), /^[^.]/);
}

export function eventsPath(folder: string): string {
  return join(folder, 'events.jsonl');
}

export function listCopilot(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  return describeSessions(sessionFolders(env), directories);
}

export async function describeSessions(folders: string[], directories: string[] | null): Promise<StoredConversation[]> {
  const conversations: StoredConversation[] = [];
  for (const folder of folders) {
    await pace();
    const { cwd: directory, name } = await readWorkspace(join(folder, 'workspace.yaml'));
    if (!directory || directories?.includes(directory) === false) continue;
    const found = await skimFiles([eventsPath(folder)], async (ends: TranscriptEnds<CopilotEvent>, path) => {
      const decode = createCopilotDecoder();
      const prompt = await ends.first((event) => promptIn(event, decode));
      if (!prompt) return null;
      const last_used = ends.lastTime('timestamp');
      return { agent: 'copilot', id: basename(folder), last_used, title: titleFrom(name, prompt), directory, path };
    });
    conversations.push(...found);
  }
  return conversations;
}

/** One value of `workspace.yaml`, which is a flat map of scalars. A long one goes on over indented lines. */
function scalarIn(yaml: string, key: string): string | undefined {
  const value = new RegExp(`^${key}: (.*(?:\\r?\\n(?: .*|(?=\\r?\\n)))*)`, 'm').exec(yaml)?.[1]?.trim();
  if (!value) return undefined;
  if (/^[|>]/.test(value)) return value.replace(/^.*/, '').replace(/^ +/gm, '').trim();
  const line = value.replace(/\s*\n\s*/g, ' ');
  if (line.startsWith("'")) return line.slice(1, -1).replaceAll("''", "'");
  return line.startsWith('"') ? (attempt(() => JSON.parse(line)) ?? line.slice(1, -1)) : line;
}
