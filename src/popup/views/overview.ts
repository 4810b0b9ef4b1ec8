import { Overview, type PaneGroup } from '../../client/overview.ts';
import type { PaneDigest } from '../../protocol/responses.ts';
import {
  briefDigestLines,
  digestTotals,
  NEED_MARKS,
  nameColumnWidth,
  needHeading,
  paneCard,
  paneName,
  paneRow,
  paneTitle,
  questionLines,
  withDistinctNames,
} from '../format/pane.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { when } from '../key-bindings.ts';
import { withPaneBindings } from '../pane-bindings.ts';
import { fitHeight, type ScreenSize, type StyledLine, span } from '../terminal/line.ts';
import type { Host, View } from '../view.ts';
import { dotted, faint, inset, placeholder, rule, strong, titleBar } from '../widgets/chrome.ts';
import { ItemList } from '../widgets/item-list.ts';
import { openDigest, openGeneratedSummary } from './summary.ts';

const NARROWEST_TABLE = 64;
/** The list takes no more than this share of the height, so that the selected pane's news has room. */
const LIST_SHARE = 0.58;

/** Every pane, most in need first, above what is new in the selected one. */
export class OverviewView implements View {
  readonly scrollable: ItemList<PaneDigest>;
  #model: Overview;
  #panes: PaneDigest[] = [];
  #isTable = true;
  #nameWidth = 0;
  #visit: { pane: PaneDigest; nextId: string | undefined } | undefined;

  constructor(
    private readonly host: Host,
    /** The pane to select once the list has come; without one, the first. */
    private wanted?: string,
  ) {
    this.#model = new Overview(host.client);
    this.#model.subscribe(host.redraw);
    this.scrollable = new ItemList({
      keyOf: ({ pane_id }) => pane_id,
      draw: (pane, width) => (this.#isTable ? [paneRow(pane, this.#nameWidth, width)] : paneCard(pane, width)),
      above: ({ need }, index) => (this.#isTable || this.#panes[index - 1]?.need === need ? [] : [needHeading(need)]),
      onOpen: (pane) => this.#open(pane),
    });
  }

  get selectedId(): string | undefined {
    return this.wanted ?? this.scrollable.selected?.pane_id;
  }

  select(paneId: string): void {
    this.wanted = paneId;
  }

  /** The reader is back from a pane. If reading or answering it sends it down the list, the selection stays behind. */
  comeBack(): void {
    const { pane, nextId } = this.#visit ?? {};
    this.#visit = undefined;
    if (!pane || pane.pane_id !== this.selectedId) return;
    const wasRead = pane.need === 'finished' || pane.need === 'failed';
    const wasAnswered = pane.question && !this.host.client.panes.get(pane.pane_id)?.question;
    if (wasRead || wasAnswered) this.wanted = nextId;
  }

  render({ width, height }: ScreenSize, isFocused: boolean): StyledLine[] {
    if (!this.#model.isReady) return [];
    this.#isTable = width >= NARROWEST_TABLE;
    const { groups } = this.#model;
    this.#show(withDistinctNames(groups.flatMap(({ panes }) => panes)));
    const title = titleBar(strong('Panes'), this.#counts(groups), width);
    if (groups.length === 0) return [title, rule(width), ...placeholder('No pane is being watched.', width)];

    const wanted = this.#isTable ? this.#panes.length : this.#panes.length * 2 + groups.length;
    const listHeight = Math.min(wanted, Math.ceil((height - 2) * LIST_SHARE));
    const list = this.scrollable.render({ width, height: listHeight }, isFocused);
    return [
      title,
      rule(width, [], wanted > listHeight ? this.#position() : []),
      ...fitHeight(list, listHeight),
      ...this.#details({ width, height: height - 2 - listHeight }),
    ];
  }

  bindings(): KeyBinding[] {
    const pane = this.scrollable.selected;
    if (!pane) return [];
    const { host } = this;
    const onAnswered = () => this.#selectNextWaiting(pane.pane_id);
    return withPaneBindings(host, { pane, onAnswered }, [
      {
        keys: ['Enter', 'l', 'Right', 'Tab'],
        help: 'Open the pane',
        hint: 'open',
        run: () => this.#open(pane),
      },
      ...when(
        pane.unread > 0,
        { keys: ['m'], help: 'Mark as read', hint: 'mark read', run: () => this.#markRead(pane) },
        { keys: ['Space'], help: 'Everything that is new', hint: 'news', run: () => openDigest(host, pane) },
      ),
      ...when(pane.unread > 0 && this.#model.hasSummarizer, {
        keys: ['S'],
        help: 'Summarize what is new with @panelog-summarizer',
        hint: 'summarize',
        run: () => openGeneratedSummary(host, pane.pane_id),
      }),
    ]);
  }

  #show(panes: PaneDigest[]): void {
    this.#panes = panes;
    this.#nameWidth = nameColumnWidth(this.#panes);
    this.scrollable.setItems(this.#panes);
    const index = this.#panes.findIndex(({ pane_id }) => pane_id === this.wanted);
    if (index >= 0) this.scrollable.select(index);
    this.wanted = undefined;
  }

  #counts(groups: PaneGroup[]): StyledLine {
    const counts = groups.map(({ need, panes }) => {
      const { mark, style } = NEED_MARKS[need];
      return [span(this.#isTable ? `${panes.length} ${need}` : `${mark} ${panes.length}`, style)];
    });
    return dotted(...counts.slice(0, 4));
  }

  #position(): StyledLine {
    return faint(`${this.#panes.findIndex(({ pane_id }) => pane_id === this.selectedId) + 1} of ${this.#panes.length}`);
  }

  #details({ width, height }: ScreenSize): StyledLine[] {
    const pane = this.scrollable.selected;
    if (!pane) return [];
    const question = pane.question ? [...questionLines(pane.question, width - 2), []] : [];
    const room = { width: width - 2, height: height - 1 - question.length };
    const news = [...question, ...briefDigestLines(pane, room)];
    const lines = news.length > 0 ? news : [faint(pane.unread > 0 ? '' : 'Nothing new.')];
    return [
      rule(width, this.#isTable ? paneTitle(pane, this.host.client.tools) : strong(paneName(pane)), digestTotals(pane)),
      ...inset(lines),
    ];
  }

  #open(pane: PaneDigest): void {
    this.#visit = { pane, nextId: this.#panes[this.#panes.indexOf(pane) + 1]?.pane_id };
    this.host.showPane(pane.pane_id);
  }

  #markRead({ pane_id, events_seq, log_id }: PaneDigest): void {
    this.scrollable.step(1);
    this.host.perform(`Marking ${pane_id} as read`, async () => {
      await this.host.client.api.seen(pane_id, events_seq, log_id);
    });
  }

  #selectNextWaiting(answered: string): void {
    if (this.selectedId !== answered) return;
    this.wanted = this.#panes.find(({ pane_id, need }) => need === 'waiting' && pane_id !== answered)?.pane_id;
  }
}
