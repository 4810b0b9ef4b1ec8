import {
  type Anchor,
  type AnchorMatch,
  covers,
  expectedRow,
  findByRow,
  findByText,
  possibleRows,
} from '../../screen/anchor.ts';
import type { Excerpt, Extent, Located } from '../../screen/excerpt.ts';
import { MAX_ROWS_PER_CAPTURE } from '../../tmux/capture.ts';

/** Neighbouring excerpts overlap, so that no anchor falls between two. */
const STRIDE = MAX_ROWS_PER_CAPTURE - 300;

export type ReadRows = (rows: number, skip: number) => Promise<Excerpt>;

export interface Found extends Located, AnchorMatch {}

interface Search {
  /** How many rows above the anchor the excerpt should have. */
  above: number;
  /** The most excerpts to try once arithmetic has failed. */
  reach: number;
}

/** Looks for anchors in one pane's scrollback, reading as little of it as it can. */
export class Seeker {
  constructor(
    private readonly read: ReadRows,
    private extent: Extent,
    private latest: Excerpt | null = null,
  ) {}

  /** `moving` means that the pane scrolled too fast to tell. */
  async find(anchor: Anchor, { above, reach }: Search): Promise<Found | 'lost' | 'moving'> {
    const tried = new Set<number>();
    for (let row = this.#nextRow(anchor, tried); row !== undefined; row = this.#nextRow(anchor, tried)) {
      tried.add(row);
      const excerpt = await this.around(row, above);
      if (!covers(excerpt, row) && possibleRows(anchor, excerpt.extent).includes(row)) return 'moving';
      const sighting = findByRow(anchor, excerpt);
      if (sighting) return found(anchor, excerpt, sighting);
    }

    const isRewrapped = anchor.extent.width !== this.extent.width;
    for (const row of this.#outwardFrom(expectedRow(anchor, this.extent)).slice(0, isRewrapped ? reach : 1)) {
      const excerpt = await this.#readAround(row, MAX_ROWS_PER_CAPTURE / 2);
      const sighting = findByText(anchor, excerpt);
      if (sighting) return found(anchor, excerpt, { ...sighting, isCertain: sighting.isCertain && isRewrapped });
    }
    return 'lost';
  }

  /** An excerpt that holds a row, as far as tmux allows: rows can only be asked for by distance from the screen. */
  async around(row: number, above: number): Promise<Excerpt> {
    return this.latest && covers(this.latest, row) ? this.latest : this.#readAround(row, above);
  }

  async #readAround(row: number, above: number): Promise<Excerpt> {
    if (this.latest?.firstRow === 0 && this.latest.cursor) return this.latest;
    const skip = Math.max(0, this.extent.historySize - Math.max(0, row - above) - MAX_ROWS_PER_CAPTURE);
    // Asking for more than the history holds costs nothing, and reaches row 0 even if rows have been added since.
    this.latest = await this.read(MAX_ROWS_PER_CAPTURE + (row <= above ? 200 : 0), skip);
    this.extent = this.latest.extent;
    return this.latest;
  }

  #nextRow(anchor: Anchor, tried: Set<number>): number | undefined {
    return possibleRows(anchor, this.extent).find((row) => !tried.has(row));
  }

  #outwardFrom(start: number): number[] {
    const rows = [start];
    for (let distance = STRIDE; distance < this.extent.historySize + STRIDE; distance += STRIDE) {
      rows.push(start - distance, start + distance);
    }
    return rows.filter((row) => row > -STRIDE / 2 && row < this.extent.historySize + STRIDE / 2);
  }
}

function found(anchor: Anchor, excerpt: Excerpt, sighting: AnchorMatch): Found {
  return { excerpt, origin: anchor.address - excerpt.offsetOf(sighting.row), ...sighting };
}
