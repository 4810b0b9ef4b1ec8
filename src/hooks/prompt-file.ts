import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import * as v from 'valibot';
import { makePrivateFolder } from '../state/state-file.ts';
import { isRealPrompt } from './prompt-text.ts';

const VERSION = 1;
/** Twice a full history of the longest prompts, since JSON escapes take room. */
export const MAX_READ_BYTES = 32 * 1024 * 1024;

const entrySchema = v.object({
  id: v.string(),
  ts: v.number(),
  /** The source that saw it first. */
  source: v.picklist(['hook', 'transcript', 'screen']),
  text: v.string(),
  /** `ts` is when it was found, not when it was sent. */
  undated: v.optional(v.boolean()),
});

export type PromptEntry = v.InferOutput<typeof entrySchema>;

/** The real entries. Torn and malformed lines are skipped, as is all but the tail of an oversized file. */
export async function readEntries(path: string): Promise<PromptEntry[]> {
  return inOrder((await readTail(path)).split('\n').flatMap(parseLine));
}

/** Oldest first. An entry replaces an earlier one with the same id. */
export function inOrder(entries: PromptEntry[]): PromptEntry[] {
  const latest = new Map(entries.map((entry) => [entry.id, entry]));
  return [...latest.values()].sort((left, right) => left.ts - right.ts);
}

export async function appendEntries(path: string, entries: PromptEntry[]): Promise<void> {
  await makePrivateFolder(dirname(path));
  const file = await open(
    path,
    constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW,
    0o600,
  );
  try {
    const isTorn = !['', '\n'].includes(await lastBytes(file, 1));
    await file.appendFile((isTorn ? '\n' : '') + toLines(entries));
    // The inbox lets go of its copy next.
    await file.datasync();
  } finally {
    await file.close();
  }
}

export async function replaceEntries(path: string, entries: PromptEntry[]): Promise<void> {
  await makePrivateFolder(dirname(path));
  await writeFile(path, toLines(entries), { mode: 0o600 });
}

async function readTail(path: string): Promise<string> {
  let file: FileHandle | undefined;
  try {
    file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW);
    return await lastBytes(file, MAX_READ_BYTES);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw error;
  } finally {
    await file?.close();
  }
}

async function lastBytes(file: FileHandle, max: number): Promise<string> {
  const { size } = await file.stat();
  const length = Math.min(size, max);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, size - length);
  return new TextDecoder().decode(buffer.subarray(0, bytesRead));
}

function parseLine(line: string): PromptEntry[] {
  // A failed parse is slow, and most junk is refused here.
  if (!line.trimStart().startsWith('{')) return [];
  try {
    const json = JSON.parse(line);
    const entry = v.parse(entrySchema, json);
    return json.v === VERSION && isRealPrompt(entry.text) ? [entry] : [];
  } catch {
    return [];
  }
}

function toLines(entries: PromptEntry[]): string {
  return entries.map((entry) => `${JSON.stringify({ v: VERSION, ...entry })}\n`).join('');
}
