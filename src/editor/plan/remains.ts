import type { ToolCall, ToolResult } from '../model/content.ts';
import type { FileEntry } from '../model/entry.ts';
import type { Pair, Placed } from '../model/exchanges.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { type Rewrites, withRewrites } from './edits.ts';

/**
 * What is left of a transcript part way through a clean. Its links are mended only at the end, so its history and
 * pairs are carried over from the original rather than worked out again after every operation.
 */
export interface Remains {
  original: ParsedTranscript;
  entries: readonly FileEntry[];
  history: readonly FileEntry[];
  pairs: readonly Pair[];
}

export function allOf(original: ParsedTranscript): Remains {
  return { original, entries: original.entries, history: original.history, pairs: original.pairs };
}

export function remainsAfter({ original, entries, history, pairs }: Remains, rewrites: Rewrites): Remains {
  const carryOver = (pair: Pair) => {
    const call = follow(pair.call, rewrites);
    const result = follow(pair.result, rewrites);
    return call === pair.call && result === pair.result ? pair : call && result && { call, result };
  };
  return {
    original,
    entries: withRewrites(entries, rewrites),
    history: withRewrites(history, rewrites),
    pairs: pairs.map(carryOver).filter((pair) => pair !== undefined),
  };
}

/** Where a block is after the rewrites, if anywhere. */
function follow<Half extends ToolCall | ToolResult>(
  placed: Placed<Half>,
  rewrites: Rewrites,
): Placed<Half> | undefined {
  const rewritten = rewrites.get(placed.entry);
  if (!rewritten) return placed;
  const [entry] = rewritten;
  const { kind, id } = placed.block;
  const index = entry?.blocks.findIndex((block) => block.kind === kind && block.id === id) ?? -1;
  return entry && index >= 0
    ? { entry, index, block: entry.blocks[index] as ToolCall | ToolResult as Half }
    : undefined;
}
