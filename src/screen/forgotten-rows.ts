import { stylesOnly } from '../text/sgr.ts';
import { plainText } from '../text/text.ts';
import { keyOf } from './excerpt.ts';
import type { Screen } from './screen.ts';

/** What a screen showed when its pane was forgotten. It stays there until it scrolls away, but must not be kept. */
export class ForgottenRows {
  /** Without whitespace, so that a row is still known after a resize has wrapped it anew. */
  #text: string;
  readonly #isAlternate: boolean;

  constructor({ rows, alternate }: Screen) {
    this.#text = keyOf(rows.join(''));
    this.#isAlternate = alternate;
  }

  /** The screen with those rows blank. The cursor's row is still being written, so it stays. */
  without(screen: Screen): Screen {
    if (this.#text === '') return screen;
    const isForgotten = screen.styled.map((row, y) => y !== screen.cursor.y && this.#has(row));
    if (screen.alternate === this.#isAlternate && !isForgotten.includes(true)) this.#text = '';
    // A colour may carry on into the next row.
    const styled = screen.styled.map((row, y) => (isForgotten[y] ? stylesOnly(row) : row));
    return { ...screen, styled };
  }

  #has(row: string): boolean {
    const key = keyOf(plainText(row));
    return key !== '' && this.#text.includes(key);
  }
}
