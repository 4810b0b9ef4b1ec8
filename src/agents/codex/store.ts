import { basename, dirname, join } from 'node:path';
import type { Environment, StoredConversation } from '../agent.ts';
import { configFolder, pathsIn, withFile } from '../store/files.ts';
import { rememberByFile } from '../store/remember.ts';
import { promptIn, readIndex, skimFiles, TranscriptEnds, titleFrom } from '../store/transcript-ends.ts';
import type { LinesFile } from '../transcript/lines-transcript.ts';
import { type CodexRecord, createCodexDecoder } from './records.ts';

export const ROLLOUT = /^rollout-.*\.jsonl$/;

const MAX_FORK_DEPTH = 64;

/** The payload of a rollout's first line. */
interface Header {
  id: string;
  cwd: string;
  source?: unknown;
  thread_source?: string;
  history_base?: { thread_id: string; end_ordinal_exclusive: number };
}

const readThreadNames = rememberByFile(async (path) => {
  const names = new Map<string, string>();
  await readIndex<{ id: string; thread_name: unknown }>(path, ({ id, thread_name }) =>
    names.set(id, titleFrom(thread_name)),
  );
  return names;
});

export function codexRoot(env: Environment): string {
  return configFolder(env, 'CODEX_HOME', '.codex');
}

export function listCodex(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  const root = codexRoot(env);
  return describeRollouts(root, rolloutsIn(root), directories);
}

/** Every rollout that is not archived. They are filed by year, month and day. */
export function rolloutsIn(root: string): string[] {
  const numbered = (folder: string) => pathsIn(folder, /^\d+$/);
  const days = numbered(join(root, 'sessions')).flatMap(numbered).flatMap(numbered);
  return days.flatMap((day) => pathsIn(day, ROLLOUT));
}

export function idOf(rollout: string): string {
  return basename(rollout, '.jsonl').replace(/^rollout-(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?/, '');
}

export async function describeRollouts(
  root: string,
  paths: string[],
  directories: string[] | null,
): Promise<StoredConversation[]> {
  const names = await threadNames(root);
  return skimFiles(paths, async (ends: TranscriptEnds<CodexRecord>, path) => {
    const header = await headerOf(ends);
    if (!header || isSubagent(header) || !(directories?.includes(header.cwd) ?? true)) return null;
    const decode = createCodexDecoder();
    const title = titleFrom(names.get(header.id) || (await ends.first((record) => promptIn(record, decode))));
    if (!title && !header.history_base) return null;
    return { agent: 'codex', id: header.id, last_used: ends.lastTime('timestamp'), title, directory: header.cwd, path };
  });
}

/** The name of each conversation that has one, by id. */
export function threadNames(root: string): Promise<Map<string, string>> {
  return readThreadNames(join(root, 'session_index.jsonl'));
}

/** A fork holds only its own turns. These are the rollouts with the turns before them, oldest first. */
export async function ancestorsOf(path: string, depth = 0): Promise<LinesFile<CodexRecord>[]> {
  const base = (await withFile(path, (file) => headerOf(new TranscriptEnds(file))))?.history_base;
  if (!base || depth >= MAX_FORK_DEPTH) return [];
  const root = dirname(path).replace(/\/(sessions\/\d+\/\d+\/\d+|archived_sessions)$/, '');
  const rollouts = [...rolloutsIn(root), ...pathsIn(join(root, 'archived_sessions'), ROLLOUT)];
  const parent = rollouts.find((rollout) => idOf(rollout) === base.thread_id);
  if (!parent) return [];

  const createDecoder = () => {
    const decode = createCodexDecoder();
    return (record: CodexRecord) => ((record.ordinal ?? 0) < base.end_ordinal_exclusive ? decode(record) : []);
  };
  return [...(await ancestorsOf(parent, depth + 1)), { path: parent, createDecoder }];
}

async function headerOf(ends: TranscriptEnds<CodexRecord>): Promise<Header | undefined> {
  const first = await ends.first((record) => record);
  return first?.type === 'session_meta' ? (first.payload as Header) : undefined;
}

function isSubagent({ source, thread_source }: Header): boolean {
  return thread_source === 'subagent' || (source instanceof Object && 'subagent' in source);
}
