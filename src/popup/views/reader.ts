import { findMatch, type Sought } from '../../client/target.ts';
import { type Document, highlight } from '../format/body.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { when } from '../key-bindings.ts';
import { copyBinding } from '../pane-commands.ts';
import type { ScreenSize, StyledLine } from '../terminal/line.ts';
import type { Host, View } from '../view.ts';
import { inset, rule, titleBar } from '../widgets/chrome.ts';
import { Loadable } from '../widgets/loadable.ts';
import { Pager } from '../widgets/pager.ts';

const ROWS_ABOVE_MATCH = 3;

interface ReaderOptions {
  paneId?: string;
  load(): Promise<Document>;
  /** Marked wherever it occurs. The reader opens at the place that was sought. */
  sought?: Sought;
  bindings?: KeyBinding[];
  onClose?(): void;
}

/** One text in full. */
export class Reader implements View {
  readonly scrollable = new Pager();
  readonly document: Loadable<Document>;
  #laidOut: { document: Document; width: number; lines: StyledLine[] } | undefined;

  constructor(
    private readonly host: Host,
    private readonly options: ReaderOptions,
  ) {
    this.document = new Loadable(options.load, host.redraw);
  }

  get paneId(): string | undefined {
    return this.options.paneId;
  }

  render({ width, height }: ScreenSize): StyledLine[] {
    const document = this.document.value;
    if (!document) return this.document.placeholder(width);
    const body = this.scrollable.render(this.#linesOf(document, width), { width, height: height - 2 });
    return [
      titleBar(document.title, document.outcome ?? [], width),
      rule(width, document.origin, this.scrollable.position),
      ...body,
    ];
  }

  bindings(): KeyBinding[] {
    const text = this.document.value?.text;
    return [
      ...when(
        text,
        copyBinding(this.host, 'Copy the text', () => text ?? ''),
      ),
      ...(this.options.bindings ?? []),
      { keys: ['Space'], help: 'A page down', run: () => this.scrollable.scroll(this.scrollable.height - 1) },
    ];
  }

  dispose(): void {
    this.options.onClose?.();
  }

  #linesOf(document: Document, width: number): StyledLine[] {
    if (this.#laidOut?.document === document && this.#laidOut.width === width) return this.#laidOut.lines;
    const { sought } = this.options;
    const plain = document.layout(width - 2);
    const lines = inset(sought ? plain.map((line) => highlight(line, sought.match)) : plain);
    if (!this.#laidOut && sought) this.scrollable.top = rowOf(sought, plain) - ROWS_ABOVE_MATCH;
    // A reader who went to the end of a growing output stays at its end.
    if (this.#laidOut && this.scrollable.top > 0 && this.scrollable.top === this.scrollable.lastTop) {
      this.scrollable.top = Infinity;
    }
    this.#laidOut = { document, width, lines };
    return lines;
  }
}

function rowOf(sought: Sought, lines: readonly StyledLine[]): number {
  const rows = lines.map((line) => line.map((part) => part.text).join(''));
  // A match may be wrapped, within a word or at a space.
  for (const joint of ['\n', '', ' ']) {
    let [offset] = findMatch(rows.join(joint), sought) ?? [];
    if (offset === undefined) continue;
    for (const [index, row] of rows.entries()) {
      offset -= row.length + joint.length;
      if (offset < 0) return index;
    }
  }
  return 0;
}
