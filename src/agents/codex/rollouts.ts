import { basename, join } from 'node:path';
import type { SkippedFile } from '../agent.ts';
import { type FileOpener, pathsIn, statOf, withFile } from '../store/files.ts';
import { rememberByFile } from '../store/remember.ts';
import { promptIn, TranscriptEnds, titleFrom } from '../store/transcript-ends.ts';
import { HEAD_BYTES, withZstdFile, withZstdHead } from '../store/zstd.ts';
import { extentOf } from '../store/zstd-frames.ts';
import { type CodexRecord, createCodexDecoder } from './records.ts';

/** A thread's first rollout is `rollout-TIME-THREAD.jsonl`. Each rewind starts a `rollout-TIME-THREAD_SEGMENT.jsonl`. */
const NAME = /^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?([^_]+)(?:_(.+))?\.jsonl$/;
const COMPRESSED = '.zst';
/** Codex keeps a file's time when it compresses it, so a larger one is not unpacked just for its last record's. */
const MAX_SKIMMED_ZSTD = 128 * 1024;

/** One file of a thread. */
export interface Rollout {
  /** Without `.zst`: Codex compresses a cold rollout, and unpacks it again when it is resumed. */
  path: string;
  thread: string;
  /** What a later rollout's `history_base` calls it. For a thread's first, the thread's id. */
  segment: string;
}

/** The payload of a rollout's first line. */
interface Header {
  id: string;
  cwd: string;
  source?: unknown;
  thread_source?: string;
  history_base?: { thread_id: string; end_ordinal_exclusive: number };
}

export interface RolloutHead extends Rollout, Pick<Header, 'id' | 'cwd'> {
  createdAt: number;
  isSubagent: boolean;
  /** The rollout that it carries on from, and the ordinal at which it left that one. */
  base: Header['history_base'];
}

export function rolloutsAmong(files: string[]): Rollout[] {
  const paths = new Set(files.map((file) => (file.endsWith(COMPRESSED) ? file.slice(0, -COMPRESSED.length) : file)));
  return [...paths].flatMap((path) => {
    const [, thread, segment] = NAME.exec(basename(path)) ?? [];
    return thread ? [{ path, thread, segment: segment ?? thread }] : [];
  });
}

/** Every rollout that is not archived, oldest first. They are filed by year, month and day. */
export function rolloutsIn(root: string): Rollout[] {
  const numbered = (folder: string) => pathsIn(folder, /^\d+$/);
  const days = numbered(join(root, 'sessions')).flatMap(numbered).flatMap(numbered);
  return rolloutsAmong(days.flatMap((day) => pathsIn(day)).sort());
}

export const withRollout: FileOpener = (path, use) => {
  const file = fileOf(path);
  return (file === path ? withFile : withZstdFile)(file, use);
};

/** The heads of those that can be read, in the order in which they were started. */
export async function headsOf(rollouts: Rollout[]): Promise<RolloutHead[]> {
  const heads: RolloutHead[] = [];
  for (const rollout of rollouts) {
    const header = await readHeader(fileOf(rollout.path));
    if (header) heads.push({ ...rollout, ...header });
  }
  // The time in a name is local, and has only seconds.
  const leftAt = ({ base }: RolloutHead) => base?.end_ordinal_exclusive ?? 0;
  return heads.sort((left, right) => left.createdAt - right.createdAt || leftAt(left) - leftAt(right));
}

export function firstPromptOf({ path }: Rollout): Promise<string | null> {
  return readFirstPrompt(fileOf(path));
}

export function lastUseOf({ path }: Rollout): Promise<number | null> {
  return readLastUse(fileOf(path));
}

/** Whether it is compressed, and a list cannot see all that it holds. */
export async function isPartlyHidden({ path }: Rollout): Promise<boolean> {
  const extent = await readExtent(fileOf(path));
  return extent !== null && (!extent.isWhole || extent.maxUnpacked > HEAD_BYTES);
}

/** Why a compressed rollout has no head. A plain one without a head may just have been begun. */
export async function whyUnreadable({ path }: Rollout): Promise<SkippedFile | undefined> {
  const file = fileOf(path);
  const extent = await readExtent(file);
  if (!extent) return undefined;
  const cause = extent.excess ?? (extent.isWhole ? 'it does not start with a session' : 'it is cut short or damaged');
  return { file, reason: `It cannot be read: ${cause}.` };
}

const readExtent = rememberByFile(async (file) => (file.endsWith(COMPRESSED) ? withFile(file, extentOf) : null));

const readHeader = rememberByFile(async (file) => {
  const first = await skimHead(file, (ends) => ends.first((record) => record));
  if (first?.type !== 'session_meta' || !first.payload) return null;
  const { id, cwd, source, thread_source, history_base: base } = first.payload as Header;
  const isSubagent = thread_source === 'subagent' || (source instanceof Object && 'subagent' in source);
  return { id, cwd, base, isSubagent, createdAt: Date.parse(first.timestamp ?? '') };
});

const readFirstPrompt = rememberByFile((file) => {
  const decode = createCodexDecoder();
  return skimHead(file, async (ends) => titleFrom(await ends.first((record) => promptIn(record, decode))));
});

const readLastUse = rememberByFile(async (file) => {
  const stats = statOf(file);
  const modified = stats && Math.floor(stats.mtimeMs);
  const extent = await readExtent(file);
  if (extent && (extent.end > MAX_SKIMMED_ZSTD || extent.maxUnpacked > HEAD_BYTES)) return modified;
  const open = extent ? withZstdFile : withFile;
  return open(file, (opened) => new TranscriptEnds<CodexRecord>(opened).lastTime('timestamp')).catch(() => modified);
});

function skimHead<Result>(file: string, skim: (ends: TranscriptEnds<CodexRecord>) => Promise<Result>) {
  const open = file.endsWith(COMPRESSED) ? withZstdHead : withFile;
  return open(file, (opened) => skim(new TranscriptEnds(opened))).catch(() => null);
}

/** While both are there, the plain one is the newer. */
function fileOf(path: string): string {
  return statOf(path) ? path : path + COMPRESSED;
}
