import type { LitElement, ReactiveController } from 'lit';
import { findRow, type Row } from '../../src/client/rows.ts';

const ESTIMATED_ROW_PX = 52;
/** The window moves this many rows at a time, and reaches this far beyond the rows in view. */
const STEP = 10;
const MARGIN = 20;
const SHORTEST_ROW_PX = 44;
const AT_END_PX = 24;
const NEAR_TOP_PX = 400;

/** A row, and how far its top is below the top of the view. */
interface Place {
  key: string;
  offset: number;
}

interface EdgeListeners {
  /** The reader has scrolled up, to near the first row. */
  onNearTop(): void;
  /** The view is at the end, and did not get there by following. */
  onReachEnd(): void;
}

/**
 * Draws only the rows near the view, and holds the reader's place by key through every change.
 * The host draws `.scroller > .above, .rows, .below`, with one child of `.rows` for each row, marked with `data-key`.
 */
export class RowWindow implements ReactiveController {
  /** Whether the view stays at the end as rows come. */
  isFollowing = true;
  #rows: readonly Row[] = [];
  /** The row that following must not scroll out of view, or -1. */
  #stop = -1;
  #start = 0;
  #end = 0;
  /** Several, in case the first of them goes away. */
  #places: Place[] = [];
  /** Set while `#places` says where to go, and not where the reader is. */
  #isPlaced = false;
  #isTopHeld = false;
  #scrollTop = 0;
  #isObserving = false;
  #resizes = new ResizeObserver(() => this.host.requestUpdate());

  constructor(
    private readonly host: LitElement,
    private readonly edges: EdgeListeners,
  ) {
    host.addController(this);
  }

  get drawn(): readonly Row[] {
    return this.#rows.slice(this.#start, this.#end);
  }

