import { mayHaveTrimmed } from '../../screen/anchor.ts';
import { Eras } from '../../screen/eras.ts';
import type { Excerpt, Extent, Located } from '../../screen/excerpt.ts';
import { findOverlap, isWiped } from '../../screen/overlap.ts';
import type { GapReason, Progress } from '../../screen/progress.ts';
import { FIRST_ADDRESS, firstWholeRow, Tracker } from '../../screen/tracker.ts';
import { type Capture, MAX_ROWS_PER_CAPTURE } from '../../tmux/capture.ts';
import { type ReadRows, Seeker } from './seek.ts';

export const MIN_ROWS = 48;
const LIVE_SEARCH = { above: 400, reach: 5 };
/** How many times in a row a pane may scroll too fast to be followed before its backlog is given up. */
const MAX_DEFERRALS = 8;

/** Follows a pane's main screen from capture to capture, reading further back when one does not reach the last. */
export class Follower {
  readonly tracker: Tracker;
  /** What the first capture held. */
  readonly first: Progress;
  #rowsWanted = MIN_ROWS;
  #deferrals = 0;
  #extent: Extent;
  #pid: number;
  #wasAlternate: boolean;

  constructor(
    readonly read: ReadRows,
    { excerpt, facts, screen }: Capture,
    { origin = FIRST_ADDRESS, eras = new Eras() } = {},
  ) {
    this.#pid = facts.pid;
    this.#wasAlternate = screen.alternate;
    this.tracker = new Tracker({ excerpt, origin }, eras);
    this.#extent = excerpt.extent;
    this.first = { ...this.tracker.advance({ excerpt, origin }, firstWholeRow(excerpt)), gap: null, mayRepaint: false };
  }

  /** How many history rows the next capture should have, going by how fast the pane has been printing. */
  get rowsWanted(): number {
    return this.#rowsWanted;
  }

  get extent(): Extent {
    return this.#extent;
  }

  /** Finds where a capture goes on from the last one, reading further back if need be. It changes nothing. */
  async locate({ excerpt, screen }: Capture): Promise<Resumption> {
    const isResized = this.#isResized(excerpt);
    // Under a full-screen program tmux leaves the main screen at its old size, and cuts captured rows to the new one.
    if (screen.alternate && isResized) return 'covered';
    // The main screen may have been waiting, since before first sight, to be rewrapped.
    const mayBeRewrapped = isResized || (this.#wasAlternate && !screen.alternate);

    const seeker = new Seeker(this.read, excerpt.extent, excerpt);
    let outcome = await seeker.find(this.tracker.anchor, LIVE_SEARCH);
    for (const anchor of mayBeRewrapped ? this.tracker.fallbackAnchors : []) {
      if (outcome === 'lost') outcome = await seeker.find(anchor, LIVE_SEARCH);
    }
    if (outcome === 'lost') return this.#fromOldestRow(seeker, excerpt, mayBeRewrapped);
    if (outcome === 'moving') return outcome;
    return { located: outcome, row: outcome.row, gap: outcome.isCertain ? null : 'ambiguous' };
  }

  /** Hands out what is new in a capture. Null when the pane cannot be followed just now; nothing is lost by that. */
  advance({ excerpt, screen, facts }: Capture, resumption: Resumption): Progress | null {
    const isResized = this.#isResized(excerpt);
    this.#extent = excerpt.extent;
    if (resumption === 'covered') return null;
    this.#wasAlternate = screen.alternate;
    // Until tmux trims, all of the backlog will still be there when the pane calms down.
    if (resumption === 'moving' && (!mayHaveTrimmed(excerpt.extent) || ++this.#deferrals < MAX_DEFERRALS)) return null;
    this.#deferrals = 0;

    const next: Step | Restart = resumption === 'moving' ? { from: excerpt, gap: 'overrun' } : resumption;
    const { located, row, gap, isErased = false } = 'from' in next ? this.#restart(next) : next;
    if (!('from' in next) && gap === 'cleared') this.tracker.beginEraAtEnd();
    const wasWiped = isWiped(this.tracker.known, located, row);
    const advance = this.tracker.advance(located, row);
    // A backlog is found by seeking, which a large first capture would not help.
    const grown = gap === 'overrun' || !advance.input ? 0 : located.excerpt.extent.historySize - row;
    this.#rowsWanted = Math.min(MAX_ROWS_PER_CAPTURE, MIN_ROWS + 2 * Math.max(0, grown));
    const isRespawned = facts.pid !== this.#pid;
    this.#pid = facts.pid;
    return {
      ...advance,
      gap: isRespawned ? 'respawned' : (gap ?? (wasWiped && advance.rewoundTo !== null ? 'cleared' : null)),
      mayRepaint: isResized || isErased,
    };
  }

  #isResized({ extent: now }: Excerpt): boolean {
    const then = this.tracker.anchor.extent;
    return then.width !== now.width || then.height !== now.height;
  }

  /** The anchor is gone, so the history was cleared or has rolled over. Some of the last screen may be left. */
  async #fromOldestRow(seeker: Seeker, newest: Excerpt, mayBeRewrapped: boolean): Promise<Resumption> {
    const excerpt = await seeker.around(0, 0);
    if (excerpt.firstRow > 0) return 'moving';

    const then = this.tracker.anchor;
    const isFull = mayHaveTrimmed(excerpt.extent);
    const overlap = findOverlap(this.tracker.known, excerpt);
    const gap = isFull ? 'overrun' : 'cleared';
    if (overlap) {
      const { origin, isWhole } = overlap;
      return { located: { excerpt, origin }, row: 0, gap: isWhole ? null : gap, isErased: !isFull && then.row > 0 };
    }
    if (then.before === '' && !isFull) return { located: { excerpt, origin: then.address }, row: 0, gap: null };

    // The old history is still there, only changed beyond recognition. Reading it again would double it.
    const [shorter = '', longer = ''] = [then.extent.oldestKey, excerpt.extent.oldestKey].sort();
    const isSameHistory = shorter !== '' && longer.startsWith(shorter) && excerpt.extent.historySize > then.row / 4;
    if (mayBeRewrapped && isSameHistory && then.row > 0) return { from: newest, gap: 'redrawn' };
    return { from: excerpt, gap };
  }

  #restart({ from: excerpt, gap }: Restart): Step {
    const located = this.tracker.restart(excerpt);
    if (gap === 'redrawn') this.tracker.advance(located, firstWholeRow(excerpt));
    return { located, row: this.tracker.anchor.row, gap };
  }
}

interface Step {
  located: Located;
  row: number;
  gap: GapReason | null;
  /** The history is gone, but not the screen. */
  isErased?: boolean;
}

/** Nothing known is left, so addresses start again from an excerpt. */
interface Restart {
  from: Excerpt;
  gap: GapReason;
}

/** `moving`: the pane scrolls too fast to tell. `covered`: a full-screen program hides the main screen's true rows. */
export type Resumption = Step | Restart | 'moving' | 'covered';
