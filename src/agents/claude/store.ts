import { basename, dirname, join } from 'node:path';
import type { Environment, StoredConversation } from '../agent.ts';
import { configFolder, pathsIn } from '../store/files.ts';
import { directoryOf, findTranscript, projectFolders } from '../store/project-folders.ts';
import { promptIn, skimFiles, type TranscriptEnds, titleFrom } from '../store/transcript-ends.ts';
import { type ClaudeRecord, decodeClaude } from './records.ts';

export function claudeRoot(env: Environment): string {
  return configFolder(env, 'CLAUDE_CONFIG_DIR', '.claude');
}

export function listClaude(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  const folders = projectFolders(join(claudeRoot(env), 'projects'), directories);
  // Older versions kept subagents beside their parents.
  const paths = folders.flatMap((folder) => pathsIn(folder, /^(?!agent-).*\.jsonl$/));
  return skimFiles(paths, (ends: TranscriptEnds<ClaudeRecord>, path) => describe(ends, path, directories));
}

export function transcriptPath(env: Environment, id: string, cwd: string): string {
  return findTranscript(join(claudeRoot(env), 'projects'), cwd, `${id}.jsonl`);
}

async function describe(
  ends: TranscriptEnds<ClaudeRecord>,
  path: string,
  wanted: string[] | null,
): Promise<StoredConversation | null> {
  const head: ClaudeRecord = {};
  const prompt = await ends.first((record) => {
    head.cwd ??= record.cwd;
    head.customTitle = record.customTitle ?? head.customTitle;
    head.aiTitle = record.aiTitle ?? head.aiTitle;
    return promptIn(record, decodeClaude);
  });
  if (!prompt) return null;

  const latestCwd = ends.last('cwd"', ({ cwd }) => cwd);
  const directory = directoryOf(dirname(path), [head.cwd, latestCwd], wanted);
  if (!directory) return null;
  const chosen = ends.last('customTitle', ({ customTitle }) => customTitle) ?? head.customTitle;
  const title = titleFrom(chosen, ends.last('aiTitle', ({ aiTitle }) => aiTitle) ?? head.aiTitle, prompt);
  return {
    agent: 'claude',
    id: basename(path, '.jsonl'),
    last_used: ends.lastTime('timestamp'),
    title,
    directory,
    path,
  };
}
