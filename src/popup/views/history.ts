import { folderName, hasOutput, titleOf } from '../../client/describe.ts';
import { formatTime } from '../../client/format.ts';
import { dayHeading, isNarrowed } from '../../client/history-filter.ts';
import { HistoryList } from '../../client/history-list.ts';
import { soughtOf } from '../../client/target.ts';
import type { HistoryEvent } from '../../protocol/history.ts';
import { highlight } from '../format/body.ts';
import { markOf, outcomeOf } from '../format/event.ts';
import { matchLine } from '../format/match.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { copyBinding } from '../pane-commands.ts';
import { clickable, joinLines, type ScreenSize, type StyledLine, spaces, span, spread } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, View } from '../view.ts';
import { dotted, faint, placeholder, rule } from '../widgets/chrome.ts';
import { ItemList } from '../widgets/item-list.ts';
import { TextField } from '../widgets/text-field.ts';
import { archivedBindings, openArchived } from './archived.ts';
import { type FilterBinding, filterBindings } from './history-filters.ts';

/** The time and the mark. */
const LEAD_WIDTH = 8;
/** The next page is fetched when the selection comes this close to an end. */
const LOAD_WITHIN = 25;

/** The archive, newest first. It opens with the keys going to the search text, and Tab gives them to the list. */
export class HistoryView implements View {
  readonly scrollable: ItemList<HistoryEvent>;
  #list: HistoryList;
  #text = new TextField(() => this.#list.choose({ text: this.#text.value }));
  #isTyping = true;
  #shownChoice: HistoryList['answered'];
  #newest: string | undefined;
  #sheet: View | undefined;
  #unsubscribe: () => void;

  constructor(private readonly host: Host) {
    this.#list = new HistoryList(host.client);
    this.scrollable = new ItemList({
      keyOf: ({ ref }) => ref,
      draw: drawEvent,
      above: (event, index) => {
        const heading = dayHeading(event, this.#list.events[index - 1]);
        return heading ? [[spaces(1), span(heading, STYLE.accent)]] : [];
      },
      onOpen: (event) => this.#read(event),
    });
    this.#list.subscribe(() => this.#follow());
    this.#list.choose();
    // The menu of projects names directories.
    this.#unsubscribe = host.client.onForget(() => this.#sheet && host.close(this.#sheet));
  }

  get field(): TextField | undefined {
    return this.#isTyping ? this.#text : undefined;
  }

  render({ width, height }: ScreenSize, isFocused: boolean): StyledLine[] {
    const { events, error, isLoading } = this.#list;
    const status = isLoading ? [span('searching…', STYLE.accent)] : [];
    const head = [this.#searchLine(width), rule(width, this.#filterBar(), status)];
    if (error) head.push(...placeholder(error, width, STYLE.bad).slice(1));
    if (events.length === 0) return error || isLoading ? head : [...head, ...placeholder(this.#whyEmpty(), width)];
    const lines = this.scrollable.render({ width, height: Math.max(1, height - head.length) }, isFocused);
    if (!error) this.#loadNearSelection();
    return [...head, ...lines];
  }

  bindings(): KeyBinding[] {
    const event = this.scrollable.selected;
    const read = event ? [{ keys: ['Enter'], help: 'Read it', hint: 'read', run: () => this.#read(event) }] : [];
    if (this.#isTyping) {
      return [
        ...read,
        { keys: ['Tab'], help: 'To the list', hint: 'filter, copy, paste', run: () => this.#type(false) },
      ];
    }
    return [
      ...read,
      ...(event ? [this.#copyBinding(event), ...archivedBindings(this.host, event)] : []),
      { keys: ['/', 'Tab'], help: 'Change the search text', hint: 'search', run: () => this.#type(true) },
      ...this.#filters(),
      { keys: ['g', 'Home'], help: 'To the newest, as of now', run: () => this.#list.choose() },
    ];
  }

  dispose(): void {
    this.#unsubscribe();
    this.#list.dispose();
  }

  #follow(): void {
    const { events, answered, hasLater } = this.#list;
    // In the list the selection stays on its event, since the next key may paste it.
    const isFollowing = this.#isTyping && !hasLater && this.scrollable.selected?.ref === this.#newest;
    this.#newest = events[0]?.ref;
    this.scrollable.setItems(events);
    if (answered !== this.#shownChoice || isFollowing) this.scrollable.toStart();
    this.#shownChoice = answered;
    this.host.redraw();
  }

  #loadNearSelection(): void {
    const { events } = this.#list;
    const { selected } = this.scrollable;
    const index = selected ? events.indexOf(selected) : 0;
    if (index < LOAD_WITHIN) this.#list.loadLater();
    if (events.length - index <= LOAD_WITHIN || this.scrollable.isEndInView) this.#list.loadEarlier();
  }

  #searchLine(width: number): StyledLine {
    const title = span(' History ', STYLE.strong);
    const typed = this.#isTyping
      ? this.#text.render(width - 12, { placeholder: 'Search commands, output and conversations' })
      : [span(this.#text.value)];
    return clickable([title, span('/ ', STYLE.accent), ...typed], () => this.#type(true));
  }

  #filters(): FilterBinding[] {
    return filterBindings(this.host, this.#list, (sheet) => {
      this.#sheet = sheet;
      this.host.openSheet(sheet);
    });
  }

  #filterBar(): StyledLine {
    const labels = this.#filters().map(({ keys: [key = ''], label, isSet, run }) => {
      const shortcut = this.#isTyping ? [] : [span(`${key} `, STYLE.strong)];
      return clickable([...shortcut, span(label, isSet ? STYLE.accent : STYLE.faint)], () => run(key));
    });
    return joinLines(labels, spaces(2));
  }

  #whyEmpty(): string {
    const { choice } = this.#list;
    return choice.text.trim() || isNarrowed(choice) ? 'Nothing matches.' : 'Nothing is archived yet.';
  }

  #copyBinding(event: HistoryEvent): KeyBinding {
    const { api } = this.host.client;
    return copyBinding(this.host, 'Copy the command, prompt or reply', async () =>
      hasOutput(event) ? event.text : (await api.historyEvent(event.ref)).body,
    );
  }

  #read({ ref, found }: HistoryEvent): void {
    openArchived(this.host, ref, found && soughtOf(found));
  }

  #type(isTyping: boolean): void {
    this.#isTyping = isTyping;
  }
}

function drawEvent(event: HistoryEvent, width: number): StyledLine[] {
  const { ts, kind, cwd = '', failed, found } = event;
  const room = width - LEAD_WIDTH;
  const shown = titleOf(event);
  const title = [span(shown, kind === 'command' ? STYLE.strong : kind === 'gap' ? STYLE.faint : '')];
  const marked = found ? highlight(title, soughtOf(found).match) : title;
  const first = [
    span(`${(ts === null ? '' : formatTime(ts)).padStart(5)} `, STYLE.faint),
    ...markOf(kind, failed),
    ...spread(marked, dotted(outcomeOf(event), faint(folderName({ cwd }))), room),
  ];
  const isMatchShown = !found || (found.text === shown && shown.length < room / 2);
  return isMatchShown ? [first] : [first, [spaces(LEAD_WIDTH), ...matchLine(found, room)]];
}
