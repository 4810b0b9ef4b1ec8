import type { Place } from '../../log/order.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { type Anchor, anchorAt, CONTEXT_ROWS } from '../../screen/anchor.ts';
import { type Bookmark, findBookmark } from '../../screen/bookmark.ts';
import type { Located } from '../../screen/excerpt.ts';
import { isOnlyOutput, type OpenLine, withoutOpenLines } from '../../screen/forgotten-lines.ts';
import type { Line } from '../../screen/screen.ts';
import { firstWholeRow, type InputLine } from '../../screen/tracker.ts';
import { MAX_ROWS_PER_CAPTURE } from '../../tmux/capture.ts';
import type { Follower } from './follower.ts';
import { Seeker } from './seek.ts';

const MAX_MARKS = 256;
const WALK = { above: MAX_ROWS_PER_CAPTURE - 100, reach: Number.POSITIVE_INFINITY };

/** Walks a pane's scrollback upward, giving each line the address that it has, or would have had, live. */
export class Scrollback {
  /** Lines above this place were forgotten. */
  #floor: Place | null = null;
  /** Where the floor is, for as long as its address is not known. */
  floorBookmarks: Bookmark[] = [];
  /** The forgotten parts of lines at the floor and below it. */
  openLines: OpenLine[] = [];
  /** Anchors left by earlier walks, so that a deep page costs no more than the first. */
  #marks: (Anchor & Place)[] = [];

  constructor(private readonly follower: Follower) {}

  /** The address below which lines were forgotten, or 0. */
  get floor(): number {
    return (this.#floor && this.follower.tracker.eras.limitOf(this.#floor)) ?? 0;
  }

  withoutForgotten<Some extends Pick<Line, 'address' | 'text'>>(line: Some, openLines = this.openLines): Some {
    if (openLines.length === 0 || this.floor !== this.#floor?.address) return line;
    return { ...line, text: withoutOpenLines(line.text, line.address - this.#floor.address, openLines) };
  }

  /** What is typed at the cursor stays: it is logged only if it is run, and tells what becomes of its line. */
  withoutForgottenOutput(input: InputLine | null): InputLine | null {
    if (!input || this.openLines.length === 0) return input;
    const output = this.openLines.filter(isOnlyOutput);
    const left = this.withoutForgotten({ ...input, text: input.left }, output).text;
    return { ...this.withoutForgotten(input, output), left };
  }

  /**
   * The lines that start at or above a place: in batches from the newest to the oldest, each batch oldest first.
   * `newest`, if given, is a current excerpt of the screen and saves reading one.
   */
  async *upFrom(place: Place, newest?: Located): AsyncGenerator<Line[]> {
    const { tracker } = this.follower;
    const { eras } = tracker;
    let until = eras.limitOf(place);
    if (until === null) return;
    until = Math.min(until, tracker.end.address - 1);

    let located = newest ?? (await this.#locate(this.#markBelow(until)));
    while (located && eras.limitOf(place) !== null) {
      const { excerpt, origin } = located;
      this.#findFloor(located);
      const { floor } = this;
      const topRow = firstWholeRow(excerpt);
      const top = origin + excerpt.offsetOf(topRow);
      const isLast = topRow === 0 || top <= floor;
      const mark = isLast ? null : this.#leaveMark(located, topRow);

      if (top <= until) {
        const limit = until;
        yield excerpt
          .linesFrom(topRow)
          .map(({ row, text, isPadded }) => {
            // A search comes here for every line of every pane, where a spread would be half of its time.
            const { era, address } = eras.placeAt(origin + excerpt.offsetOf(row));
            return this.withoutForgotten({ era, address, text, isPadded });
          })
          .filter(({ address }) => address >= floor && address <= limit);
        until = top - 1;
      }
      located = mark && (await this.#locate(mark));
    }
  }

  #markBelow(address: number): Anchor {
    const { eras, anchor } = this.follower.tracker;
    this.#marks = this.#marks.filter(
      (mark) => eras.placeAt(mark.address).era === mark.era && mark.address <= anchor.address,
    );
    // After a resize a mark can only be found by its text, which has to be unmistakable.
    const usable = this.#marks.filter((mark) => mark.isVaried || mark.extent.width === anchor.extent.width);
    return usable.find((mark) => mark.address > address) ?? anchor;
  }

  #leaveMark({ excerpt, origin }: Located, row: number): Anchor {
    const address = origin + excerpt.offsetOf(row);
    const above = excerpt.keysBetween(row - CONTEXT_ROWS, row);
    const mark = {
      ...anchorAt({ address, row, extent: excerpt.extent }, above, []),
      ...this.follower.tracker.eras.placeAt(address),
    };
    const others = this.#marks.filter((other) => other.address !== address);
    // Thinning evenly keeps every depth within reach.
    const kept = others.length < MAX_MARKS ? others : others.filter((_, index) => index % 2 === 0);
    this.#marks = [...kept, mark].sort((left, right) => left.address - right.address);
    return mark;
  }

  /** Null when tmux no longer holds the anchor. */
  async #locate(anchor: Anchor): Promise<Located | null> {
    for (let attempt = 0; attempt < 3; attempt++) {
      const { extent } = this.follower;
      // A first look says how the history stands now, when the last one may be out of date.
      const current = attempt === 0 ? extent : (await this.follower.read(0, 0)).extent;
      const seeker = new Seeker(this.follower.read, current);
      const found = await seeker.find(anchor, WALK);
      if (typeof found === 'object') return found;
      if (found === 'lost' && attempt > 0) return anchor.before === '' ? this.#locateStart(seeker, anchor) : null;
    }
    throw new Refusal(503, 'scrolling', 'The pane is printing too fast for its scrollback to be read. Try again.');
  }

  /** An anchor with nothing above it is the oldest row, at any width. */
  async #locateStart(seeker: Seeker, { address }: Anchor): Promise<Located | null> {
    const excerpt = await seeker.around(0, 0);
    return excerpt.firstRow === 0 ? { excerpt, origin: address } : null;
  }

  #findFloor({ excerpt, origin }: Located): void {
    for (const bookmark of this.floorBookmarks) {
      const row = findBookmark(bookmark, excerpt);
      if (row === null) continue;
      const { tracker } = this.follower;
      this.#floor = tracker.eras.placeAt(Math.min(tracker.end.address, origin + excerpt.offsetOf(row)));
      // What is drawn over forgotten lines is new, which its era must then say.
      tracker.claim(this.#floor.address - 1);
      this.floorBookmarks = [];
      return;
    }
  }
}
