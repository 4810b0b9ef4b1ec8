import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt } from '../util/attempt.ts';

/** macOS takes an accent as one character or as two, and an agent may record it the other way. */
export function spellingsOf(directory: string): string[] {
  return [...new Set([directory, directory.normalize('NFC'), directory.normalize('NFD')])];
}

/** Every path under which an agent may have recorded these directories. */
export function pathsOf(names: string[]): string[] {
  const paths = names.map((name) => resolve(name));
  const targets = paths.flatMap((path) => attempt(() => realpathSync(path)) ?? []);
  return [...new Set([...paths, ...targets].flatMap(spellingsOf))];
}
