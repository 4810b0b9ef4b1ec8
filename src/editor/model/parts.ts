import { asArray, asObject, CONTENT, type JsonObject } from './content.ts';
import { type FileEntry, isConversational, parseLine, valueAt } from './entry.ts';
import type { JsonPath } from './json-splicer.ts';

/** A block as it is written, for the checks that need more than an entry's facts. */
export interface Part {
  entry: FileEntry;
  path: JsonPath;
  /** Its position in the message. A block within a tool result or a queued prompt has none. */
  index: number | undefined;
  block: JsonObject;
}

/** A prompt that was typed while the model worked. */
const QUEUED: JsonPath = ['attachment', 'prompt'];

const parsed = new WeakMap<FileEntry, Part[]>();

/** Every block that an entry gives the model, those within tool results included. */
export function partsOf(entry: FileEntry): Part[] {
  const parts = parsed.get(entry) ?? readParts(entry);
  parsed.set(entry, parts);
  return parts;
}

/** The same, without keeping them in memory. */
export function readParts(entry: FileEntry): Part[] {
  const isMessage = isConversational(entry);
  if (!isMessage && !entry.typed) return [];
  const path = isMessage ? CONTENT : QUEUED;
  return partsIn(entry, valueAt(parseLine(entry.bytes), path), path).flatMap((part, index) => [
    isMessage ? { ...part, index } : part,
    ...(entry.type === 'user' && part.block.type === 'tool_result'
      ? partsIn(entry, part.block.content, [...part.path, 'content'])
      : []),
  ]);
}

/** Names a block within its line, from 1: `Block 2`, or `Block 2.1` within a tool result. */
export function labelOf({ path }: Pick<Part, 'path'>): string {
  return `Block ${path.flatMap((step) => (typeof step === 'number' ? step + 1 : [])).join('.')}`;
}

function partsIn(entry: FileEntry, content: unknown, path: JsonPath): Part[] {
  return asArray(content).map((block, at) => ({
    entry,
    path: [...path, at],
    index: undefined,
    block: typeof block === 'string' ? { text: block } : asObject(block),
  }));
}
