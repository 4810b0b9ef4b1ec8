import { formatAge } from '../../client/format.ts';
import type { fuzzyFilter } from '../../client/fuzzy.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { when } from '../key-bindings.ts';
import { type ScreenSize, type StyledLine, spaces, span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, Tab } from '../view.ts';
import { faint, placeholder } from './chrome.ts';
import { ItemList } from './item-list.ts';
import { Loadable } from './loadable.ts';
import { TextField } from './text-field.ts';

interface PickerOptions<Item> {
  load(): Promise<Item[]>;
  keyOf(item: Item): string;
  timeOf(item: Item): number;
  /** What the filter matches. */
  textOf(item: Item): string;
  draw(item: Item): StyledLine;
  /** The first is what a click on the selected item does. */
  bindings(item: Item): KeyBinding[];
  whenEmpty: string;
}

/** A fetched list of one-line items with a fuzzy filter. */
export class Picker<Item> implements Tab {
  readonly scrollable: ItemList<Item>;
  #items: Loadable<Item[]>;
  #filter = new TextField(() => this.#refilter());
  #isTyping = false;
  #matches: Item[] = [];
  #fuzzyFilter: typeof fuzzyFilter | undefined;

  constructor(
    host: Host,
    private readonly options: PickerOptions<Item>,
  ) {
    this.scrollable = new ItemList({
      keyOf: options.keyOf,
      draw: (item) => [[span(`${formatAge(options.timeOf(item)).padStart(4)}  `, STYLE.faint), ...options.draw(item)]],
      onOpen: (item) => options.bindings(item)[0]?.run('Enter'),
    });
    this.#items = new Loadable(
      () => this.#load(),
      () => {
        this.#match();
        host.redraw();
      },
    );
  }

  get field(): TextField | undefined {
    return this.#isTyping ? this.#filter : undefined;
  }

  status(): StyledLine {
    const total = this.#items.value?.length;
    if (!total) return [];
    return faint(this.#filter.value ? `${this.#matches.length} of ${total}` : String(total));
  }

  render({ width, height }: ScreenSize, isFocused: boolean): StyledLine[] {
    if (!this.#items.value) return this.#items.placeholder(width);
    if (this.#items.value.length === 0) return placeholder(this.options.whenEmpty, width);
    const head = this.#filterLines(width);
    if (this.#matches.length === 0) return [...head, ...placeholder('Nothing matches.', width)];
    return [...head, ...this.scrollable.render({ width, height: height - head.length }, isFocused)];
  }

  bindings(): KeyBinding[] {
    const { selected } = this.scrollable;
    const clear = { keys: ['Esc'], help: 'Clear the filter', hint: 'clear', run: () => this.#clear() };
    if (this.#isTyping) {
      return [{ keys: ['Enter', 'Tab'], help: 'Keep the filter', hint: 'done', run: () => this.#type(false) }, clear];
    }
    return [
      ...(selected ? this.options.bindings(selected) : []),
      ...when(this.#items.value?.length, {
        keys: ['f', '/'],
        help: 'Filter',
        hint: 'filter',
        run: () => this.#type(true),
      }),
      ...when(this.#filter.value, clear),
    ];
  }

  async #load(): Promise<Item[]> {
    // Imported late, since setting up the matcher would slow every opening of the popup.
    this.#fuzzyFilter = (await import('../../client/fuzzy.ts')).fuzzyFilter;
    return this.options.load();
  }

  #filterLines(width: number): StyledLine[] {
    if (!this.#isTyping && !this.#filter.value) return [];
    const text = this.#isTyping ? this.#filter.render(width - 10) : [span(this.#filter.value)];
    return [[spaces(1), span('Filter ', STYLE.accent), ...text]];
  }

  #type(isTyping: boolean): void {
    this.#isTyping = isTyping;
  }

  #clear(): void {
    this.#filter.clear();
    this.#type(false);
  }

  #refilter(): void {
    this.#match();
    this.scrollable.toStart();
  }

  #match(): void {
    this.#matches = this.#fuzzyFilter?.(this.#items.value ?? [], this.#filter.value, this.options.textOf) ?? [];
    this.scrollable.setItems(this.#matches);
  }
}
