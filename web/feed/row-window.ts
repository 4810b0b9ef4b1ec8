import type { LitElement, ReactiveController } from 'lit';
import { findRow, type Row } from '../../src/client/rows.ts';

const ESTIMATED_ROW_PX = 52;
/** The window moves this many rows at a time, and reaches this far beyond the rows in view. */
const STEP = 10;
const MARGIN = 20;
const SHORTEST_ROW_PX = 44;
const AT_END_PX = 24;

/** A row, and how far its top is below the top of the view. */
interface Place {
  key: string;
  offset: number;
}

/**
 * Draws only the rows near the view, and holds the reader's place by key through every change.
 * The host draws `.scroller > .above, .rows, .below`, with one child of `.rows` for each row, marked with `data-key`.
 */
export class RowWindow implements ReactiveController {
  /** Whether the view stays at the end as rows come. */
  isFollowing = true;
  #rows: readonly Row[] = [];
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

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  /** The rows to draw now. The host calls this as it renders, while the page still has the old ones. */
  slice(rows: readonly Row[]): readonly Row[] {
    this.#followScroll();
    this.#rows = rows;
    [this.#start, this.#end] = this.#wantedRange();
    return rows.slice(this.#start, this.#end);
  }

  /** Puts a row near the top of the view. */
  goTo(key: string): void {
    this.#place(false, [{ key, offset: SHORTEST_ROW_PX }]);
  }

  goToEnd(): void {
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

  /** Gives whether the reader moved up. */
  handleScroll(): boolean {
    const [wasFollowing, wasAt] = [this.isFollowing, this.#scrollTop];
    this.#followScroll();
    if (this.isFollowing !== wasFollowing || this.#wantedRange()[0] !== this.#start) this.host.requestUpdate();
    return this.#scrollTop < wasAt;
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
    const first = this.isFollowing || held === undefined ? count - inView : held;
    const start = this.#isTopHeld ? 0 : Math.max(0, Math.floor((first - MARGIN) / STEP) * STEP);
    return [start, Math.min(count, start + inView + 2 * MARGIN + STEP)];
  }

  /** Only the reader's scrolling changes the place. Rows that moved for any other reason are put back. */
  #followScroll(): void {
    if (!this.host.hasUpdated || this.#isPlaced) return;
    const { scrollTop, clientHeight } = this.#part('.scroller');
    if (clientHeight === 0 || scrollTop === this.#scrollTop) return;
    this.#isTopHeld = false;
    if (this.#isAtEnd) this.isFollowing = true;
    else if (scrollTop < this.#scrollTop) this.isFollowing = false;
    this.#measure();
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
    const drift = isPinnedToEnd ? scroller.scrollHeight : this.#drift();
    if (Math.abs(drift) >= 1) scroller.scrollTop += drift;
    this.#measure();

    const isFollowing = this.#isAtEnd || isPinnedToEnd;
    if (isFollowing !== this.isFollowing) this.host.requestUpdate();
    this.isFollowing = isFollowing;
  }

  /** How far the reader's row is from where it was. */
  #drift(): number {
    if (this.#isTopHeld) return -this.#part('.scroller').scrollTop;
    for (const { key, offset } of this.#places) {
      const element = this.#part('.rows').children[findRow(this.#rows, key) - this.#start];
      if (element) {
        return element.getBoundingClientRect().top - this.#part('.scroller').getBoundingClientRect().top - offset;
      }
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
