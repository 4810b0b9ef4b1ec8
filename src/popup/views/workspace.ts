import type { KeyBinding } from '../key-bindings.ts';
import { fitHeight, fitWidth, type ScreenSize, type Span, type StyledLine, span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, View } from '../view.ts';
import { clamp, type Scrollable } from '../widgets/scrollable.ts';
import { OverviewView } from './overview.ts';
import { PaneView } from './pane.ts';

const NARROWEST_SIDE_BY_SIDE = 130;
const LIST_WIDTH = { share: 0.3, least: 42, most: 58 };

/** The list of panes and one pane: side by side where there is room, else whichever has the focus. */
export class Workspace implements View {
  #overview: OverviewView | undefined;
  #pane: PaneView | undefined;
  #isOnList: boolean;
  #cameFromList = false;
  #listWidth = 0;

  constructor(
    private readonly host: Host,
    paneId: string | undefined,
  ) {
    this.#isOnList = paneId === undefined;
    if (paneId) this.#choose(paneId);
  }

  get scrollable() {
    return this.#focused.scrollable;
  }

  get field() {
    return this.#focused.field;
  }

  get paneId(): string | undefined {
    return this.#isOnList ? this.#list.selectedId : this.#pane?.paneId;
  }

  scrollableAt(column: number): Scrollable | undefined {
    if (this.#listWidth === 0) return undefined;
    return column < this.#listWidth ? this.#list.scrollable : this.#pane?.scrollable;
  }

  showPane(paneId: string, eventId?: string): void {
    this.#choose(paneId);
    this.#overview?.select(paneId);
    this.#cameFromList ||= this.#isOnList;
    this.#isOnList = false;
    if (eventId) this.#pane?.showEvent(eventId);
  }

  lookAway(): void {
    this.#pane?.lookAway();
  }

  render({ width, height }: ScreenSize, isFocused: boolean): StyledLine[] {
    const { share, least, most } = LIST_WIDTH;
    this.#listWidth = width < NARROWEST_SIDE_BY_SIDE ? 0 : clamp(Math.round(width * share), least, most);
    if (this.#listWidth === 0) return this.#focused.render({ width, height }, isFocused);

    const shownId = this.#pane?.paneId;
    const list = this.#list.render({ width: this.#listWidth, height }, isFocused && this.#isOnList);
    const { selectedId } = this.#list;
    // The pane follows the selection, except away from one that the list does not have.
    const isListed = shownId !== undefined && this.host.client.panes.has(shownId);
    if (selectedId && (this.#isOnList || isListed)) this.#choose(selectedId);
    const pane = this.#pane?.render({ width: width - this.#listWidth - 1, height }, isFocused && !this.#isOnList) ?? [];
    return fitHeight(list, height).map((line, row) => [
      ...focusing(fitWidth(line, this.#listWidth), () => this.#showList()),
      borderBetween(line, pane[row] ?? []),
      ...focusing(pane[row] ?? [], () => this.#pane && this.showPane(this.#pane.paneId)),
    ]);
  }

  bindings(): KeyBinding[] {
    const own = this.#focused.bindings();
    if (this.#isOnList || this.field) return own;
    const keys = ['o', 'h', 'Left', ...(this.#cameFromList ? ['Esc'] : [])];
    const overview = { keys, help: 'All panes', hint: 'panes', run: () => this.#goBack() };
    const afterTab = own.findIndex(({ keys }) => keys.includes('Tab')) + 1;
    return own.toSpliced(afterTab, 0, overview);
  }

  /** Made on first use: a narrow popup on one pane never needs the digest. */
  get #list(): OverviewView {
    this.#overview ??= new OverviewView(this.host, this.#pane?.paneId);
    return this.#overview;
  }

  get #focused(): View {
    return this.#isOnList || !this.#pane ? this.#list : this.#pane;
  }

  #showList(): void {
    this.#isOnList = true;
    this.lookAway();
  }

  #goBack(): void {
    this.#showList();
    this.#list.comeBack();
  }

  #choose(paneId: string): void {
    if (this.#pane?.paneId === paneId) return;
    this.#pane?.dispose();
    this.#pane = new PaneView(this.host, paneId);
  }
}

/** Joins up with a rule that reaches it from either side. */
function borderBetween(left: StyledLine, right: StyledLine): Span {
  const joints = Number(left.at(-1)?.text.endsWith('─') ?? 0) + 2 * Number(right[0]?.text.startsWith('─') ?? 0);
  return span('│┤├┼'.charAt(joints), STYLE.faint);
}

/** A click on either side first gives that side the focus. */
function focusing(line: StyledLine, focus: () => void): StyledLine {
  return line.map((part) => ({
    ...part,
    onClick() {
      focus();
      part.onClick?.();
    },
  }));
}
