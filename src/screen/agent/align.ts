import { startAlike, TELLING_LENGTH } from './wording.ts';

/**
 * The likeliest account of how a view of a conversation relates to what is known of it: the cheapest by these costs.
 * They are set so that order outweighs wording, which is what keeps a real repeat and drops a redraw.
 */
const COST = {
  /** A message after the last match, and so new. A little more if its words were seen before. */
  added: 1,
  repeated: 1.4,
  /** An unmatched message above a matched one. A reply may have been folded away until now; nothing else should be. */
  unfolded: 1.2,
  misplaced: 3,
  /** A match of texts that only start alike. */
  inexact: 0.3,
  /** Passing over known messages: folded, rewound, cleared or below the view. */
  skip: 0.5,
  /** Ending above the newest known message while its turn is still going on. */
  abandon: 3,
  /** Going back to messages that the view already had, where a repaint pushed them into the scrollback. */
  repaint: 0.9,
};
const MAX_CANDIDATES = 32;
/** While a reply streams, an agent may hide or redraw all but its first letters. */
const GROWING_LETTERS = 8;
const MAX_PATHS = 96;

export interface Keyed {
  kind: string;
  key: string;
  isGrowing?: boolean;
}

interface Path {
  seen: number;
  known: number;
  cost: number;
  previous?: Path;
}

interface Circumstances {
  /** This many of the view's first messages are in the scrollback. */
  scrolledCount: number;
  isMidTurn: boolean;
}

/** For each message of `view`, the index of the same message in `known`, or -1. */
export function align(
  known: readonly Keyed[],
  view: readonly Keyed[],
  { scrolledCount, isMidTurn }: Circumstances,
): number[] {
  const candidates = view.map((message, index) => candidatesFor(message, known, index < scrolledCount));
  const isFamiliar = (index: number) => candidates[index]?.length !== 0;
  const addedFrom = sumsFrom(view.map((_, index) => (isFamiliar(index) ? COST.repeated : COST.added)));
  const strayFrom = sumsFrom(
    view.map(({ kind }, index) => (kind === 'prompt' || isFamiliar(index) ? COST.misplaced : COST.unfolded)),
  );

  const stepCost = (from: Path, seen: number, to: number): number => {
    const stray = strayFrom(from.seen + 1) - strayFrom(seen);
    // What is above the oldest known message is history from before it.
    if (from.known < 0) return to === 0 ? 0 : stray;
    if (to > from.known) return stray + (to > from.known + 1 ? COST.skip : 0);
    return from.seen < scrolledCount ? stray + COST.repaint : Number.POSITIVE_INFINITY;
  };
  const shortfall = isMidTurn ? COST.abandon : COST.skip;
  const totalCost = (path: Path) =>
    path.cost + addedFrom(path.seen + 1) + (path.known < known.length - 1 ? shortfall : 0);

  const start: Path = { seen: -1, known: -1, cost: 0 };
  let paths = [start];
  for (const [seen, message] of view.entries()) {
    const extended = (candidates[seen] ?? []).map((to) => {
      const previous = cheapest([start, ...paths], (path) => path.cost + stepCost(path, seen, to));
      const fit = known[to]?.key === message.key ? 0 : COST.inexact;
      return { seen, known: to, cost: previous.cost + stepCost(previous, seen, to) + fit, previous };
    });
    paths = [...extended, ...paths].sort((left, right) => totalCost(left) - totalCost(right)).slice(0, MAX_PATHS);
  }

  const matches = view.map(() => -1);
  for (let path = paths[0]; path?.previous; path = path.previous) matches[path.seen] = path.known;
  return matches;
}

/** Newest first, so that of two equal accounts the later place wins. */
function candidatesFor(message: Keyed, known: readonly Keyed[], isScrolled: boolean): number[] {
  const isAlike = ({ kind, key, isGrowing }: Keyed, index: number) => {
    if (kind !== message.kind) return false;
    if (isGrowing && kind === 'reply') return startAlike(key, message.key, GROWING_LETTERS);
    // The newest reply may have been half drawn, and in the scrollback a repaint leaves other rows under a message.
    const mayBeLonger = isScrolled || isGrowing || (kind === 'reply' && index === known.length - 1);
    const hasOutgrown = !mayBeLonger && key.length < TELLING_LENGTH && message.key.length > key.length;
    return !hasOutgrown && startAlike(key, message.key);
  };
  const alike = known.flatMap((other, index) => (isAlike(other, index) ? [index] : []));
  return alike.slice(-MAX_CANDIDATES).reverse();
}

/** Gives the sum of the values from an index to the end. */
function sumsFrom(values: number[]): (index: number) => number {
  const sums = [0];
  for (const value of values.toReversed()) sums.push(value + (sums.at(-1) ?? 0));
  return (index) => sums[values.length - index] ?? 0;
}

function cheapest(paths: [Path, ...Path[]], costOf: (path: Path) => number): Path {
  return paths.reduce((best, path) => (costOf(path) < costOf(best) ? path : best));
}
