import { closeSync, constants, fstatSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { attempt } from '../../util/attempt.ts';
import type { Environment } from '../agent.ts';

export const MiB = 1024 * 1024;

const utf8 = new TextDecoder();

export interface OpenFile {
  stats: Pick<Stats, 'ino' | 'size' | 'mtimeMs'>;
  /** Fewer bytes than asked for at the end of the file. */
  read(start: number, length: number): Buffer;
  /** Where getting to an offset takes long, this does it without holding up the process. */
  seek?(offset: number): Promise<void>;
}

export type FileOpener = typeof withFile;

/** What an opener throws for a file that is past its limits. */
export class TooLargeError extends Error {}

/** Lends a regular file to `use`. Gives null when it is missing, unreadable or something else. */
export async function withFile<Result>(
  path: string,
  use: (file: OpenFile) => Promise<Result> | Result,
): Promise<Result | null> {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const descriptor = attempt(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  if (descriptor === null) return null;
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return null;
    return await use({ stats, read: (start, length) => readBytes(descriptor, start, length) });
  } finally {
    closeSync(descriptor);
  }
}

function readBytes(descriptor: number, start: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
}

export function readText(path: string, maxBytes = MiB): Promise<string | null> {
  return withFile(path, (file) => utf8.decode(file.read(0, Math.min(file.stats.size, maxBytes))));
}

export async function readJson<Shape>(path: string, maxBytes = MiB): Promise<Shape | null> {
  return parseObject<Shape>((await readText(path, maxBytes)) ?? '');
}

/** `Shape` is what the agent is known to write. It is not checked: read the result inside `attempt`, or with care. */
export function parseObject<Shape>(json: string | Buffer): Shape | null {
  const value = attempt(() => JSON.parse(typeof json === 'string' ? json : utf8.decode(json)));
  return typeof value === 'object' ? value : null;
}

export function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}

export function pathsIn(folder: string, name = /^/): string[] {
  return namesIn(folder)
    .filter((candidate) => name.test(candidate))
    .map((match) => join(folder, match));
}

export function statOf(path: string): Stats | null {
  return attempt(() => statSync(path, { throwIfNoEntry: false })) ?? null;
}

/** Changes whenever one of the files does. */
export function stampOf(...paths: string[]): string {
  return paths
    .map(statOf)
    .map((stats) => stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}`)
    .join();
}

/** The folder that a variable names, or else `fallback` in the home folder. */
export function configFolder(env: Environment, variable: string, fallback: string): string {
  const home = env.HOME || homedir();
  return resolve(home, env[variable]?.replace(/^~(?=\/|$)/, '.') || fallback);
}
