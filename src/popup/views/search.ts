import { paneOf } from '../../client/archived.ts';
import { formatAgo } from '../../client/format.ts';
import { Search } from '../../client/search.ts';
import { soughtOf, targetOf } from '../../client/target.ts';
import type { SearchHit } from '../../protocol/responses.ts';
import { plural } from '../../text/text.ts';
import { type Document, layOut } from '../format/body.ts';
import { markOf } from '../format/event.ts';
import { eventDocument } from '../format/event-document.ts';
import { matchLine } from '../format/match.ts';
import { paneName } from '../format/pane.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { when } from '../key-bindings.ts';
import { jumpBinding } from '../pane-commands.ts';
import { hang, type ScreenSize, type StyledLine, spaces, span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, View } from '../view.ts';
import { dotted, faint, placeholder, rule, strong } from '../widgets/chrome.ts';
import { ItemList } from '../widgets/item-list.ts';
import { TextField } from '../widgets/text-field.ts';
import { openArchived } from './archived.ts';
import { Reader } from './reader.ts';

const INTRODUCTION =
  'Searches every pane, closed ones too: first the logs, then scrollback, transcripts and the archive.';

/** Search as you type, over all panes. */
export class SearchView implements View {
  readonly field = new TextField(() => this.#find());
  readonly scrollable: ItemList<SearchHit>;
  #search: Search;

  constructor(private readonly host: Host) {
    this.#search = new Search(host.client);
    this.#search.subscribe(host.redraw);
    this.scrollable = new ItemList({
      keyOf: ({ pane_id, source, ref, event_id, before, text }) =>
        [pane_id, source, ref ?? event_id, ...before, text].join('\n'),
      draw: (hit, width) => [this.#origin(hit), ...hang([spaces(2)], contextLines(hit, width - 2))],
      above: (_, index) => (index > 0 ? [[]] : []),
      onOpen: (hit) => this.#read(hit),
    });
  }

  render({ width, height }: ScreenSize): StyledLine[] {
    const { hits, error, query, isSearching } = this.#search;
    const head = [
      [span(' / ', STYLE.accent), ...this.field.render(width - 4, { placeholder: 'Search all panes' })],
      rule(width, [], this.#status()),
    ];
    this.scrollable.setItems(hits);
    if (error) return [...head, ...placeholder(error, width, STYLE.bad)];
    if (hits.length > 0) return [...head, ...this.scrollable.render({ width, height: height - head.length })];
    if (isSearching) return head;
    return [...head, ...placeholder(query.trim() ? 'Nothing matches.' : INTRODUCTION, width)];
  }

  bindings(): KeyBinding[] {
    const hit = this.scrollable.selected;
    return [
      ...(hit ? [{ keys: ['Enter'], help: 'Read it', hint: 'read', run: () => this.#read(hit) }] : []),
      ...(hit && paneOf(hit, this.host.client.panes) ? [this.#showBinding(hit)] : []),
      ...when(this.#search.isSearching && hit, {
        keys: ['C-g'],
        help: 'Stop searching',
        hint: 'stop',
        run: () => this.#search.cancel(),
      }),
    ];
  }

  dispose(): void {
    this.#search.dispose();
  }

  #find(): void {
    this.scrollable.toStart();
    void this.#search.find(this.field.value);
  }

  #status(): StyledLine {
    const { hits, isTruncated, isSearching } = this.#search;
    const count = `${isTruncated ? 'the first ' : ''}${plural(hits.length, 'hit')}`;
    return dotted(faint(hits.length > 0 ? count : ''), isSearching ? [span('searching…', STYLE.accent)] : []);
  }

  #origin(hit: SearchHit): StyledLine {
    const { pane_id, source, kind, ts } = hit;
    const pane = paneOf(hit, this.host.client.panes);
    const name = [
      ...markOf(kind ?? 'output'),
      ...strong(pane ? paneName(pane) : source === 'archive' ? 'History' : pane_id),
    ];
    return dotted(
      name,
      faint(pane?.closed ? 'closed' : ''),
      faint(kind ?? source),
      faint(ts === null ? '' : formatAgo(ts)),
    );
  }

  #showBinding(hit: SearchHit): KeyBinding {
    return {
      keys: ['Tab'],
      help: "Show in the pane's feed",
      hint: 'feed',
      run: () => this.host.showPane(hit.pane_id, targetOf(hit)),
    };
  }

  #read(hit: SearchHit): void {
    if (hit.source === 'archive' && hit.ref) {
      openArchived(this.host, hit.ref, soughtOf(hit));
      return;
    }
    const bindings = [this.#showBinding(hit), jumpBinding(this.host, hit.pane_id)];
    this.host.open(
      new Reader(this.host, {
        paneId: hit.pane_id,
        load: () => this.#documentOf(hit),
        sought: soughtOf(hit),
        bindings,
      }),
    );
  }

  /** The whole event where it can still be had, or else the lines around the match. */
  async #documentOf(hit: SearchHit): Promise<Document> {
    const event = hit.event_id && (await this.host.client.api.event(hit.pane_id, hit.event_id).catch(() => undefined));
    if (event) return eventDocument(event);
    const text = [...hit.before, hit.text, ...hit.after].join('\n');
    return { title: this.#origin(hit), origin: [], text, layout: await layOut(text, 'text') };
  }
}

/** The matching line between its neighbours. */
function contextLines(hit: SearchHit, width: number): StyledLine[] {
  const neighbours = (rows: string[]) => rows.filter((row) => row.trim()).map(faint);
  return [...neighbours(hit.before.slice(-1)), matchLine(hit, width), ...neighbours(hit.after.slice(0, 1))];
}
