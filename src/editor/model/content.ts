import { sum } from './collections.ts';
import type { JsonPath } from './json-splicer.ts';
import { familyOf, type ToolFamily } from './tools.ts';

export type JsonObject = Record<string, unknown>;

export const CONTENT: JsonPath = ['message', 'content'];
export const BYTES_PER_TOKEN = 4;
const BASE64_PER_TOKEN = 750;
/** Shared by every entry that has nothing to list, since a transcript can have a million of them. */
export const NONE: readonly never[] = [];
const NOTHING: JsonObject = Object.freeze({});
const LONG_RULE = /[─━═╌╍╴╶╸╺]{20}|[-=~_]{40}/;

export interface ToolCall {
  kind: 'call';
  id: string;
  family: ToolFamily;
  name: string;
  path: string | undefined;
  /** Kept for reads, searches and shell commands only: other inputs can be whole files. */
  input: JsonObject;
}

export interface ToolResult {
  kind: 'result';
  id: string;
  failed: boolean;
  textBytes: number;
  images: readonly Image[];
}

export interface Image {
  kind: 'image';
  /** Where its `source` is in the entry. */
  path: JsonPath;
  base64Length: number;
}

interface Text {
  kind: 'text';
  mayHaveSeparator: boolean;
}

type Facts = ToolCall | ToolResult | Image | Text | { kind: 'thinking' | 'other' };

/** What the editor needs to know about a block of a message. The text itself stays in the line's bytes. */
export type ContentBlock = Facts & { tokens: number };

export function readBlocks(content: unknown): readonly ContentBlock[] {
  if (typeof content === 'string') return content ? [readText(content)] : [];
  return Array.isArray(content) ? content.map((block, index) => readBlock(asObject(block), index)) : [];
}

/** Each text of a `content`, which is either a string or an array of blocks. */
export function textsOf(content: unknown, path: JsonPath): { path: JsonPath; text: string }[] {
  if (typeof content === 'string') return [{ path, text: content }];
  return asArray(content).flatMap((block, index) => {
    const { type, text } = asObject(block);
    return type === 'text' && typeof text === 'string' ? { path: [...path, index, 'text'], text } : [];
  });
}

export function asObject(value: unknown): JsonObject {
  return typeof value === 'object' && value !== null ? (value as JsonObject) : NOTHING;
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

function readBlock(block: JsonObject, index: number): ContentBlock {
  const { type, id, tool_use_id } = block;
  if (type === 'text') return readText(asString(block.text) ?? '');
  if (type === 'thinking' || type === 'redacted_thinking') {
    return { kind: 'thinking', tokens: tokensIn(asString(block.thinking) ?? '') };
  }
  if (type === 'tool_use' && typeof id === 'string') return readCall(id, block);
  if (type === 'tool_result' && typeof tool_use_id === 'string') return readResult(tool_use_id, block, index);
  return readImage(block, [...CONTENT, index]) ?? { kind: 'other', tokens: 0 };
}

function readText(text: string): ContentBlock {
  return { kind: 'text', mayHaveSeparator: LONG_RULE.test(text), tokens: tokensIn(text) };
}

function readCall(id: string, block: JsonObject): ContentBlock {
  const name = asString(block.name) ?? '';
  const family = familyOf(name);
  const input = asObject(block.input);
  return {
    kind: 'call',
    id,
    name,
    family,
    path: asString(input.file_path) ?? asString(input.path) ?? asString(input.notebook_path),
    input: family === 'write' || family === 'other' ? NOTHING : input,
    tokens: tokensIn(name + JSON.stringify(input)),
  };
}

function readResult(id: string, { content, is_error }: JsonObject, index: number): ContentBlock {
  const path = [...CONTENT, index, 'content'];
  const textBytes = sum(textsOf(content, path), ({ text }) => Buffer.byteLength(text));
  const images = Array.isArray(content)
    ? content.flatMap((inner, at) => readImage(asObject(inner), [...path, at]) ?? [])
    : NONE;
  const tokens = Math.floor(textBytes / BYTES_PER_TOKEN) + sum(images, (image) => image.tokens);
  return { kind: 'result', id, failed: is_error === true, textBytes, images, tokens };
}

function readImage(block: JsonObject, path: JsonPath): (Image & ContentBlock) | undefined {
  const { data } = asObject(block.source);
  if (block.type !== 'image' || typeof data !== 'string') return undefined;
  return {
    kind: 'image',
    path: [...path, 'source'],
    base64Length: data.length,
    tokens: Math.floor(data.length / BASE64_PER_TOKEN),
  };
}

function tokensIn(text: string): number {
  return Math.floor(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}