  /** The rows to draw now. The host calls this as it renders, while the page still has the old ones. */
  slice(rows: readonly Row[], stopKey: () => string | undefined): readonly Row[] {
    this.#followScroll();
    this.#rows = rows;
    const key = this.isFollowing ? stopKey() : undefined;
    const stop = key === undefined ? -1 : findRow(rows, key);
    this.#stop = rows[stop - 1]?.type === 'divider' ? stop - 1 : stop;
    [this.#start, this.#end] = this.#wantedRange();
    return this.drawn;
  }

  /** Puts a row near the top of the view. */
  goTo(key: string): void {
    this.#place(false, [{ key, offset: SHORTEST_ROW_PX }]);
  }

  /** Like `scrollIntoView`, which would also scroll the page around the host. */
  bringIntoView(element: Element): void {
    const scroller = this.#part('.scroller');
    const [view, { top, bottom }] = [scroller.getBoundingClientRect(), element.getBoundingClientRect()];
    const margin = element.matches('[data-key]') ? 0 : view.height / 3;
    scroller.scrollTop += Math.max(0, Math.min(bottom + margin - view.bottom, top - view.top));
    this.handleScroll();
  }

  /** Goes as far towards the end as the stop allows. */
  follow(): void {
    this.#place(true, []);
  }

  /** Keeps what is in view where it is through the next change, even at the end. */
  hold(): void {
    this.#followScroll();
    this.#place(false, this.#places);
  }

  /** Keeps the very top in view, whatever grows there, until the reader scrolls. */
  holdTop(): void {
    this.hold();
    this.#isTopHeld = true;
  }

  handleScroll(): void {
    const wasFollowing = this.isFollowing;
    this.#followScroll();
    if (this.isFollowing !== wasFollowing || this.#wantedRange()[0] !== this.#start) this.host.requestUpdate();
  }

  hostUpdated(): void {
    this.#restore();
    if (this.#isObserving) return;
    this.#isObserving = true;
    for (const part of ['.scroller', '.top', '.rows']) this.#resizes.observe(this.#part(part));
  }

  hostDisconnected(): void {
    this.#resizes.disconnect();
    this.#isObserving = false;
  }

  #place(isFollowing: boolean, places: Place[]): void {
    this.isFollowing = isFollowing;
    this.#places = places;
    this.#isPlaced = true;
    this.#isTopHeld = false;
    this.host.requestUpdate();
  }

  #wantedRange(): [number, number] {
    const count = this.#rows.length;
    const inView = Math.ceil(window.innerHeight / SHORTEST_ROW_PX);
    const held = this.#places.map(({ key }) => findRow(this.#rows, key)).find((index) => index >= 0);
    const last = this.#stop >= 0 ? Math.min(this.#stop, count - inView) : count - inView;
    const first = this.isFollowing || held === undefined ? last : held;
    const start = this.#isTopHeld ? 0 : Math.max(0, Math.floor((first - MARGIN) / STEP) * STEP);
    return [start, Math.min(count, start + inView + 2 * MARGIN + STEP)];
  }

  /** Only the reader's scrolling changes the place. Rows that moved for any other reason are put back. */
  #followScroll(): void {
    if (!this.host.hasUpdated || this.#isPlaced) return;
    const { scrollTop, clientHeight } = this.#part('.scroller');
    if (clientHeight === 0 || scrollTop === this.#scrollTop) return;
    this.#isTopHeld = false;
    const hasMovedUp = scrollTop < this.#scrollTop;
    if (this.#isAtEnd) this.#reachEnd();
    else if (hasMovedUp) this.isFollowing = false;
    this.#measure();
    if (hasMovedUp && scrollTop < NEAR_TOP_PX) this.edges.onNearTop();
  }

  #reachEnd(): void {
    if (!this.isFollowing) this.edges.onReachEnd();
    this.isFollowing = true;
  }

  #measure(): void {
    const scroller = this.#part('.scroller');
    this.#scrollTop = scroller.scrollTop;
    const view = scroller.getBoundingClientRect();
    this.#places = [];
    for (const element of this.#part('.rows').children) {
      const { top, bottom } = element.getBoundingClientRect();
      if (top >= view.bottom) break;
      if (bottom > view.top) this.#places.push({ key: element.getAttribute('data-key') ?? '', offset: top - view.top });
    }
    const startsInBlank = this.#start > 0 && (this.#places[0]?.offset ?? 0) > 0;
    // The divider moves, and must not take the reader along.
    this.#places = this.#places.filter(({ key }) => key !== 'divider');
    if (this.#places.length === 0 || startsInBlank) this.#places = this.#placeInBlank(view.top);
  }

  /** The scrollbar was dragged past what is drawn. */
  #placeInBlank(viewTop: number): Place[] {
    const isAbove = this.#part('.rows').getBoundingClientRect().top > viewTop;
    const blank = this.#part(isAbove ? '.above' : '.below').getBoundingClientRect();
    const [from, to] = isAbove ? [0, this.#start] : [this.#end, this.#rows.length];
    const share = Math.max(0, viewTop - blank.top) / Math.max(1, blank.height);
    const row = this.#rows[Math.min(to - 1, from + Math.floor(share * (to - from)))];
    return row ? [{ key: row.key, offset: Math.max(0, blank.top - viewTop) }] : [];
  }

  #restore(): void {
    const [scroller, above] = [this.#part('.scroller'), this.#part('.above')];
    // A hidden view loses its scroll position, which is not the reader's doing.
    this.#isPlaced = scroller.clientHeight === 0;
    if (this.#isPlaced) return;
    this.#part('.below').style.height = `${(this.#rows.length - this.#end) * ESTIMATED_ROW_PX}px`;

    // Setting scrollTop ends a fling on iOS, so the blank above takes up the drift for as long as it plausibly can.
    const estimate = this.#start * ESTIMATED_ROW_PX;
    const absorbing = above.getBoundingClientRect().height - this.#drift();
    const isPlausible = absorbing >= estimate / 2 && absorbing <= estimate * 2;
    above.style.height = `${isPlausible && !this.isFollowing ? absorbing : estimate}px`;

    const isPinnedToEnd = this.isFollowing && !this.#isTopHeld;
    const drift = isPinnedToEnd ? this.#distanceToStop() : this.#drift();
    if (Math.abs(drift) >= 1) scroller.scrollTop += drift;
    this.#measure();

    const wasFollowing = this.isFollowing;
    if (this.#isAtEnd) this.#reachEnd();
    else this.isFollowing = isPinnedToEnd && this.#stop < 0;
    if (this.isFollowing !== wasFollowing) this.host.requestUpdate();
  }

  #distanceToStop(): number {
    const top = this.#topOf(this.#stop);
    return top === undefined ? this.#part('.scroller').scrollHeight : top - SHORTEST_ROW_PX;
  }

  /** How far below the top of the view a row is, if it is drawn. */
  #topOf(index: number): number | undefined {
    const element = this.#part('.rows').children[index - this.#start];
    return element && element.getBoundingClientRect().top - this.#part('.scroller').getBoundingClientRect().top;
  }

  /** How far the reader's row is from where it was. */
  #drift(): number {
    if (this.#isTopHeld) return -this.#part('.scroller').scrollTop;
    for (const { key, offset } of this.#places) {
      const top = this.#topOf(findRow(this.#rows, key));
      if (top !== undefined) return top - offset;
    }
    return 0;
  }

  get #isAtEnd(): boolean {
    const { scrollHeight, scrollTop, clientHeight } = this.#part('.scroller');
    return scrollHeight - scrollTop - clientHeight <= AT_END_PX;
  }

  #part(selector: string): HTMLElement {
    return this.host.renderRoot.querySelector(selector) as HTMLElement;
  }
}
