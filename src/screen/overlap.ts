import type { Excerpt, Located } from './excerpt.ts';

/** The keys of the last rows that were handed out, and the address of the first. */
export interface KnownKeys {
  address: number;
  history: readonly string[];
  screen: readonly string[];
}

/**
 * For a history that has lost its top: where its oldest row lies among the known ones, if it does. `isWhole` says
 * that everything from there on is still the same, so nothing can have been missed.
 */
export function findOverlap(
  { address, history, screen }: KnownKeys,
  excerpt: Excerpt,
): { origin: number; isWhole: boolean } | null {
  const keys = [...history, ...screen].join('');
  const [firstKey = ''] = excerpt.keys;
  if (firstKey === '') return null;

  for (let at = keys.indexOf(firstKey); at !== -1; at = keys.indexOf(firstKey, at + 1)) {
    const rest = keys.slice(at);
    const shared = sharedLength(rest, excerpt.stream);
    const rows = excerpt.rows.findIndex((_, row) => excerpt.offsetOf(row + 1) >= shared) + 1;
    const isAll = shared === rest.length && excerpt.offsetOf(rows) === shared;
    const isMost = shared < rest.length && shared > rest.length / 2 && rows > 2;
    const isTelling =
      new Set(excerpt.keysBetween(0, rows)).size >= 3 || (rows >= screen.length && rows < 3 && rest.trim() !== '');
    if (isAll || isMost) return { origin: address + at, isWhole: isAll && isTelling };
  }
  return null;
}

/** Whether little is left of the lines that were on the screen. Without history, that is all a clear shows. */
export function isWiped({ screen }: KnownKeys, { excerpt }: Located, fromRow: number): boolean {
  const rest = excerpt.stream.slice(excerpt.offsetOf(fromRow));
  const old = [...new Set(screen)].filter((key) => key.trim() !== '');
  if (old.length === 0 || !excerpt.cursor || rest.startsWith(old[0] ?? '')) return false;

  const isTicking = old.length <= 2 && lettersOf(rest).startsWith(lettersOf(old.join('')) || '\n');
  return !isTicking && old.filter((key) => rest.includes(key)).length <= old.length / 2;
}

export function sharedLength(left: string, right: string): number {
  if (right.startsWith(left)) return left.length;
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return length;
}

/** A status line stays the same line while its spinner and its numbers change. */
function lettersOf(keys: string): string {
  return keys.slice(0, 1000).replace(/\P{L}/gu, '');
}
