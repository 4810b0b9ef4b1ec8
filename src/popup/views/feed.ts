import { isMessage } from '../../client/describe.ts';
import type { Feed } from '../../client/feed.ts';
import { formatUnread } from '../../client/format.ts';
import type { Observable } from '../../client/observable.ts';
import { OpenedEvent } from '../../client/opened-event.ts';
import { eventsShownBy, FILTERS, type Filter, filtersFor, findRow, toggleFold } from '../../client/rows.ts';
import type { LogEvent } from '../../protocol/types.ts';
import { eventLines, foldLine } from '../format/event.ts';
import { eventDocument } from '../format/event-document.ts';
import { dividersAbove, eventsOf, type FeedRow, type FeedRows, feedRowsOf } from '../format/feed-rows.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { when } from '../key-bindings.ts';
import { copyBinding, jumpBinding } from '../pane-commands.ts';
import { type ScreenSize, type StyledLine, span } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import type { Host, Tab } from '../view.ts';
import { dotted, faint, inset, placeholder } from '../widgets/chrome.ts';
import { ItemList } from '../widgets/item-list.ts';
import { Menu } from '../widgets/menu.ts';
import { Reader } from './reader.ts';
import { openGeneratedSummary } from './summary.ts';

/** A pane's events, live. */
export class FeedTab implements Tab {
  readonly scrollable: ItemList<FeedRow>;
  #filter: Filter = 'all';
  #unfolded: ReadonlySet<string> = new Set();
  #shown: FeedRows = { rows: [], firstNew: -1 };
  #logId = '';
  #wasFollowing = true;
  #hasFilledScreen = false;
  #isOutdated = true;
  #unsubscribe: () => void;

  constructor(
    private readonly host: Host,
    private readonly feed: Feed,
  ) {
    this.scrollable = new ItemList({
      follows: true,
      keyOf: ({ key }) => key,
      draw: (row, width) =>
        row.type === 'fold'
          ? [foldLine(row.events, row.isOpen, width)]
          : eventLines(row.event, width, { isInFold: row.isInFold, cwd: feed.pane?.cwd }),
      above: (_, index, width) => [
        ...(index === 0 ? this.#lead(width) : []),
        ...dividersAbove(this.#shown, index, width),
      ],
      successor,
      onOpen: (row) => this.#open(row),
      onReachStart: () => void feed.loadEarlier(),
    });
    this.#unsubscribe = feed.subscribe(() => {
      this.#isOutdated = true;
      host.redraw();
    });
  }

  status(): StyledLine {
    const isBehind = !this.scrollable.isFollowing && !this.scrollable.isEndInView;
    const { pane } = this.feed;
    const unread = pane?.unread ? formatUnread(pane) : '';
    return dotted(
      this.#filter === 'all' ? [] : [span(`${FILTERS[this.#filter].label} only`, STYLE.attention)],
      this.#isNewsAbove && !isBehind ? [span('↑ new', STYLE.accent)] : [],
      isBehind ? [span(unread ? `↓ ${unread} new` : '↓ more', unread ? STYLE.accent : STYLE.faint)] : [],
    );
  }

