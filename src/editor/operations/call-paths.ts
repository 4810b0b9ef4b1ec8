import { resolve } from 'node:path/posix';
import { asString, type ToolCall } from '../model/content.ts';
import type { Placed } from '../model/exchanges.ts';

const SYSTEM_PATH = /^\/(usr|bin|sbin|etc|tmp|var|dev|proc|sys)(\/|$)/;

/** The path that a call names in its input, made absolute and normal. */
export function ownPath({ entry, block }: Placed<ToolCall>): string | undefined {
  return block.path && resolve('/', entry.cwd ?? '', block.path);
}

/** Its own path and, for a shell command, every word that is an absolute path outside the system's folders. */
export function allPaths(call: Placed<ToolCall>): string[] {
  const words = commandOf(call.block)?.match(/(?<=(?:^|\s)["']?)\/[^\s"';|&)]*/g) ?? [];
  const named = words.map((word) => resolve(word)).filter((path) => !SYSTEM_PATH.test(path));
  const own = ownPath(call);
  return own ? [own, ...named] : named;
}

export function commandOf({ family, input }: ToolCall): string | undefined {
  return family === 'shell' ? asString(input.command)?.trim() : undefined;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}
