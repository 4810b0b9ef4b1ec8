import type { Feed } from '../../client/feed.ts';
import { formatBytes } from '../../client/format.ts';
import type { Tools } from '../../client/tools.ts';
import type { TranscriptSizeResponse } from '../../protocol/responses.ts';
import type { Pane } from '../../protocol/types.ts';
import { activityOf, paneTitle } from '../format/pane.ts';
import { shellInitHint } from '../format/shell-init-hint.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { withPaneBindings } from '../pane-bindings.ts';
import { clickable, joinLines, type ScreenSize, type StyledLine, spaces, span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, Tab, View } from '../view.ts';
import { dotted, faint, placeholder, rule, titleBar } from '../widgets/chrome.ts';
import { Loadable } from '../widgets/loadable.ts';
import { conversationsTab } from './conversations.ts';
import { FeedTab } from './feed.ts';
import { promptsTab } from './prompts.ts';
import { ScreenTab } from './screen.ts';
import { TranscriptTab } from './transcript.ts';

const TAB_KEYS = { Feed: 'e', Screen: 's', Prompts: 'p', Conversations: 'c', Transcript: 't' };
const NO_SUCH_PANE =
  'panelog has nothing on this pane: it is very new, has long been closed, or has @panelog-watch off.';

type TabName = keyof typeof TAB_KEYS;

/** One pane, under a title and a row of tabs. The feed stays open behind the others. */
export class PaneView implements View {
  #feed: Feed;
  #feedTab: FeedTab;
  #name: TabName = 'Feed';
  #tab: Tab;
  #unsubscribe: () => void;
  #size: { conversation: string; loadable: Loadable<TranscriptSizeResponse> } | undefined;

  constructor(
    private readonly host: Host,
    readonly paneId: string,
  ) {
    this.#feed = host.client.openFeed(paneId);
    this.#feedTab = new FeedTab(host, this.#feed);
    this.#tab = this.#feedTab;
    this.#unsubscribe = host.client.onForget((forgotten) => forgotten === paneId && this.#showFeed());
  }

  get scrollable() {
    return this.#tab.scrollable;
  }

  get field() {
    return this.#tab.field;
  }

  render({ width, height }: ScreenSize, isFocused: boolean): StyledLine[] {
    const { pane } = this.#feed;
    if (!pane) return placeholder(NO_SUCH_PANE, width);
    const body = this.#tab.render({ width, height: height - 2 }, isFocused);
    const hint =
      this.#name === 'Feed' && isFocused ? shellInitHint(pane, { width, height: height - 2 - body.length }) : [];
    const status = this.#tab.status?.() ?? [];
    const lack = faint(pane.lacks_shell_init && !pane.closed && hint.length === 0 ? 'no shell-init' : '');
    return [
      titleBar(
        paneTitle(pane, this.host.client.tools),
        dotted(this.#transcriptSize(pane, isFocused), activityOf(pane)),
        width,
      ),
      rule(width, this.#tabBar(pane), status.length > 0 ? status : lack),
      ...body,
      ...hint,
    ];
  }

  bindings(): KeyBinding[] {
    const { pane } = this.#feed;
    if (!pane) return [];
    if (this.field) return this.#tab.bindings();
    const names = tabsOf(pane, this.host.client.tools);
    const cycle = (key: string) =>
      this.#switchTo(names.at((names.indexOf(this.#name) + (key === 'Tab' ? 1 : -1)) % names.length), pane);
    return withPaneBindings(this.host, { pane }, [
      ...this.#tab.bindings(),
      { keys: ['Tab', 'BTab'], help: 'The next view, the one before', hint: 'view', run: cycle },
      {
        keys: names.map((name) => TAB_KEYS[name]),
        help: names.join(', '),
        run: (key) =>
          this.#switchTo(
            names.find((name) => TAB_KEYS[name] === key),
            pane,
          ),
      },
    ]);
  }

  showEvent(eventId: string): void {
    this.#showFeed();
    this.host.perform('Finding the event', () => this.#feedTab.reveal(eventId));
  }

  /** Something else is drawn in the feed's place. */
  lookAway(): void {
    this.#feed.lookAway();
  }

  dispose(): void {
    this.#unsubscribe();
    this.#closeTab();
    this.#feedTab.dispose();
    this.host.client.closeFeed(this.#feed);
  }

  #showFeed(): void {
    this.#closeTab();
    this.#name = 'Feed';
    this.#tab = this.#feedTab;
  }

  #switchTo(name: TabName | undefined, pane: Pane): void {
    if (!name || name === this.#name) return;
    this.#closeTab();
    this.lookAway();
    this.#name = name;
    this.#tab = this.#openTab(name, pane);
  }

  #openTab(name: TabName, pane: Pane): Tab {
    switch (name) {
      case 'Feed':
        return this.#feedTab;
      case 'Screen':
        return new ScreenTab(this.host, this.paneId);
      case 'Prompts':
        return promptsTab(this.host, this.paneId);
      case 'Conversations':
        return conversationsTab(this.host, pane);
      case 'Transcript':
        return new TranscriptTab(this.host, this.paneId, () => void this.#size?.loadable.reload());
    }
  }

  #closeTab(): void {
    if (this.#tab !== this.#feedTab) this.#tab.dispose?.();
  }

  #tabBar(pane: Pane): StyledLine {
    const tabs = tabsOf(pane, this.host.client.tools).map((name) => {
      const style = name === this.#name ? [STYLE.strong, STYLE.underline, STYLE.accent] : [STYLE.faint];
      return clickable([span(name, ...style)], () => this.#switchTo(name, pane));
    });
    return joinLines(tabs, spaces(2));
  }

  /** Measuring reads the whole file, so it waits for the history, and for more than a glance from the list. */
  #transcriptSize(pane: Pane, isFocused: boolean): StyledLine {
    const conversation = transcriptOf(pane, this.host.client.tools);
    if (!conversation) return [];
    if (isFocused && this.#feed.logId && this.#size?.conversation !== conversation) {
      const load = () => this.host.client.api.transcriptSize(this.paneId);
      this.#size = { conversation, loadable: new Loadable(load, this.host.redraw) };
    }
    const size = this.#size?.loadable.value;
    if (!size) return [];
    return faint(formatBytes(size.bytes) + (size.saving.bytes > 0 ? ` (save ${formatBytes(size.saving.bytes)})` : ''));
  }
}

function tabsOf(pane: Pane, tools: Tools): TabName[] {
  return (Object.keys(TAB_KEYS) as TabName[]).filter((name) => name !== 'Transcript' || transcriptOf(pane, tools));
}

/** The pane's conversation, if it can be measured and cleaned. */
function transcriptOf({ tool, conversation, closed }: Pane, tools: Tools): string | undefined {
  return (tools.has(tool, 'editor') && !closed && conversation) || undefined;
}
