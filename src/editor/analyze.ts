import {
  type AnalyzeReport,
  OPERATION_NAMES,
  type OperationName,
  type OperationReport,
  type Size,
} from '../protocol/editor-reports.ts';
import { runOperations } from './clean.ts';
import { sum } from './model/collections.ts';
import type { ContentBlock } from './model/content.ts';
import { type FileEntry, imagesOf, tokensOf } from './model/entry.ts';
import type { ToolFamily } from './model/tools.ts';
import type { ParsedTranscript } from './model/transcript.ts';
import { liveOperations } from './operations/index.ts';
import type { OutputLimits } from './operations/operation.ts';
import { Protection } from './plan/protection.ts';

const LARGEST_SHOWN = 5;

const RESULT_CATEGORIES: Record<ToolFamily, string> = {
  read: 'file reads',
  write: 'file edits',
  shell: 'shell output',
  search: 'search results',
  other: 'other results',
};

type Analysis = Omit<AnalyzeReport, 'file' | 'agent_pid' | 'backup'>;

export function analyze(transcript: ParsedTranscript, limits: OutputLimits): Analysis {
  const { entries, context } = transcript;
  const inContext = entries.filter(({ offset }) => context.has(offset));
  const protection = new Protection(transcript);
  const tryOut = (names: readonly OperationName[]) => runOperations(transcript, names, protection, limits).report;
  const largest = entries.toSorted((left, right) => right.bytes.length - left.bytes.length).slice(0, LARGEST_SHOWN);
  return {
    bytes: transcript.size,
    entries: entries.length,
    context_tokens: reportedTokens(inContext) ?? sum(inContext, tokensOf),
    categories: categorise(transcript),
    largest: largest.map((entry) => ({
      line: entry.line,
      uuid: entry.uuid ?? null,
      category: categoryOfEntry(transcript, entry),
      bytes: entry.bytes.length,
      tokens: context.has(entry.offset) ? tokensOf(entry) : 0,
    })),
    operations: OPERATION_NAMES.flatMap((name) => tryOut([name])),
    saving: totalSaving(tryOut(OPERATION_NAMES)),
    live_saving: totalSaving(tryOut(liveOperations(false))),
  };
}

function totalSaving(operations: OperationReport[]): Size {
  return {
    bytes: sum(operations, ({ saving }) => saving.bytes),
    tokens: sum(operations, ({ saving }) => saving.tokens),
  };
}

/** Replies that a compaction kept still carry the usage from before it. */
function reportedTokens(context: FileEntry[]): number | undefined {
  return context.findLast(({ usage, isBoundary }) => usage > 0 || isBoundary)?.usage || undefined;
}

/** A line's bytes all go to one category; its tokens go block by block. */
function categorise(transcript: ParsedTranscript): Analysis['categories'] {
  const sizes = new Map<string, Size>();
  const add = (name: string, bytes: number, tokens: number) => {
    const size = sizes.get(name) ?? { bytes: 0, tokens: 0 };
    sizes.set(name, { bytes: size.bytes + bytes, tokens: size.tokens + tokens });
  };
  for (const entry of transcript.entries) {
    add(categoryOfEntry(transcript, entry), entry.bytes.length, 0);
    if (!transcript.context.has(entry.offset)) continue;
    for (const block of entry.blocks) add(categoryOfBlock(transcript, entry, block), 0, block.tokens);
  }
  return [...sizes].map(([name, size]) => ({ name, ...size })).sort((left, right) => right.bytes - left.bytes);
}

function categoryOfEntry(transcript: ParsedTranscript, entry: FileEntry): string {
  if (entry.malformed) return 'malformed lines';
  if (entry.type === 'progress') return 'progress';
  if (entry.type === 'file-history-snapshot') return 'snapshots';
  if (entry.sidechain && !transcript.links.leaf?.sidechain) return 'sidechains';
  if (entry.type === 'attachment') return 'attachments';
  if (entry.type?.startsWith('api-request')) return 'request records';
  if (imagesOf(entry).length > 0) return 'images';
  const [heaviest] = entry.blocks.toSorted((left, right) => right.tokens - left.tokens);
  return heaviest ? categoryOfBlock(transcript, entry, heaviest) : 'bookkeeping';
}

function categoryOfBlock(transcript: ParsedTranscript, entry: FileEntry, block: ContentBlock): string {
  switch (block.kind) {
    case 'image':
      return 'images';
    case 'thinking':
      return 'thinking';
    case 'call':
      return block.family === 'write' ? RESULT_CATEGORIES.write : 'tool calls';
    case 'result':
      if (block.images.length > 0) return 'images';
      return RESULT_CATEGORIES[transcript.callFor(block.id)?.block.family ?? 'other'];
    default:
      return entry.type === 'user' ? 'prompts' : 'replies';
  }
}
