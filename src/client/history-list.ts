import type { HistoryEvent, HistoryQuery, HistoryResponse } from '../protocol/history.ts';
import { type ArchiveClient, ArchiveReader } from './archive-reader.ts';
import { EVERYTHING, type HistoryChoice, queryOf } from './history-filter.ts';
import { pause, Throttle } from './timing.ts';

const PAGE_EVENTS = 50;
const MOST_PAGES = 6;
const TYPING_MS = 120;
const REFRESH_REST_MS = 2000;

type Cursor = Pick<HistoryQuery, 'before' | 'after'>;
type Page = HistoryResponse & { cursor: Cursor };

/** A window of a few pages on the archive. It moves either way, and lets go of the page at its far end. */
export class HistoryList extends ArchiveReader {
  choice = EVERYTHING;
  /** Newest first. They stay up while the next choice is being answered. */
  events: HistoryEvent[] = [];
  /** The choice that `events` answer. When it changes, they are another list. */
  answered: HistoryChoice | undefined;
  #pages: Page[] = [];
  #news = newsIn(this.client);
  #refreshing = new Throttle(REFRESH_REST_MS, () => this.#refresh());

  get hasEarlier(): boolean {
    return Boolean(this.#pages.at(-1)?.earlier);
  }

  get hasLater(): boolean {
    return Boolean(this.#pages[0]?.later);
  }

  /** Starts again from the newest match. */
  choose(change: Partial<HistoryChoice> = {}): void {
    const isTyping = this.answered !== undefined && (change.text ?? this.choice.text) !== this.choice.text;
    this.choice = { ...this.choice, ...change };
    this.#load({}, 1, isTyping ? TYPING_MS : 0);
  }

  loadEarlier(): void {
    const before = this.#pages.at(-1)?.earlier;
    if (before) this.#extend({ before }, (page) => [...this.#pages, page].slice(-MOST_PAGES));
  }

  loadLater(): void {
    const after = this.#pages[0]?.later;
    if (after) this.#extend({ after }, (page) => [page, ...this.#pages].slice(0, MOST_PAGES));
  }

  reload(): void {
    const [newest] = this.#pages;
    if (newest && this.answered === this.choice) this.#load(newest.cursor, this.#pages.length);
    else this.#load({}, 1);
  }

  override dispose(): void {
    super.dispose();
    this.#refreshing.stop();
  }

  protected override notePanes(): void {
    const news = newsIn(this.client);
    if (news !== this.#news) this.#refreshing.request();
    this.#news = news;
  }

  protected drop(paneId: string): void {
    const isKept = ({ pane_id }: HistoryEvent) => pane_id !== paneId;
    this.#show(this.#pages.map((page) => ({ ...page, events: page.events.filter(isKept) })));
  }

  #load(first: Cursor, count: number, waitMs = 0): void {
    const ask = async (signal: AbortSignal) => {
      if (waitMs > 0) await pause(waitMs, signal);
      return this.#fetchPages(first, count, signal);
    };
    void this.request(ask, (pages = []) => {
      this.answered = this.choice;
      this.#show(pages);
    });
  }

  /** Takes in what is new, and how running commands have ended. Months back, there is neither. */
  async #refresh(): Promise<void> {
    if (this.error) return;
    if (this.hasLater && !this.events.some(({ meta }) => meta?.running)) return;
    const first = this.hasLater ? this.#pages[0]?.cursor : undefined;
    const hadTurn = await this.requestQuietly(
      (signal) => this.#fetchPages(first ?? {}, this.#pages.length, signal),
      (pages) => this.#show(pages),
    );
    if (!hadTurn) this.#refreshing.request();
  }

  #extend(cursor: Cursor, pagesWith: (page: Page) => Page[]): void {
    if (this.isLoading) return;
    void this.request(
      (signal) => this.#fetch(cursor, signal),
      (page) => page && this.#show(pagesWith(page)),
    );
  }

  async #fetchPages(first: Cursor, count: number, signal: AbortSignal): Promise<Page[]> {
    const start = await this.#fetch(first, signal);
    // An empty page has no cursors to go on from.
    const pages = [start.events.length === 0 && (first.before || first.after) ? await this.#fetch({}, signal) : start];
    for (let before = pages[0]?.earlier; before && pages.length < count; before = pages.at(-1)?.earlier) {
      pages.push(await this.#fetch({ before }, signal));
    }
    return pages;
  }

  async #fetch(cursor: Cursor, signal: AbortSignal): Promise<Page> {
    signal.throwIfAborted();
    const query = { ...queryOf(this.choice), ...cursor, limit: PAGE_EVENTS };
    return { ...(await this.client.api.history(query, signal)), cursor };
  }

  #show(pages: Page[]): void {
    this.#pages = pages;
    this.events = pages.flatMap(({ events }) => events.toReversed());
  }
}

/** It changes whenever a pane logs or revises an event. */
function newsIn({ panes }: ArchiveClient): number {
  return [...panes.values()].reduce((sum, { events_seq }) => sum + events_seq, 0);
}
