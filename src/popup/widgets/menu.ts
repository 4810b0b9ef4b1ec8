import type { KeyBinding } from '../key-bindings.ts';
import { hang, type ScreenSize, type StyledLine, span } from '../terminal/line.ts';
import { clampLines, paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import type { Host, View } from '../view.ts';
import { inset, rule, strong } from './chrome.ts';
import { ItemList } from './item-list.ts';

const FEWEST_CHOICE_ROWS = 4;

export interface Choice {
  key: string;
  label: string;
  /** Its key only selects it, so that a stray key cannot send anything. */
  needsEnter?: boolean;
  run(): void;
}

interface MenuOptions {
  title: string;
  text?: string;
  choices: Choice[];
  selected?: number;
}

/** A sheet that asks for one of a few choices. */
export class Menu implements View {
  readonly scrollable: ItemList<Choice>;

  constructor(
    private readonly host: Host,
    private readonly options: MenuOptions,
  ) {
    this.scrollable = new ItemList({ keyOf: ({ label }) => label, draw: drawChoice, onOpen: (it) => this.#choose(it) });
    this.scrollable.setItems(options.choices);
    this.scrollable.select(options.selected ?? 0);
  }

  render({ width, height }: ScreenSize): StyledLine[] {
    const wanted = this.options.choices.flatMap((choice) => drawChoice(choice, width - 2)).length;
    const head = sheetHead(this.options, { width, height: height - Math.min(wanted, FEWEST_CHOICE_ROWS) });
    return [...head, ...this.scrollable.render({ width, height: Math.min(wanted, height - head.length) })];
  }

  bindings(): KeyBinding[] {
    const { selected } = this.scrollable;
    return [
      { keys: ['Enter'], help: 'Choose', hint: 'choose', run: () => selected && this.#choose(selected) },
      ...this.options.choices.map((choice, index) => ({
        keys: [choice.key],
        help: choice.label,
        run: () => (choice.needsEnter ? this.scrollable.select(index) : this.#choose(choice)),
      })),
    ];
  }

  #choose(choice: Choice): void {
    this.host.close(this);
    choice.run();
  }
}

/** Asks before something that is hard to take back. */
export function confirm(host: Host, { title, text }: { title: string; text: string }, label: string, run: () => void) {
  const choices = [
    { key: 'y', label, run },
    { key: 'n', label: 'Cancel', run() {} },
  ];
  host.openSheet(new Menu(host, { title, text, choices }));
}

export function sheetHead(
  { title, text }: { title: string; text?: string },
  { width, height }: ScreenSize,
): StyledLine[] {
  const lines = text ? clampLines(paragraph(text, width - 2), Math.max(1, height - 2), width - 2) : [];
  return [rule(width, strong(title), [], STYLE.accent), ...inset(lines), ...(text ? [[]] : [])];
}

function drawChoice({ key, label }: Choice, width: number): StyledLine[] {
  return hang([span(`${key.padEnd(1)} `, STYLE.strong)], paragraph(label, width - 2));
}
