import { type ScreenSize, type StyledLine, span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import { clamp, type Scrollable } from './scrollable.ts';

/** A window on a run of lines. */
export class Pager implements Scrollable {
  height = 1;
  top = 0;
  #length = 0;

  constructor(private readonly onReachStart?: () => void) {}

  get lastTop(): number {
    return Math.max(0, this.#length - this.height);
  }

  /** Which rows are showing, when not all of them are. */
  get position(): StyledLine {
    if (this.lastTop === 0) return [];
    return [span(`${this.top + 1}–${this.top + this.height} of ${this.#length}`, STYLE.faint)];
  }

  step(direction: 1 | -1): void {
    this.scroll(direction);
  }

  scroll(rows: number): void {
    this.top = clamp(this.top + rows, 0, this.lastTop);
    if (rows < 0 && this.top === 0) this.onReachStart?.();
  }

  toStart(): void {
    this.scroll(-Infinity);
  }

  toEnd(): void {
    this.scroll(Infinity);
  }

  render(lines: readonly StyledLine[], { height }: ScreenSize): StyledLine[] {
    this.height = height;
    this.#length = lines.length;
    this.top = clamp(this.top, 0, this.lastTop);
    return lines.slice(this.top, this.top + height);
  }
}
