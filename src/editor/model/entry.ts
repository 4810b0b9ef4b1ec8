import { sum } from './collections.ts';
import {
  asArray,
  asObject,
  asString,
  type ContentBlock,
  type Image,
  type JsonObject,
  NONE,
  readBlocks,
} from './content.ts';

export const NEWLINE = 0x0a;

export interface LineRange {
  first: number;
  last: number;
}

/** One line of a transcript: its bytes, and the few facts that edits are decided on. */
export interface FileEntry {
  /** Its number in the file as it was read, from 1. Entries that were fused share one. */
  line: number;
  /** Where it began in that file. It identifies and orders the entry through every edit. */
  offset: number;
  /** With the newline. */
  bytes: Buffer;
  /** Neither a JSON object nor blank. */
  malformed: boolean;
  type: string | undefined;
  uuid: string | undefined;
  /** Null on a root; undefined where the format has no links. */
  parent: string | null | undefined;
  /** What a compaction boundary follows. */
  logicalParent: string | undefined;
  isBoundary: boolean;
  /** Other entries that a boundary or a summary names. */
  cites: readonly string[];
  sidechain: boolean;
  cwd: string | undefined;
  messageId: string | undefined;
  model: string | undefined;
  /** A reply that Claude Code wrote itself. */
  isSynthetic: boolean;
  /** Such a reply that records an error. It is never sent. */
  isApiError: boolean;
  blocks: readonly ContentBlock[];
  /** It holds the user's own words: a prompt, a queued prompt, or the reason for refusing a call. */
  typed: boolean;
  /** The size of the context, as the model reported it with this reply. */
  usage: number;
  /** The lines that a read really returned, where the entry says. */
  linesRead: LineRange | 'none' | undefined;
}

export function readEntries(bytes: Buffer): FileEntry[] {
  return splitLines(bytes).map((line, index) => readEntry(line, index + 1, line.byteOffset - bytes.byteOffset));
}

/** Each line keeps its newline. */
export function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  return lines;
}

export function readEntry(bytes: Buffer, line: number, offset: number): FileEntry {
  const parsed = parseLine(bytes);
  const json = parsed ?? {};
  const message = asObject(json.message);
  const type = asString(json.type);
  const blocks = type === 'user' || type === 'assistant' ? readBlocks(message.content) : NONE;
  return {
    line,
    offset,
    bytes,
    malformed: parsed === undefined,
    type,
    uuid: asString(json.uuid),
    parent: 'parentUuid' in json ? (asString(json.parentUuid) ?? null) : undefined,
    logicalParent: asString(json.logicalParentUuid),
    isBoundary: json.subtype === 'compact_boundary',
    cites: type === 'summary' || type === 'system' ? citedBy(json) : NONE,
    sidechain: json.isSidechain === true,
    cwd: asString(json.cwd),
    messageId: asString(message.id),
    model: asString(message.model),
    isSynthetic: message.model === '<synthetic>' || json.isApiErrorMessage === true,
    isApiError: json.isApiErrorMessage === true,
    blocks,
    typed: isTyped(json, blocks),
    usage: contextSize(asObject(message.usage)),
    linesRead: linesRead(asObject(json.toolUseResult)),
  };
}

/** The object on a line: an empty one for a blank line, and undefined for a malformed one. */
export function parseLine(bytes: Buffer): JsonObject | undefined {
  // This trims a byte order mark too.
  const text = bytes.toString().trimStart();
  if (text === '') return {};
  try {
    return text.startsWith('{') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** The same bytes, ending in a newline. */
export function asLine(bytes: Buffer): Buffer {
  return bytes.at(-1) === NEWLINE ? bytes : Buffer.concat([bytes, Buffer.of(NEWLINE)]);
}

export function valueAt(json: unknown, path: readonly (string | number)[]): unknown {
  return path.reduce((value, step) => asObject(value)[step], json);
}

export function isConversational({ type }: FileEntry): boolean {
  return type === 'user' || type === 'assistant';
}

/** A message in the user's role that is more than tool results, whoever wrote it. */
export function isPrompt({ type, blocks }: FileEntry): boolean {
  return type === 'user' && blocks.some(({ kind }) => kind !== 'result');
}

export function imagesOf({ blocks }: FileEntry): Image[] {
  const images: Image[] = [];
  for (const block of blocks) {
    if (block.kind === 'image') images.push(block);
    else if (block.kind === 'result') images.push(...block.images);
  }
  return images;
}

export function offsetsOf(entries: readonly FileEntry[]): Set<number> {
  return new Set(entries.map(({ offset }) => offset));
}

export function tokensOf({ blocks }: FileEntry): number {
  return sum(blocks, ({ tokens }) => tokens);
}

function isTyped(json: JsonObject, blocks: readonly ContentBlock[]): boolean {
  if (asObject(json.origin).kind === 'human') return true;
  if (json.isSidechain === true) return false;
  if (json.type !== 'user') return asObject(json.attachment).type === 'queued_command';
  return isDenial(json) || blocks.some(({ kind }) => kind !== 'result');
}

function isDenial({ toolDenialKind, toolUseResult }: JsonObject): boolean {
  const said = asString(toolUseResult) ?? '';
  return Boolean(toolDenialKind) || /^(User rejected|Error: The user doesn't want)/.test(said);
}

function citedBy(json: JsonObject): string[] {
  const { preservedSegment, preservedMessages } = asObject(json.compactMetadata);
  const { uuids, allUuids } = asObject(preservedMessages);
  const named = [json.leafUuid, ...Object.values(asObject(preservedSegment)), ...asArray(uuids), ...asArray(allUuids)];
  return named.filter((uuid) => typeof uuid === 'string');
}

function contextSize({ input_tokens, cache_creation_input_tokens, cache_read_input_tokens }: JsonObject): number {
  return sum([input_tokens, cache_creation_input_tokens, cache_read_input_tokens], (tokens) => Number(tokens) || 0);
}

function linesRead({ type, file }: JsonObject): FileEntry['linesRead'] {
  // Asked for a file that has not changed, Claude Code only points back at the earlier read.
  if (type === 'file_unchanged') return 'none';
  const { startLine, numLines, totalLines } = asObject(file);
  if (typeof startLine !== 'number' || typeof numLines !== 'number') return undefined;
  const last = startLine + numLines - 1;
  return { first: Math.max(startLine, 1), last: last >= Number(totalLines) ? Number.POSITIVE_INFINITY : last };
}