  render(size: ScreenSize, isFocused: boolean): StyledLine[] {
    if (!this.feed.logId) return placeholder(this.feed.error, size.width, STYLE.bad);
    if (this.#isOutdated) this.#refresh();
    const lines = this.#renderUpToNews(size, isFocused);
    const { inView, isEndInView, isFollowing } = this.scrollable;
    this.feed.isFollowing = isFollowing;
    if (isFocused)
      this.feed.look({ events: inView.flatMap(eventsShownBy), isAtEnd: isEndInView, filter: this.#filter });
    else this.feed.lookAway();
    if (!this.#hasFilledScreen && this.scrollable.isStartInView) void this.feed.loadEarlier();
    this.#hasFilledScreen = true;
    if (lines.length > 0) return lines;
    const empty = this.#filter === 'all' ? 'Nothing has happened here yet.' : 'Nothing of this kind is loaded.';
    return [...this.#lead(size.width), ...placeholder(empty, size.width)];
  }

  bindings(): KeyBinding[] {
    const row = this.scrollable.selected;
    const firstNew = this.#firstNew;
    const { paneId, earlier, pane } = this.feed;
    return [
      ...(row ? this.#rowBindings(row) : []),
      { keys: ['f'], help: 'Filter by kind', hint: 'filter', run: () => this.#chooseFilter() },
      ...when(firstNew >= 0, {
        keys: ['n'],
        help: 'Go to the first new event',
        hint: this.#isNewsAbove ? 'first new' : undefined,
        run: () => this.scrollable.select(firstNew, 1),
      }),
      ...when(pane?.unread, {
        keys: ['m'],
        help: 'Mark all as read, and go to the end',
        hint: this.scrollable.isEndInView ? undefined : 'mark read',
        run: () => {
          this.feed.markAllRead();
          this.scrollable.toEnd();
        },
      }),
      ...when(earlier, {
        keys: ['S'],
        help: 'Summarize what came before the loaded events',
        run: () => openGeneratedSummary(this.host, paneId, earlier ?? undefined),
      }),
    ];
  }

  /** Pages back until the event is loaded, and selects it. */
  async reveal(target: string): Promise<void> {
    const { feed } = this;
    while (!feed.error && !feed.logId) await nextChange(feed);
    const eventId = (await feed.find(target))?.id;
    if (!eventId) throw new Error(feed.whyNotFound);
    this.#filter = 'all';
    this.#unfolded = new Set(this.#unfolded).add(eventId);
    this.#refresh();
    this.scrollable.select(findRow(this.#shown.rows, eventId), Math.floor(this.scrollable.height / 3));
  }

  dispose(): void {
    this.#unsubscribe();
  }

  /** The row of the first event that has not been shown, or else the one under the divider. */
  get #firstNew(): number {
    const unshown = this.feed.reading.firstUnshown;
    const index = unshown ? findRow(this.#shown.rows, unshown.id) : -1;
    return index >= 0 ? index : this.#shown.firstNew;
  }

  get #isNewsAbove(): boolean {
    return this.#firstNew >= 0 && this.#firstNew < this.scrollable.firstInView;
  }

  /** Follows the end only while that takes nothing new past the reader. */
  #renderUpToNews(size: ScreenSize, isFocused: boolean): StyledLine[] {
    const { scrollable, feed } = this;
    if (scrollable.isFollowing && !this.#wasFollowing) feed.reading.pass(this.#filter);
    let lines = scrollable.render(size, isFocused);
    const stop = scrollable.isFollowing ? feed.reading.stopUnder(this.#filter) : undefined;
    if (stop && !scrollable.inView.flatMap(eventsShownBy).includes(stop)) {
      feed.lookAway();
      this.#refresh();
      scrollable.select(findRow(this.#shown.rows, stop.id), 0);
      lines = scrollable.render(size, isFocused);
    }
    this.#wasFollowing = scrollable.isFollowing;
    return lines;
  }

  #follow(): void {
    this.scrollable.toEnd();
    this.#wasFollowing = true;
  }

  #rowBindings(row: FeedRow): KeyBinding[] {
    const fold = this.#foldOf(row);
    const hint = row.type === 'fold' && row.isOpen ? 'fold' : 'open';
    const text = eventsOf(row).map((event) => event.text);
    return [
      { keys: ['Enter', 'l', 'Right'], help: 'Open the output, diff or reply', hint, run: () => this.#open(row) },
      ...when(fold, { keys: ['z', 'Space'], help: 'Fold or unfold tool calls', run: () => fold && this.#toggle(fold) }),
      { ...copyBinding(this.host, 'Copy the command or text', () => this.#fullText(row, text)), hint: undefined },
    ];
  }

  /** The feed has only the start of a long command, prompt or reply. */
  async #fullText(row: FeedRow, texts: string[]): Promise<string> {
    if (row.type === 'fold' || !(isMessage(row.event) || row.event.text.endsWith('…'))) return texts.join('\n');
    const { body, full_text, text } = await this.feed.withBody(row.event);
    return (isMessage(row.event) ? body : full_text) ?? text;
  }

  #refresh(): void {
    const { events, logId } = this.feed;
    const { firstNewId } = this.feed.reading;
    this.#isOutdated = false;
    this.#shown = feedRowsOf(events, { filter: this.#filter, firstNewId, unfolded: this.#unfolded });
    this.scrollable.setItems(this.#shown.rows);
    if (logId !== this.#logId) this.#follow();
    this.#logId = logId;
  }

  /** What stands above the first event: the way to more, or why there is no more. */
  #lead(width: number): StyledLine[] {
    const { error, isLoadingEarlier, earlier, end, pane } = this.feed;
    if (error) return inset(paragraph(error, width - 2, STYLE.bad));
    if (isLoadingEarlier) return inset([faint('Loading earlier…')]);
    if (earlier !== null) return inset([faint('Scroll up to load earlier events.')]);
    const offer =
      pane && !pane.closed && pane.tool !== 'shell' && !pane.conversation ? ' Press R to reconstruct history.' : '';
    return inset(paragraph(`${end?.message ?? 'History starts here.'}${offer}`, width - 2, STYLE.faint));
  }

  #open(row: FeedRow): void {
    if (row.type === 'fold') this.#toggle(row);
    else this.#read(row.event);
  }

  #read(event: LogEvent): void {
    const opened = new OpenedEvent(this.feed, event);
    const reader = new Reader(this.host, {
      paneId: this.feed.paneId,
      load: async () => {
        if (!opened.value && !opened.error) await nextChange(opened);
        if (!opened.value) throw new Error(opened.error);
        return eventDocument(opened.value);
      },
      bindings: [jumpBinding(this.host, this.feed.paneId)],
      onClose: () => opened.dispose(),
    });
    opened.subscribe(() => void reader.document.reload());
    this.host.open(reader);
  }

  #foldOf(row: FeedRow): (FeedRow & { type: 'fold' }) | undefined {
    if (row.type === 'fold') return row;
    if (!row.isInFold) return undefined;
    return this.#shown.rows.filter((other) => other.type === 'fold').find(({ events }) => events.includes(row.event));
  }

  #toggle(fold: FeedRow & { type: 'fold' }): void {
    this.scrollable.select(this.#shown.rows.indexOf(fold));
    this.#unfolded = toggleFold(this.#unfolded, fold);
    this.#refresh();
  }

  #chooseFilter(): void {
    const filters = filtersFor(this.feed.events);
    const choices = filters.map((filter) => ({
      key: filter.charAt(0),
      label: FILTERS[filter].label,
      run: () => {
        this.#filter = filter;
        this.feed.lookAway();
        this.#refresh();
        if (this.feed.reading.stopUnder(filter)) this.#follow();
      },
    }));
    this.host.openSheet(new Menu(this.host, { title: 'Show', choices, selected: filters.indexOf(this.#filter) }));
  }
}

/** The row that took in one that has gone, or else the nearest before it. */
function successor(gone: FeedRow, rows: readonly FeedRow[]): number {
  const index = findRow(rows, gone.key);
  const order = eventsOf(gone)[0]?.order ?? '';
  return index >= 0 ? index : rows.findLastIndex((row) => (eventsOf(row)[0]?.order ?? '') <= order);
}

function nextChange(model: Observable): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = model.subscribe(() => {
      unsubscribe();
      resolve();
    });
  });
}
