import type { BlockKind } from './markers.ts';

type Kind = BlockKind | 'cut';

interface SpacedBlock {
  kind: Kind | 'turn';
  /** The blank rows above it. */
  gap: number;
  /** It has a blank row of its own at each end. */
  isPadded: boolean;
}

/** One blank row parts any two blocks, so a gap of this many means that both are padded. */
const BOTH_PADDED = 3;

/**
 * The kinds of some blocks, with each `turn` decided: a prompt is padded and a reply is not, which the gap to a known
 * neighbour tells. With none it is `other`, since a message is better missed than given to the wrong side.
 */
export function resolveTurns(blocks: SpacedBlock[], gapBelow: number): Kind[] {
  // A larger gap above the input box is the rest of the screen, so the conversation starts at the top.
  const isAllInView = gapBelow >= BOTH_PADDED;
  const padded = blocks.map(({ kind, gap, isPadded }) => {
    if (kind === 'turn') return isPadded || gap >= BOTH_PADDED || undefined;
    return kind === 'cut' && !isAllInView ? undefined : isPadded;
  });

  // Upwards first: where a tool's output ends is less sure than where it starts.
  let below = { gap: gapBelow, isPadded: isAllInView ? undefined : false };
  for (const [index, { gap }] of [...blocks.entries()].reverse()) {
    padded[index] ??= isPaddedBeside(below.isPadded, below.gap);
    below = { gap, isPadded: padded[index] };
  }

  return blocks.map(({ kind, gap }, index) => {
    if (kind !== 'turn') return kind;
    padded[index] ??= isPaddedBeside(padded[index - 1], gap);
    if (padded[index] === false) return 'reply';
    const isMoreOutput = padded[index - 1] && gap < BOTH_PADDED;
    return padded[index] && !isMoreOutput ? 'prompt' : 'other';
  });
}

function isPaddedBeside(isNeighbourPadded: boolean | undefined, gap: number): boolean | undefined {
  return isNeighbourPadded === undefined ? undefined : gap > 1 + Number(isNeighbourPadded);
}
