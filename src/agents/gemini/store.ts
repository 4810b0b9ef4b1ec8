import { basename, join } from 'node:path';
import { orderField } from '../../log/order.ts';
import type { Conversation } from '../../protocol/responses.ts';
import { sha256 } from '../../state/sha256.ts';
import { attempt } from '../../util/attempt.ts';
import type { Environment, FullEntry, StoredConversation } from '../agent.ts';
import { configFolder, MiB, parseObject, pathsIn, readJson, readText } from '../store/files.ts';
import { rememberByFile } from '../store/remember.ts';
import { promptIn, skimFiles, type TranscriptEnds, titleFrom } from '../store/transcript-ends.ts';
import { EntryBuilder, lastRevisions } from '../transcript/entry-builder.ts';
import { createGeminiDecoder, type GeminiRecord, messageSteps } from './records.ts';

const MAX_DOCUMENT = 64 * MiB;
const DOCUMENT_HEAD = 128 * 1024;
const INDEX_DIGITS = 8;
const HEADLESS = 'headless-';

interface Outline extends Pick<StoredConversation, 'last_used' | 'title'> {
  header: GeminiRecord;
}

const summaryOf = rememberByFile(async (path) => (await skimFiles([path], summarize))[0]);

export async function listGemini(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  return (await everyConversation(directories, env)).filter(({ id }) => !id.startsWith(HEADLESS));
}

/**
 * A Gemini that starts deletes the files that have no prompt yet, even another running Gemini's. That one carries on in
 * a file without a header. It cannot be resumed, but it is a pane's history all the same.
 */
export async function everyConversation(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  const conversations: StoredConversation[] = [];
  for (const [folder, directory] of await projectFolders(directories, env)) {
    const paths = new Set(pathsIn(join(folder, 'chats'), /^session-.*\.jsonl?$/));
    for (const path of paths) {
      // Resuming an old document carries it on in a JSON Lines file beside it.
      const summary = paths.has(`${path}l`) ? undefined : await summaryOf(path);
      if (summary) conversations.push({ agent: 'gemini', ...summary, directory, path });
    }
  }
  return conversations;
}

/** The entries of an older version's one-document conversation, newest first. */
export async function* documentEntries(path: string): AsyncIterable<FullEntry> {
  const { messages } = await readDocument(path, MAX_DOCUMENT);
  if (!Array.isArray(messages)) return;
  for (const [index, message] of [...messages.entries()].reverse()) {
    const entries = attempt(() => new EntryBuilder().enter(messageSteps(message), orderField(index, INDEX_DIGITS)));
    yield* lastRevisions(entries ?? []).reverse();
  }
}

/** Each project's folder with its directory. The folder is named in `projects.json`, or was a hash in older versions. */
async function projectFolders(directories: string[] | null, env: Environment): Promise<Map<string, string>> {
  const home = configFolder(env, 'GEMINI_CLI_HOME', '.');
  const folders = new Map<string, string>();
  // Under the macOS sandbox it keeps to the second.
  for (const root of [join(home, '.gemini'), join(home, '.cache/.gemini')]) {
    const slugs = (await readJson<{ projects?: object }>(join(root, 'projects.json')))?.projects ?? {};
    const owners = new Map(Object.entries(slugs).map(([directory, slug]) => [slug, directory]));
    for (const directory of directories ?? Object.keys(slugs)) owners.set(sha256(directory), directory);
    for (const folder of pathsIn(join(root, 'tmp'))) {
      const directory = owners.get(basename(folder)) ?? (await readText(join(folder, '.project_root')))?.trim();
      if (directory && (directories?.includes(directory) ?? true)) folders.set(folder, directory);
    }
  }
  return folders;
}

async function summarize(
  ends: TranscriptEnds<GeminiRecord>,
  path: string,
): Promise<Omit<Conversation, 'agent'> | null> {
  const { header, last_used, title } = path.endsWith('.json') ? await skimDocument(ends, path) : await skimLines(ends);
  if (header.kind === 'subagent' || !title) return null;
  const id = header.sessionId ?? HEADLESS + basename(path, '.jsonl').split('-').at(-1);
  return { id, last_used: last_used || ends.modified, title };
}

async function skimLines(ends: TranscriptEnds<GeminiRecord>): Promise<Outline> {
  const decode = createGeminiDecoder();
  let header: GeminiRecord | undefined;
  const prompt = await ends.first((record) => {
    header ??= record;
    return promptIn(record, decode);
  });
  const summary = ends.last('summary"', (record) => (record.$set ?? record).summary);
  // Not the file's time: a later Gemini adds summaries to older files.
  const updated = ends.last('lastUpdated', (record) => (record.$set ?? record).lastUpdated);
  return {
    header: header ?? {},
    last_used: Date.parse(updated ?? ''),
    title: prompt ? titleFrom(summary, prompt) : '',
  };
}

async function skimDocument(ends: TranscriptEnds<GeminiRecord>, path: string): Promise<Outline> {
  const header = await readDocument(path, ends.file.stats.size > MiB ? DOCUMENT_HEAD : MiB);
  const prompt = header.messages?.map((message) => promptIn(message, messageSteps)).find(Boolean);
  return {
    header,
    last_used: Date.parse(header.lastUpdated ?? ''),
    title: prompt ? titleFrom(header.summary, prompt) : '',
  };
}

/** Gemini indents a document's messages by four spaces, so one that is cut short can be closed after its last whole one. */
async function readDocument(path: string, maxBytes: number): Promise<GeminiRecord> {
  const text = (await readText(path, maxBytes)) ?? '';
  return parseObject(text) ?? parseObject(`${text.slice(0, text.lastIndexOf('\n    }'))}}]}`) ?? {};
}
