import { EVENT_KINDS } from '../../protocol/types.ts';
import { markOf } from '../format/event.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { fitWidth, hang, type StyledLine, spaces, span } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import type { View } from '../view.ts';
import { inset, rule, strong, titleBar } from '../widgets/chrome.ts';
import { Pager } from '../widgets/pager.ts';
import { movementBindings, type Scrollable } from '../widgets/scrollable.ts';

const KEYS_WIDTH = 14;
const COLUMN_WIDTH = 72;
const ARROWS: Record<string, string> = { Up: '↑', Down: '↓', Left: '←', Right: '→', BTab: 'S-Tab' };

type Entry = [keys: StyledLine, help: string];

/** The keys of the view that it was opened from, and what the marks mean. */
export function helpView(bindings: KeyBinding[], scrollable: Scrollable | undefined): View {
  const movement = scrollable ? movementBindings(scrollable) : [];
  const pager = new Pager();
  const keys = entriesOf(bindings);
  const rest: [string, Entry[]][] = [
    ['Moving', [...entriesOf(movement), [strong('Mouse'), 'The wheel scrolls; a click selects, then opens']]],
    [
      'Marks',
      [
        ...EVENT_KINDS.map((kind): Entry => [markOf(kind), kind]),
        [[span('~', STYLE.faint)], 'reconstructed, not seen live'],
      ],
    ],
  ];
  return {
    isHelp: true,
    scrollable: pager,
    bindings: () => [],
    render({ width, height }) {
      const column = Math.min(width - 2, COLUMN_WIDTH);
      const left = section('In this view', keys, column);
      const right = rest.flatMap(([title, entries]) => section(title, entries, column));
      const lines = width > column * 2 + 4 ? sideBySide(left, right, column) : [...left, ...right];
      const body = pager.render(inset(lines), { width, height: height - 2 });
      return [titleBar(strong('Keys'), pager.position, width), rule(width), ...body];
    },
  };
}

function entriesOf(bindings: KeyBinding[]): Entry[] {
  return bindings.map(({ keys, help }) => {
    const label = keys.map((key) => ARROWS[key] ?? key).join(' ');
    return [strong(label.replace(/^1 (\d )+/, '1…')), help];
  });
}

function section(title: string, entries: Entry[], width: number): StyledLine[] {
  const rows = entries.flatMap(([keys, help]) => hang(fitWidth(keys, KEYS_WIDTH), paragraph(help, width - KEYS_WIDTH)));
  return [[span(title, STYLE.accent)], ...rows, []];
}

function sideBySide(left: StyledLine[], right: StyledLine[], width: number): StyledLine[] {
  const length = Math.max(left.length, right.length);
  return Array.from({ length }, (_, row) => [...fitWidth(left[row] ?? [], width), spaces(2), ...(right[row] ?? [])]);
}
