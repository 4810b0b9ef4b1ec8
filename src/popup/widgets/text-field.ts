import { plainText } from '../../text/text.ts';
import { clustersOf } from '../../text/width.ts';
import type { TerminalInput } from '../terminal/keys.ts';
import { lineWidth, type StyledLine, span, splitAt } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';

type Halves = [before: string, after: string];

const lastOf = (text: string) => clustersOf(text).at(-1) ?? '';
const firstOf = (text: string) => clustersOf(text)[0] ?? '';
const withoutLast = (text: string) => text.slice(0, text.length - lastOf(text).length);
const withoutFirst = (text: string) => text.slice(firstOf(text).length);
const toStart = ([before, after]: Halves): Halves => ['', before + after];
const toEnd = ([before, after]: Halves): Halves => [before + after, ''];

const EDITS: Record<string, (halves: Halves) => Halves> = {
  Space: ([before, after]) => [`${before} `, after],
  BSpace: ([before, after]) => [withoutLast(before), after],
  Delete: ([before, after]) => [before, withoutFirst(after)],
  Left: ([before, after]) => [withoutLast(before), lastOf(before) + after],
  Right: ([before, after]) => [before + firstOf(after), withoutFirst(after)],
  Home: toStart,
  End: toEnd,
  'C-a': toStart,
  'C-e': toEnd,
  'C-u': ([, after]) => ['', after],
  'C-k': ([before]) => [before, ''],
  'C-w': ([before, after]) => [before.slice(0, before.trimEnd().lastIndexOf(' ') + 1), after],
};

/** One line of editable text, with readline's common keys. */
export class TextField {
  #halves: Halves = ['', ''];

  constructor(private readonly onChange?: () => void) {}

  get value(): string {
    return this.#halves.join('');
  }

  clear(): void {
    this.#become(['', '']);
  }

  /** Whether the input was one that edits. */
  take(input: TerminalInput): boolean {
    const edit = editFor(input);
    if (edit) this.#become(edit(this.#halves));
    return edit !== undefined;
  }

  /** Scrolls sideways to keep the cursor in view. */
  render(width: number, { placeholder = '', isSecret = false } = {}): StyledLine {
    const shown = (text: string) => (isSecret ? '•'.repeat(clustersOf(text).length) : text.replaceAll('\n', '↵'));
    const [before, after] = this.#halves;
    const lead = [span(shown(before))];
    return [
      ...splitAt(lead, Math.max(0, lineWidth(lead) - width + 4))[1],
      span(shown(firstOf(after)) || ' ', STYLE.inverse),
      this.value ? span(shown(withoutFirst(after))) : span(placeholder, STYLE.faint),
    ];
  }

  #become(halves: Halves): void {
    const before = this.value;
    this.#halves = halves;
    if (this.value !== before) this.onChange?.();
  }
}

function editFor(input: TerminalInput): ((halves: Halves) => Halves) | undefined {
  const insert = (text: string) => (halves: Halves) => [halves[0] + plainText(text), halves[1]] as Halves;
  if (input.type === 'paste') return insert(input.text);
  if (input.type !== 'key') return undefined;
  return [...input.name].length === 1 ? insert(input.name) : EDITS[input.name];
}
