import { dirname, join } from 'node:path';
import { startsWithContext } from '../../text/typed-text.ts';
import type { ConversationRef, Environment, SkippedFile, StoredConversation, Transcript } from '../agent.ts';
import { configFolder, pathsIn } from '../store/files.ts';
import { pace } from '../store/pace.ts';
import { rememberByFile } from '../store/remember.ts';
import { readIndex, titleFrom } from '../store/transcript-ends.ts';
import { type LinesFile, LinesTranscript } from '../transcript/lines-transcript.ts';
import { notice } from '../transcript/steps.ts';
import { pendingScriptCalls } from './pending-script.ts';
import { type CodexRecord, createCodexDecoder } from './records.ts';
import {
  firstPromptOf,
  headsOf,
  isPartlyHidden,
  lastUseOf,
  type Rollout,
  type RolloutHead,
  rolloutsAmong,
  rolloutsIn,
  whyUnreadable,
  withRollout,
} from './rollouts.ts';

const readThreadNames = rememberByFile(async (path) => {
  const names = new Map<string, string>();
  await readIndex<{ id: string; thread_name: unknown }>(path, ({ id, thread_name }) =>
    names.set(id, titleFrom(thread_name)),
  );
  for (const [id, name] of names) if (startsWithContext(name)) names.delete(id);
  return names;
});

export function codexRoot(env: Environment): string {
  return configFolder(env, 'CODEX_HOME', '.codex');
}

export function listCodex(
  directories: string[] | null,
  env: Environment,
  onSkipped?: (skipped: SkippedFile) => void,
): Promise<StoredConversation[]> {
  const root = codexRoot(env);
  return describeThreads(root, rolloutsIn(root), directories, onSkipped);
}

/** One conversation for each thread among these rollouts. Its path is that of its newest. */
export async function describeThreads(
  root: string,
  rollouts: Rollout[],
  directories: string[] | null,
  onSkipped?: (skipped: SkippedFile) => void,
): Promise<StoredConversation[]> {
  const names = await threadNames(root);
  const threads = new Map<string, Rollout[]>();
  for (const rollout of rollouts) threads.set(rollout.thread, [...(threads.get(rollout.thread) ?? []), rollout]);

  const conversations: StoredConversation[] = [];
  for (const thread of threads.values()) {
    await pace();
    const heads = await headsOf(thread);
    const newest = heads.at(-1);
    if (newest && (newest.isSubagent || directories?.includes(newest.cwd) === false)) continue;
    for (const headless of thread.filter(({ path }) => !heads.some((head) => head.path === path))) {
      const skipped = onSkipped && (await whyUnreadable(headless));
      if (skipped) onSkipped(skipped);
    }
    if (!newest) continue;
    const { id, cwd: directory, path } = newest;
    const title = names.get(id) || (await firstPromptIn(heads));
    const hasTurns = title || newest.base || isRewind(newest) || (await isPartlyHidden(newest));
    const last_used = hasTurns ? await lastUseOf(newest) : null;
    if (last_used !== null) conversations.push({ agent: 'codex', id, last_used, title, directory, path });
  }
  return conversations;
}

/** The name of each conversation that has one, by id. */
export function threadNames(root: string): Promise<Map<string, string>> {
  return readThreadNames(join(root, 'session_index.jsonl'));
}

export function readCodex({ path }: ConversationRef): Transcript {
  const [own = { path, thread: '', segment: '' }] = rolloutsAmong([path]);
  const transcript = new LinesTranscript(linesOf(own), () => earlierFiles(own));
  return Object.assign(transcript, { unlistedCalls: () => pendingScriptCalls(path) });
}

async function firstPromptIn(rollouts: Rollout[]): Promise<string> {
  for (const rollout of rollouts) {
    const prompt = await firstPromptOf(rollout);
    if (prompt) return prompt;
  }
  return '';
}

/**
 * The files with the turns before a rollout's own, oldest first. Its thread's earlier rollouts count in full, since turns
 * that were rewound stay in the history. A thread that it was forked from counts up to the fork.
 */
async function earlierFiles(own: Rollout): Promise<LinesFile<CodexRecord>[]> {
  if (!isRewind(own) && !(await headsOf([own]))[0]?.base) return [];
  const root = dirname(own.path).replace(/\/(sessions\/\d+\/\d+\/\d+|archived_sessions)$/, '');
  let unread = [...rolloutsIn(root), ...rolloutsAmong(pathsIn(join(root, 'archived_sessions')))];
  const files: LinesFile<CodexRecord>[] = [];
  for (let last: Rollout | undefined = own; last; ) {
    const { thread, segment }: Rollout = last;
    const heads: RolloutHead[] = await headsOf(unread.filter((rollout) => rollout.thread === thread));
    const count = heads.findIndex((head) => head.segment === segment);
    files.unshift(...heads.slice(0, Math.max(0, count)).map((head) => linesOf(head)));

    const base = heads[0]?.base;
    unread = unread.filter((rollout) => rollout.thread !== thread);
    last = unread.find((rollout) => rollout.segment === base?.thread_id);
    if (last) files.unshift(linesOf(last, base?.end_ordinal_exclusive));
  }
  return files;
}

function linesOf(rollout: Rollout, endOrdinal = Number.POSITIVE_INFINITY): LinesFile<CodexRecord> {
  const createDecoder = () => {
    const decode = createCodexDecoder();
    return (record: CodexRecord) => {
      if (record.type === 'session_meta' && isRewind(rollout)) return [notice('rewound', undefined, record.timestamp)];
      return (record.ordinal ?? 0) < endOrdinal ? decode(record) : [];
    };
  };
  return { path: rollout.path, open: withRollout, createDecoder };
}

function isRewind({ thread, segment }: Rollout): boolean {
  return segment !== thread;
}
