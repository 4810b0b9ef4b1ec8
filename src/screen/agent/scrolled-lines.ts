import type { Line, Screen } from '../screen.ts';
import type { Block } from './blocks.ts';

const MAX_LINES_ABOVE = 2000;

/** Keeps the lines that have scrolled off an inline agent's screen until they have been read. */
export class ScrolledLines {
  #above: string[] = [];
  #onScreen: Line[] = [];

  /** Takes the lines that are new above the cursor, and gives those that are to be read above the screen. */
  advance(lines: Line[], screen: Screen): string[] {
    if (screen.alternate) return [];
    const [first] = lines;
    if (!first) return this.#above;
    const all = [...this.#onScreen.filter(({ address }) => address < first.address), ...lines];
    const top = firstOnScreen(all, screen);
    this.#above = [...this.#above.slice(-MAX_LINES_ABOVE), ...all.slice(0, top).map(({ text }) => text)];
    this.#onScreen = structuredClone(all.slice(top));
    return this.#above;
  }

  /** They have been read as these blocks. The last that starts above the screen may go on, so its lines stay. */
  markRead(blocks: Block[]): void {
    const open = blocks.findLast(({ row }) => row < 0);
    this.#above = open ? structuredClone(this.#above.slice(open.row).slice(0, MAX_LINES_ABOVE)) : [];
  }
}

/** Lines are joined where rows wrap, so the two are measured by what is not white space. */
function firstOnScreen(lines: Line[], { rows, cursor }: Screen): number {
  let ink = inkOf(rows.slice(0, cursor.y).join(''));
  let blanks = rows.slice(0, cursor.y).concat('end').findIndex(Boolean);
  let index = lines.length;
  while (index > 0 && ink > 0) ink -= inkOf(lines[--index]?.text ?? '');
  while (blanks-- > 0 && lines[index - 1]?.text === '') index--;
  return index;
}

function inkOf(text: string): number {
  return text.replace(/\s+/g, '').length;
}
