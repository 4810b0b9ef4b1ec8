import type { WordsRule } from './markers.ts';

/** The option of a dialog that takes the user's own words. */
export interface WordsOption {
  index: number;
  isRefusal: boolean;
  /** Null if the option closes the dialog, and the words follow as a prompt. */
  field: WordsField | null;
}

interface WordsField {
  /** The key that opens it, once the pointer is on the option. */
  opens?: string;
  /** The key that chooses the option while the field is empty, if Enter does not. */
  wordless?: string;
  /** What it holds. Null while it does not have the keyboard. */
  typed: string | null;
}

interface ShownMenu {
  /** From the first option down. */
  rows: string[];
  labels: string[];
  selected: number;
}

export function findWordsOption({ rows, labels, selected }: ShownMenu, rules: WordsRule[]): WordsOption | null {
  const shown = rows.join('\n').replaceAll('\u200b', '');
  for (const { option, sign, opens, wordless, field, isRefusal = false } of rules) {
    // What is typed may stand in the place of the label.
    const held = field?.exec(shown)?.groups?.typed?.trim();
    if (held !== undefined) {
      return { index: selected, isRefusal, field: { opens, wordless, typed: option.test(held) ? '' : held } };
    }
    const index = sign?.test(shown) === false ? -1 : labels.findLastIndex((label) => option.test(label));
    if (index < 0) continue;
    const isOpen = index === selected && opens === undefined;
    return { index, isRefusal, field: field ? { opens, wordless, typed: isOpen ? '' : null } : null };
  }
  return null;
}
