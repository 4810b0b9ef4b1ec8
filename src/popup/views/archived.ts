import { type Archived, archivedComparison, archivedEvent, describeComparison, paneOf } from '../../client/archived.ts';
import { hasOutput } from '../../client/describe.ts';
import type { Sought } from '../../client/target.ts';
import type { DiffResponse, HistoryEvent, HistoryEventWithBody } from '../../protocol/history.ts';
import { type Document, layOut } from '../format/body.ts';
import { markOf, outcomeOf } from '../format/event.ts';
import { eventDocument } from '../format/event-document.ts';
import { type KeyBinding, when } from '../key-bindings.ts';
import { copyBinding } from '../pane-commands.ts';
import type { ScreenSize, StyledLine } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, View } from '../view.ts';
import { dotted, faint, placeholder, strong } from '../widgets/chrome.ts';
import { pasteCommandBindings } from './paste-command.ts';
import { Reader } from './reader.ts';

interface Reading<Value> {
  documentOf(value: Value): Promise<Document>;
  bindingsOf?(value: Value): KeyBinding[];
  sought?: Sought;
}

export function openArchived(host: Host, ref: string, sought?: Sought): void {
  const bindingsOf = (event: HistoryEvent) => [
    ...when(hasOutput(event), { ...copyBinding(host, 'Copy the command', () => event.text), keys: ['Y'], hint: '' }),
    ...archivedBindings(host, event),
  ];
  host.open(new ArchivedView(host, archivedEvent(host.client, ref), { documentOf, bindingsOf, sought }));
}

/** What can be done with an archived event, in a list or opened. */
export function archivedBindings(host: Host, event: HistoryEvent): KeyBinding[] {
  return [
    ...(event.kind === 'command' ? pasteCommandBindings(host, event.text) : []),
    ...when(hasOutput(event), {
      keys: ['c'],
      help: 'Compare with the previous run in the same directory',
      hint: 'compare',
      run: () => openComparison(host, event),
    }),
    ...when(paneOf(event, host.client.panes), {
      keys: ['e'],
      help: "Show in the pane's feed",
      run: () => host.showPane(event.pane_id, event.id),
    }),
  ];
}

function openComparison(host: Host, event: HistoryEvent): void {
  const documentOf = async (comparison: DiffResponse): Promise<Document> => ({
    title: [...markOf(event.kind), ...strong(event.text)],
    outcome: outcomeOf(event),
    origin: faint(describeComparison(comparison)),
    text: comparison.diff,
    layout: await layOut(comparison.diff, 'diff'),
  });
  host.open(new ArchivedView(host, archivedComparison(host.client, event), { documentOf }));
}

async function documentOf(event: HistoryEventWithBody): Promise<Document> {
  const document = await eventDocument(event);
  return { ...document, origin: dotted(document.origin, faint(event.ref), faint(event.cwd ?? '')) };
}

/** A reader whose text goes when the archive no longer has it. */
class ArchivedView<Value> implements View {
  #shown: { value: Value; reader: Reader } | undefined;

  constructor(
    private readonly host: Host,
    private readonly model: Archived<Value>,
    private readonly reading: Reading<Value>,
  ) {
    model.subscribe(() => this.#follow());
  }

  get scrollable() {
    return this.#shown?.reader.scrollable;
  }

  render(size: ScreenSize): StyledLine[] {
    if (this.#shown) return this.#shown.reader.render(size);
    const { error } = this.model;
    return error ? placeholder(error, size.width, STYLE.bad) : placeholder('Loading…', size.width);
  }

  bindings(): KeyBinding[] {
    if (!this.#shown) return [];
    return [...this.#shown.reader.bindings(), ...(this.reading.bindingsOf?.(this.#shown.value) ?? [])];
  }

  dispose(): void {
    this.model.dispose();
  }

  #follow(): void {
    const { value } = this.model;
    if (value === undefined) this.#shown = undefined;
    else if (!this.#shown) {
      const load = () => this.reading.documentOf(this.model.value ?? value);
      this.#shown = { value, reader: new Reader(this.host, { load, sought: this.reading.sought }) };
    } else if (value !== this.#shown.value) {
      this.#shown.value = value;
      void this.#shown.reader.document.reload();
    }
    this.host.redraw();
  }
}
