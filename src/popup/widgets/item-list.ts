import { clickable, fitWidth, type ScreenSize, type StyledLine, spaces, span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import { clamp, type Scrollable } from './scrollable.ts';

const CURSOR = { focused: span('▌', STYLE.accent), unfocused: span('▏', STYLE.faint) };

interface Drawing {
  above: StyledLine[];
  body: StyledLine[];
}

interface ItemListOptions<Item> {
  keyOf(item: Item): string;
  draw(item: Item, width: number): StyledLine[];
  /** Rows above an item that are no part of it, such as a divider. */
  above?(item: Item, index: number, width: number): StyledLine[];
  /** Which item takes over when the selected one has gone; by default, whichever is now in its place. */
  successor?(gone: Item, items: readonly Item[]): number;
  /** Start at the end, and stay there until the reader moves up. */
  follows?: boolean;
  onOpen(item: Item): void;
  /** The reader moved, and the start of the list is in view. */
  onReachStart?(): void;
}

/**
 * A list of items of any height with one selected. Its position is the selected item's key and the screen row of
 * that item, so items may come and go on either side without moving what is being read. Only what shows is drawn.
 */
export class ItemList<Item> implements Scrollable {
  height = 1;
  isFollowing: boolean;
  /** The index of the first item that was drawn. */
  firstInView = 0;
  /** The items whose own first row was drawn. */
  inView: Item[] = [];
  #width = 1;
  #items: readonly Item[] = [];
  #index = 0;
  #bodyRow = 0;
  /** Kept for one frame, in which each item is measured several times. */
  #drawings = new Map<number, Drawing>();

  constructor(private readonly options: ItemListOptions<Item>) {
    this.isFollowing = options.follows ?? false;
  }

  get selected(): Item | undefined {
    return this.#items[this.#index];
  }

  get isStartInView(): boolean {
    return this.#rowsBeside(-1, this.#row + 1) <= this.#row;
  }

  get isEndInView(): boolean {
    const room = this.height - this.#row - this.#heightOf(this.#index);
    return this.#rowsBeside(1, room + 1) <= room;
  }

  setItems(items: readonly Item[]): void {
    if (items === this.#items) return;
    const { keyOf, successor } = this.options;
    const before = this.selected;
    this.#items = items;
    this.#drawings.clear();
    if (before === undefined) return;
    const key = keyOf(before);
    const index = items.findIndex((item) => keyOf(item) === key);
    this.#index = clamp(index >= 0 ? index : (successor?.(before, items) ?? this.#index), 0, items.length - 1);
  }

  /** Selects an item and brings it into view, at `row` if one is given. */
  select(index: number, row?: number): void {
    const target = clamp(index, 0, this.#items.length - 1);
    while (this.#index !== target && Math.abs(this.#row) <= this.height * 2) this.#shift(target > this.#index ? 1 : -1);
    const wanted = row ?? this.#row;
    this.#index = target;
    this.#row = clamp(wanted, 0, this.height - this.#heightOf(target));
    this.isFollowing = false;
  }

  step(direction: 1 | -1): void {
    this.select(this.#index + direction);
    this.#afterMove(this.#index === this.#items.length - 1 && direction > 0);
  }

  scroll(rows: number): void {
    if (rows < 0 && this.isStartInView) this.toStart();
    else if (rows > 0 && this.isEndInView) this.toEnd();
    else this.#slide(rows);
  }

  toStart(): void {
    this.select(0);
    this.#afterMove(false);
  }

  toEnd(): void {
    this.select(this.#items.length - 1);
    this.#afterMove(true);
  }

  render({ width, height }: ScreenSize, isFocused = true): StyledLine[] {
    const isResized = width !== this.#width || height !== this.height;
    this.#width = width;
    this.height = height;
    this.#drawings.clear();
    if (this.isFollowing) {
      this.#index = Math.max(0, this.#items.length - 1);
      this.#row = height - this.#heightOf(this.#index);
    } else if (isResized) this.select(this.#index);
    this.#closeGaps();

    let first = this.#index;
    let top = this.#row;
    while (top > 0 && first > 0) top -= this.#heightOf(--first);
    this.firstInView = first;
    const lines: StyledLine[] = [];
    this.inView = [];
    for (const [offset, item] of this.#items.slice(first, first + height).entries()) {
      if (top + lines.length >= height) break;
      const bodyRow = top + lines.length + this.#draw(first + offset).above.length;
      if (bodyRow >= 0 && bodyRow < height) this.inView.push(item);
      lines.push(...this.#linesOf(first + offset, item, isFocused));
    }
    return lines.slice(-top, height - top);
  }

  /** Where the selected item starts, with the rows above it: those may change without moving the item itself. */
  get #row(): number {
    return this.#bodyRow - this.#draw(this.#index).above.length;
  }

  set #row(row: number) {
    this.#bodyRow = row + this.#draw(this.#index).above.length;
  }

  #slide(rows: number): void {
    this.#row -= rows;
    this.#closeGaps();
    while (this.#row < 0 && this.#index < this.#items.length - 1) this.#shift(1);
    while (this.#row > 0 && this.#row + this.#heightOf(this.#index) > this.height && this.#index > 0) this.#shift(-1);
    this.#afterMove(rows > 0 && this.isEndInView);
  }

  #afterMove(isAtEnd: boolean): void {
    this.isFollowing = isAtEnd && (this.options.follows ?? false);
    if (!isAtEnd && this.isStartInView) this.options.onReachStart?.();
  }

  /** Hands the selection to a neighbour, leaving everything where it is on the screen. */
  #shift(direction: 1 | -1): void {
    const row = this.#row + direction * this.#heightOf(direction > 0 ? this.#index : this.#index - 1);
    this.#index += direction;
    this.#row = row;
  }

  /** Leaves no blank rows above the list, nor below it while there is more above. */
  #closeGaps(): void {
    const bottom = this.height - this.#heightOf(this.#index);
    this.#row = Math.max(this.#row, bottom - this.#rowsBeside(1, bottom - this.#row));
    this.#row = Math.min(this.#row, this.#rowsBeside(-1, this.#row));
  }

  /** The rows on one side of the selected item, counted no further than `enough`. */
  #rowsBeside(direction: 1 | -1, enough: number): number {
    let rows = 0;
    for (let index = this.#index + direction; index in this.#items && rows < enough; index += direction) {
      rows += this.#heightOf(index);
    }
    return rows;
  }

  #heightOf(index: number): number {
    const { above, body } = this.#draw(index);
    return above.length + body.length;
  }

  #linesOf(index: number, item: Item, isFocused: boolean): StyledLine[] {
    const { above, body } = this.#draw(index);
    const isSelected = index === this.#index;
    const cursor = isFocused ? CURSOR.focused : CURSOR.unfocused;
    const click = () => (isSelected && isFocused ? this.options.onOpen(item) : this.select(index));
    const gutter = isSelected ? cursor : spaces(1);
    return [...above, ...body.map((line) => clickable([gutter, ...fitWidth(line, this.#width - 2)], click))];
  }

  #draw(index: number): Drawing {
    const item = this.#items[index];
    if (item === undefined) return { above: [], body: [] };
    const drawing = this.#drawings.get(index) ?? {
      above: this.options.above?.(item, index, this.#width) ?? [],
      body: this.options.draw(item, this.#width - 2),
    };
    this.#drawings.set(index, drawing);
    return drawing;
  }
}
