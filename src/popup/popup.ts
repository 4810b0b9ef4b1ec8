import type { Client } from '../client/client.ts';
import { QuestionChanges } from '../client/settling.ts';
import type { Actions } from './actions.ts';
import { DaemonLink } from './daemon-link.ts';
import { Footer } from './footer.ts';
import type { KeyBinding } from './key-bindings.ts';
import { unshadowed, when } from './key-bindings.ts';
import type { TerminalInput } from './terminal/keys.ts';
import { fitHeight, type ScreenSize, type StyledLine, spanAt } from './terminal/line.ts';
import type { Terminal } from './terminal/tty.ts';
import { STYLE } from './theme.ts';
import type { Host, Task, View } from './view.ts';
import { helpView } from './views/help.ts';
import { HistoryView } from './views/history.ts';
import { SearchView } from './views/search.ts';
import { Workspace } from './views/workspace.ts';
import { placeholder } from './widgets/chrome.ts';
import { movementBindings } from './widgets/scrollable.ts';

const WHEEL_ROWS = 3;
const CLOCK_MS = 1000;

/** The stack of open views: it draws them, and hands each input to the top one. */
export class Popup implements Host {
  readonly client: Client;
  readonly questionChanges = new QuestionChanges();
  #link: DaemonLink;
  #footer = new Footer();
  #workspace: Workspace;
  #covers: View[] = [];
  #sheet: View | undefined;
  #frame: StyledLine[] = [];
  #isRedrawDue = false;
  #crash: Error | undefined;

  constructor(
    private readonly terminal: Terminal,
    readonly actions: Actions,
    paneId: string | undefined,
  ) {
    this.#link = new DaemonLink(actions, this.redraw);
    this.client = this.#link.client;
    this.#workspace = new Workspace(this, paneId);
    this.client.subscribe(() => this.questionChanges.note(this.client.panes.values()));
    this.client.onForget((forgotten) => this.#closeViewsOf(forgotten));
  }

  get paneId(): string | undefined {
    return this.#workspace.paneId;
  }

  run(): void {
    this.#link.connect();
    this.terminal.listen((input) => this.#take(input), this.redraw);
    setInterval(this.redraw, CLOCK_MS).unref();
  }

  redraw = (): void => {
    if (this.#isRedrawDue) return;
    this.#isRedrawDue = true;
    setImmediate(() => this.#isRedrawDue && this.#draw());
  };

  perform(progress: string, task: Task): void {
    void this.#footer.perform(progress, task).then(this.redraw);
  }

  open(view: View): void {
    this.#workspace.lookAway();
    this.#covers.push(view);
  }

  openSheet(view: View): void {
    this.#sheet = view;
  }

  close(view: View): void {
    if (this.#sheet === view) this.#sheet = undefined;
    this.#covers = this.#covers.filter((cover) => cover !== view);
    view.dispose?.();
  }

  showPane(paneId: string, eventId?: string): void {
    for (const cover of this.#covers) this.close(cover);
    this.#workspace.showPane(paneId, eventId);
  }

  quit(): void {
    this.terminal.close();
  }

  showCrash(error: Error): void {
    this.#crash = error;
    const { width, height } = this.terminal.size();
    const text = `The popup has failed. Any key closes it.\n\n${error.stack ?? error}`;
    this.terminal.draw(fitHeight(placeholder(text, width, ''), height));
  }

  get #top(): View {
    return this.#sheet ?? this.#covers.at(-1) ?? this.#workspace;
  }

  #closeViewsOf(paneId: string): void {
    for (const cover of this.#covers) if (cover.paneId === paneId) this.close(cover);
    if (this.#sheet && this.#workspace.paneId === paneId) this.close(this.#sheet);
  }

  /** Draws after every input, so that the next one acts on what the user is looking at. */
  #take(input: TerminalInput): void {
    if (this.#crash && input.type === 'key') this.quit();
    const view = this.#top;
    this.#footer.dismiss();
    if (input.type === 'click') spanAt(this.#frame[input.row] ?? [], input.column)?.onClick?.();
    if (input.type === 'wheel') {
      (view.scrollableAt?.(input.column) ?? view.scrollable)?.scroll(input.direction * WHEEL_ROWS);
    }
    if (!view.field?.take(input) && input.type === 'key') {
      const bindings = [...this.#bindings(view), ...(view.scrollable ? movementBindings(view.scrollable) : [])];
      bindings.find(({ keys }) => keys.includes(input.name))?.run(input.name);
    }
    this.#draw();
  }

  #bindings(view: View): KeyBinding[] {
    const { isReady, liveness } = this.client;
    const isRoot = view === this.#workspace;
    const isTyping = view.field !== undefined;
    return unshadowed([
      ...when(isRoot && !isTyping && (liveness === 'offline' || (this.#link.failure && !isReady)), {
        keys: ['r'],
        help: 'Start the daemon again',
        hint: 'restart',
        run: () => this.#restartDaemon(),
      }),
      ...(isReady ? view.bindings() : []),
      ...when(
        isRoot && !isTyping && isReady,
        { keys: ['/'], help: 'Search all panes', hint: 'search', run: () => this.open(new SearchView(this)) },
        {
          keys: ['H'],
          help: 'History: all that is archived',
          hint: 'history',
          run: () => this.open(new HistoryView(this)),
        },
      ),
      isRoot
        ? { keys: ['q', 'Esc'], help: 'Close the popup', hint: isTyping ? undefined : 'close', run: () => this.quit() }
        : { keys: ['Esc', 'q', 'h', 'Left'], help: 'Back', hint: 'back', run: () => this.close(view) },
      { keys: ['C-c'], help: 'Close the popup from anywhere', run: () => this.quit() },
      ...when(isReady && !isTyping && !this.#sheet && !view.isHelp, {
        keys: ['?'],
        help: 'This help',
        hint: 'help',
        run: () => this.open(helpView(this.#bindings(view), view.scrollable)),
      }),
    ]);
  }

  #restartDaemon(): void {
    this.perform('Starting panelog', async () => {
      await this.#link.startDaemon();
      if (this.#link.failure && this.client.isReady) throw new Error(this.#link.failure);
    });
  }

  #draw(): void {
    if (this.#crash) return;
    this.#isRedrawDue = false;
    const { width, height } = this.terminal.size();
    const body = this.#body({ width, height: Math.max(1, height - 1) });
    const footer = this.#footer.render(this.#bindings(this.#top), this.client.liveness, width);
    this.#frame = [...fitHeight(body, height - footer.length), ...footer].slice(-height);
    this.terminal.draw(this.#frame);
  }

  #body(size: ScreenSize): StyledLine[] {
    if (this.#link.failure && !this.client.isReady) {
      return placeholder(`panelog could not start.\n\n${this.#link.failure}`, size.width, '');
    }
    if (!this.client.isReady) {
      return placeholder(this.#link.hasTriedToStart ? 'Waiting for panelog to start…' : '', size.width);
    }
    const lines = (this.#covers.at(-1) ?? this.#workspace).render(size, !this.#sheet);
    if (!this.#sheet) return lines;
    const sheet = this.#sheet.render(size, true);
    return [...fitHeight(lines, size.height - sheet.length).map(backdrop), ...sheet];
  }
}

/** What shows behind a sheet is faint, and takes no clicks. */
function backdrop(line: StyledLine): StyledLine {
  return line.map(({ text }) => ({ text, style: STYLE.faint }));
}
