import { messageOf } from '../../protocol/refusal.ts';
import type { StyledLine } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import { placeholder } from './chrome.ts';

/** A value that is fetched, and what to show until it has come. */
export class Loadable<Value> {
  value: Value | undefined;
  #error = '';
  #loads = 0;

  constructor(
    private readonly load: () => Promise<Value>,
    private readonly onChange: () => void,
  ) {
    void this.reload();
  }

  async reload(): Promise<void> {
    const turn = ++this.#loads;
    const [result] = await Promise.allSettled([this.load()]);
    if (turn !== this.#loads) return;
    if (result.status === 'fulfilled') this.value = result.value;
    else this.#error = messageOf(result.reason);
    this.onChange();
  }

  placeholder(width: number): StyledLine[] {
    return this.#error ? placeholder(this.#error, width, STYLE.bad) : placeholder('Loading…', width);
  }
}
