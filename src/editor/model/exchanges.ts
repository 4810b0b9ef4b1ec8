import type { ToolCall, ToolResult } from './content.ts';
import type { FileEntry } from './entry.ts';

export interface Placed<Block> {
  entry: FileEntry;
  /** Its position among the entry's blocks. */
  index: number;
  block: Block;
}

/** Everything that carries one tool id. In a sound transcript that is one call and one result. */
export interface Exchange {
  calls: Placed<ToolCall>[];
  results: Placed<ToolResult>[];
}

export interface Pair {
  call: Placed<ToolCall>;
  result: Placed<ToolResult>;
}

export function exchangesIn(entries: readonly FileEntry[]): Map<string, Exchange> {
  const exchanges = new Map<string, Exchange>();
  for (const entry of entries) {
    entry.blocks.forEach((block, index) => {
      if (block.kind !== 'call' && block.kind !== 'result') return;
      const exchange = exchanges.get(block.id) ?? { calls: [], results: [] };
      exchanges.set(block.id, exchange);
      if (block.kind === 'call') exchange.calls.push({ entry, index, block });
      else exchange.results.push({ entry, index, block });
    });
  }
  return exchanges;
}

export function asPair({ calls, results }: Exchange): Pair | undefined {
  const [call] = calls;
  const [result] = results;
  return call && result && calls.length + results.length === 2 ? { call, result } : undefined;
}
