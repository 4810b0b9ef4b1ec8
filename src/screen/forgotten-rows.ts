import { stylesOnly } from '../text/sgr.ts';
import { plainText } from '../text/text.ts';
import { keyOf } from './excerpt.ts';
import type { Screen } from './screen.ts';

/** What a screen showed when its pane was forgotten. A program may draw it again anywhere, but it must not be kept. */
export class ForgottenRows {
  /** Without whitespace, so that a row is still known after a resize has wrapped it anew. */
  #text: string;
  /** The cursor's row, which may grow. Empty if that was only a prompt. */
  readonly #growing: string;
  readonly #isAlternate: boolean;

  constructor({ rows, cursor, alternate }: Screen, { isAtBarePrompt }: { isAtBarePrompt: boolean }) {
    const kept = isAtBarePrompt ? rows.toSpliced(cursor.y, 1) : rows;
    this.#text = keyOf(kept.join(''));
    this.#growing = isAtBarePrompt ? '' : keyOf(rows[cursor.y] ?? '');
    this.#isAlternate = alternate;
  }

  /** The screen with those rows blank, and the others that `isAlsoForgotten` names. */
  without(screen: Screen, isAlsoForgotten: (y: number) => boolean): Screen {
    // What a full-screen program showed goes with it, and other text once it has scrolled away.
    if (this.#isAlternate && !screen.alternate) this.#text = '';
    const isKnown = screen.styled.map((row) => this.#has(keyOf(plainText(row))));
    if (!screen.alternate && !isKnown.some((known, y) => known && y !== screen.cursor.y)) {
      if (this.#growing === '' || !isKnown[screen.cursor.y]) this.#text = '';
    }
    const isBlanked = (y: number) => (this.#text !== '' && isKnown[y]) || isAlsoForgotten(y);
    // A colour may carry on into the next row.
    return { ...screen, styled: screen.styled.map((row, y) => (isBlanked(y) ? stylesOnly(row) : row)) };
  }

  #has(key: string): boolean {
    if (key === '' || this.#text === '') return false;
    return this.#text.includes(key) || (this.#growing.length > 1 && key.startsWith(this.#growing));
  }
}
