import { detached } from '../text/text.ts';
import type { Excerpt, Extent } from './excerpt.ts';

export const CONTEXT_ROWS = 32;
/** Fewer different rows than this could stand in several places. */
const VARIED_ROWS = 8;

/** A row whose address is known, with enough about it to find it again after tmux has trimmed or rewrapped. */
export interface Anchor {
  address: number;
  row: number;
  extent: Extent;
  /** The keys above it. They were in history, so they cannot change. */
  before: string;
  /** The keys from it on. They may have been drawn over since, so they only break ties. */
  after: string;
  isVaried: boolean;
}

export interface AnchorMatch {
  row: number;
  /** False when repeated content leaves room for unseen lines. */
  isCertain: boolean;
}

export function anchorAt(place: Pick<Anchor, 'address' | 'row' | 'extent'>, above: string[], below: string[]): Anchor {
  const before = above.slice(-CONTEXT_ROWS);
  return {
    ...place,
    before: detached(before.join('')),
    after: detached(below.join('')),
    isVaried: new Set([...before, ...below]).size >= VARIED_ROWS,
  };
}

/** At its limit tmux drops a tenth of the history at once, so a fuller history may have lost rows. */
export function mayHaveTrimmed({ historySize, historyLimit }: Extent): boolean {
  return historySize > historyLimit - trimStep(historyLimit) || historyLimit === 0;
}

/** The rows that an anchor can have moved to without a change of width, the least moved first. */
export function possibleRows({ row, extent: then }: Anchor, now: Extent): number[] {
  if (now.width !== then.width) return [];
  const lowest = now.historySize + Math.max(0, now.height - then.height);
  const rows = then.historySize === 0 || now.historySize === 0 || now.oldestKey === then.oldestKey ? [row] : [];
  const step = trimStep(now.historyLimit);
  if (mayHaveTrimmed(now)) for (let moved = row - step; moved > 0; moved -= step) rows.push(moved);
  return rows.filter((candidate) => candidate <= lowest);
}

/** Whether an excerpt holds enough around a row to tell if the anchor is there. */
export function covers(excerpt: Excerpt, row: number): boolean {
  return excerpt.firstRow <= Math.max(0, row - CONTEXT_ROWS) && row < excerpt.endRow;
}

/** Finds an anchor by arithmetic, checked by content. */
export function findByRow(anchor: Anchor, excerpt: Excerpt): AnchorMatch | null {
  const candidates = possibleRows(anchor, excerpt.extent);
  const matches = bestMatches(anchor, excerpt, candidates);
  const [row] = matches;
  if (row === undefined) return null;
  if (!mayHaveTrimmed(excerpt.extent)) return { row, isCertain: true };
  if (anchor.before === '') {
    return anchor.after !== '' && isFollowed(anchor, excerpt, row) ? { row, isCertain: true } : null;
  }
  return { row, isCertain: matches.length === 1 && (anchor.isVaried || candidates.length === 1) };
}

/** Finds an anchor by content alone. Of several places it takes the one nearest to where it should be. */
export function findByText(anchor: Anchor, excerpt: Excerpt): AnchorMatch | null {
  if (anchor.before === '') return null;
  const rows = excerpt.rows.map((_, index) => excerpt.firstRow + index);
  const expected = expectedRow(anchor, excerpt.extent);
  const matches = bestMatches(
    anchor,
    excerpt,
    rows.filter((row) => !isEcho(excerpt, row)),
  );
  const [row] = matches.sort((left, right) => Math.abs(left - expected) - Math.abs(right - expected));
  if (row === undefined) return null;
  const isAtStart = excerpt.firstRow === 0 && excerpt.offsetOf(row) === anchor.before.length;
  return {
    row,
    isCertain: matches.length === 1 && (anchor.isVaried || (isAtStart && !mayHaveTrimmed(excerpt.extent))),
  };
}

/** Rewrapping stretches the history about evenly. */
export function expectedRow({ row, extent: then }: Anchor, now: Extent): number {
  return Math.round((row / Math.max(1, then.historySize)) * now.historySize);
}

function bestMatches(anchor: Anchor, excerpt: Excerpt, rows: number[]): number[] {
  const matches = rows.filter(
    (row) =>
      row >= excerpt.firstRow && row < excerpt.endRow && excerpt.stream.endsWith(anchor.before, excerpt.offsetOf(row)),
  );
  const followed = matches.filter((row) => isFollowed(anchor, excerpt, row));
  return followed.length > 0 ? followed : matches;
}

function isFollowed({ after }: Anchor, excerpt: Excerpt, row: number): boolean {
  return excerpt.stream.startsWith(after, excerpt.offsetOf(row));
}

/** A wrapped row of spaces shares its offset with a neighbour, and must not count as a second match. */
function isEcho(excerpt: Excerpt, row: number): boolean {
  const index = row - excerpt.firstRow;
  return excerpt.rows[index - 1]?.wraps === true && (excerpt.keys[index] === '' || excerpt.keys[index - 1] === '');
}

function trimStep(historyLimit: number): number {
  return Math.max(1, Math.floor(historyLimit / 10));
}
