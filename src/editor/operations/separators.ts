import { CONTENT, textsOf } from '../model/content.ts';
import { type FileEntry, parseLine, valueAt } from '../model/entry.ts';
import { setValue } from '../plan/edits.ts';
import type { Finding, Operation } from './operation.ts';

const SEPARATOR = /^(?:[─━═╌╍╴╶╸╺]{20,}|[-=~_]{40,})$/;
const OPENING_FENCE = /^(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})/;

export const separators: Operation = {
  unit: 'separator lines',
  cost: 'Replies lose their decorative rules.',
  live: 'aggressive',
  find: ({ entries }, protection) =>
    entries.filter((entry) => mayHaveSeparator(entry) && protection.mayReword(entry)).flatMap(findIn),
};

function mayHaveSeparator({ type, blocks }: FileEntry): boolean {
  return type === 'assistant' && blocks.some((block) => block.kind === 'text' && block.mayHaveSeparator);
}

function findIn(entry: FileEntry): Finding[] {
  return textsOf(valueAt(parseLine(entry.bytes), CONTENT), CONTENT).flatMap(({ path, text }) => {
    const lines = text.split('\n');
    const kept = withoutSeparators(lines);
    // The API rejects a text block with nothing in it.
    if (kept.length === lines.length || !kept.some((line) => line.trim())) return [];
    return { count: lines.length - kept.length, edits: [setValue(entry, path, kept.join('\n'))] };
  });
}

function withoutSeparators(lines: string[]): string[] {
  let fence: string | undefined;
  return lines.filter((untrimmed) => {
    const line = untrimmed.trim();
    if (fence) {
      if (line.startsWith(fence) && /^(`+|~+)$/.test(line)) fence = undefined;
      return true;
    }
    if (SEPARATOR.test(line)) return false;
    fence = OPENING_FENCE.exec(line)?.[1];
    return true;
  });
}
