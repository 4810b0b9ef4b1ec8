import { CONTENT, textsOf } from '../model/content.ts';
import { type LineRange, parseLine, valueAt } from '../model/entry.ts';
import type { Pair } from '../model/exchanges.ts';
import { removePair } from '../plan/edits.ts';
import { ownPath } from './call-paths.ts';
import type { Finding, Operation } from './operation.ts';

/** Claude Code's Read returns this many lines unless told otherwise. */
const DEFAULT_LIMIT = 2000;
/** How many later reads of a file an earlier one is compared with. It keeps a file of endless pages linear. */
const MAX_LATER_READS = 500;
const MAX_STUB_BYTES = 400;
const UNCHANGED_STUB = /file unchanged since (your )?last read/i;

interface Reading extends LineRange {
  /** The part of a file that has no lines, such as the pages of a PDF. */
  part: string;
}

export const reads: Operation = {
  unit: 'stale reads',
  cost: 'The model keeps only its later read of the same lines.',
  live: 'never',
  find({ pairs }, protection) {
    const laterReads = new Map<string, Reading[]>();
    const findings: Finding[] = [];
    for (const pair of pairs.toReversed()) {
      const { family } = pair.call.block;
      const path = (family === 'read' || family === 'write') && !pair.result.block.failed && ownPath(pair.call);
      if (!path) continue;
      if (family === 'write') {
        laterReads.delete(path);
        continue;
      }
      const reading = readingOf(pair);
      const later = laterReads.get(path) ?? [];
      if (later.some((other) => covers(other, reading))) {
        if (protection.mayRemovePair(pair)) findings.push({ edits: removePair(pair) });
      } else if (hasContent(pair)) laterReads.set(path, [reading, ...later.slice(0, MAX_LATER_READS - 1)]);
    }
    return findings;
  },
};

function readingOf({ call, result }: Pair): Reading {
  const { offset, limit, pages, view_range, cell_id } = call.block.input;
  const part = JSON.stringify([pages, view_range, cell_id]);
  const { linesRead } = result.entry;
  if (typeof linesRead === 'object' && result.entry.blocks.length === 1) return { ...linesRead, part };
  const first = Math.max(Number(offset) || 1, 1);
  return { first, last: first + (Number(limit) || DEFAULT_LIMIT) - 1, part };
}

function covers(later: Reading, earlier: Reading): boolean {
  return later.part === earlier.part && later.first <= earlier.first && later.last >= earlier.last;
}

/** False for the note that stands in for a file read before: without the earlier read it would say nothing. */
function hasContent({ result: { entry, index, block } }: Pair): boolean {
  if (entry.linesRead) return entry.linesRead !== 'none';
  if (block.textBytes > MAX_STUB_BYTES) return true;
  const path = [...CONTENT, index, 'content'];
  return !textsOf(valueAt(parseLine(entry.bytes), path), path).some(({ text }) => UNCHANGED_STUB.test(text));
}
